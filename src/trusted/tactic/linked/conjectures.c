// Which inductions to try. A model says that certain things hold at one node; they are pushed down
// the structure to the last node at which they do, where some plain fact may then refute them.
// Nothing here bears on soundness.
#include "tactic/linked/linked.h"

enum { MOST_INDUCTIONS = 30, LEVEL_OF_GOAL = 1, LEVEL_OF_FRAME = 2 };

// A moving argument, as a variable.
typedef struct {
  Term variable, start;
  const Recursion *recursion;
  unsigned place;
} Slot;

typedef struct {
  Linked *linked;
  GPtrArray *slots;
  GPtrArray *atoms; // Term: over the variables; they say how each moves
  bool ties_by_value;
  Term guide;          // one of them, whose height falls
  Term essence;        // what is not given up
  GPtrArray *premises; // Term: each is given up if it turns out not to carry down
  unsigned level;
  // Once it is assumed:
  GPtrArray *variables, *steps, *constants;
  bool is_superseded;
} Conjecture;

static Conjecture *conjecture_new(Linked *linked, unsigned level) {
  Arena *arena = linked->arena;
  Conjecture conjecture = {linked,
                           arena_list(arena),
                           arena_list(arena),
                           level == LEVEL_OF_FRAME,
                           .essence = term_bool(linked->terms, true),
                           .premises = arena_list(arena),
                           .level = level};
  return arena_copy(arena, &conjecture, sizeof conjecture);
}

static bool is_pointer(const Recursion *recursion, unsigned place) {
  return has_place(recursion->blocks | recursion->blocks << 1, place);
}

static bool moves(const Recursion *recursion, unsigned place) {
  return (has_place(recursion->moving, place) || is_pointer(recursion, place)) &&
         recursion->symbol->domain[place]->kind != SORT_ARRAY;
}

// Whether the pointers that start at those places are equal in the model.
static bool same_pointer(Linked *linked, const Term *a, const Term *b) {
  return linked_agree(linked, a[0], b[0]) && linked_agree(linked, a[1], b[1]);
}

static const Term *root_of(Linked *linked, Term atom) {
  uint64_t blocks = recursion_of(linked, atom)->blocks;
  return blocks ? atom->arguments + __builtin_ctzll(blocks) : NULL;
}

// --- Variables ---

// What every call adds to the argument, if that is a number.
static Term stride_of(const Recursion *recursion, unsigned place) {
  Term parameter = recursion->parameters[place], stride = NULL;
  FOR_EACH(TermNode, call, parameter->sort->kind == SORT_INT ? recursion->calls : NULL) {
    Term step = term_subtract(call->arguments[place], parameter);
    if (step->kind != TERM_INTEGER || (stride && stride != step))
      return NULL;
    stride = step;
  }
  return stride;
}

static Term add_slot(Conjecture *conjecture, Term atom, unsigned place) {
  Term start = atom->arguments[place];
  Slot slot = {term_fresh("v", start->sort), start, recursion_of(conjecture->linked, atom), place};
  list_add(conjecture->slots, arena_copy(conjecture->linked->arena, &slot, sizeof slot));
  return slot.variable;
}

// The slot of the block, which that of the offset follows; NULL if there is none.
static Slot *const *find_pointer(const Conjecture *conjecture, const Term *pointer) {
  Slot *const *slots = (Slot *const *)conjecture->slots->pdata;
  for (unsigned i = 0; i + 1 < conjecture->slots->len; i++)
    if (has_place(slots[i]->recursion->blocks, slots[i]->place) &&
        same_pointer(conjecture->linked, (Term[]){slots[i]->start, slots[i + 1]->start}, pointer))
      return slots + i;
  return NULL;
}

static Term find_other(const Conjecture *conjecture, Term atom, unsigned place) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  Term start = atom->arguments[place], stride = stride_of(recursion, place);
  FOR_EACH(const Slot, slot, conjecture->slots) {
    bool moves_alike = (slot->recursion == recursion && slot->place == place) ||
                       (stride && stride == stride_of(slot->recursion, slot->place));
    if (moves_alike && (slot->start == start ||
                        (conjecture->ties_by_value && linked_agree(linked, slot->start, start))))
      return slot->variable;
  }
  return NULL;
}

// The atom over variables, which it shares with the others where it can.
static Term generalise(Conjecture *conjecture, Term atom) {
  const Recursion *recursion = recursion_of(conjecture->linked, atom);
  g_autofree Term *arguments = g_memdup2(atom->arguments, atom->count * sizeof(Term));
  for (unsigned i = 0; i < atom->count; i++) {
    if (has_place(recursion->blocks, i)) {
      Slot *const *slots = find_pointer(conjecture, atom->arguments + i);
      Term block = slots ? slots[0]->variable : NULL, offset = slots ? slots[1]->variable : NULL;
      arguments[i] = block ? block : add_slot(conjecture, atom, i);
      arguments[i + 1] = offset ? offset : add_slot(conjecture, atom, i + 1);
      i++;
    } else if (moves(recursion, i)) {
      Term known = find_other(conjecture, atom, i);
      arguments[i] = known ? known : add_slot(conjecture, atom, i);
    }
  }
  Term general = term_apply(atom->symbol, arguments);
  list_add(conjecture->atoms, general);
  return general;
}

// The goal, about the variables in place of what they start from.
static Term generalise_goal(Term term, void *data) {
  const Conjecture *conjecture = data;
  if (term->sort->kind == SORT_ARRAY || term_is_literal(term))
    return term;
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (slot->start == term && !is_pointer(slot->recursion, slot->place) &&
        (term->kind == TERM_APPLY || term->kind == TERM_SELECT) &&
        !recursion_of(conjecture->linked, term))
      return slot->variable;
  }
  const Recursion *recursion = recursion_of(conjecture->linked, term);
  if (!recursion)
    return term_map(term, generalise_goal, data);
  g_autofree Term *arguments = g_new(Term, term->count);
  for (unsigned i = 0; i < term->count; i++) {
    Slot *const *slots =
        has_place(recursion->blocks, i) ? find_pointer(conjecture, term->arguments + i) : NULL;
    Term literal = moves(recursion, i) && term_is_literal(term->arguments[i])
                       ? find_other(conjecture, term, i)
                       : NULL;
    arguments[i] = slots     ? slots[0]->variable
                   : literal ? literal
                             : generalise_goal(term->arguments[i], data);
    if (slots)
      arguments[++i] = slots[1]->variable;
  }
  return term_apply(term->symbol, arguments);
}

// --- Premises ---

static Term at_start(const Conjecture *conjecture, Term term) {
  g_autoptr(GPtrArray) variables = g_ptr_array_new(), starts = g_ptr_array_new();
  FOR_EACH(const Slot, slot, conjecture->slots) {
    list_add(variables, slot->variable);
    list_add(starts, slot->start);
  }
  return term_substitute(term, variables->len, terms_in(variables), terms_in(starts));
}

static void add_premise(Conjecture *conjecture, Term premise) {
  if (premise->kind != TERM_TRUE && !g_ptr_array_find(conjecture->premises, premise, NULL))
    list_add(conjecture->premises, premise);
}

static bool goes_on(Linked *linked, Term atom) {
  const Recursion *recursion = recursion_of(linked, atom);
  FOR_EACH(TermNode, call, recursion->calls) {
    Term below = recursion_at(recursion, call, atom);
    if (g_hash_table_contains(linked->counting, below) && linked_holds(linked, below))
      return true;
  }
  return !g_hash_table_contains(linked->opened, atom);
}

// Whether it has that predicate at that pointer already, if for other numbers.
static bool has_twin(const Conjecture *conjecture, Term atom) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  Term block = find_pointer(conjecture, root_of(linked, atom))[0]->variable;
  FOR_EACH(TermNode, other, conjecture->atoms) {
    bool is_twin =
        (other == conjecture->guide || g_ptr_array_find(conjecture->premises, other, NULL)) &&
        other->symbol == atom->symbol && root_of(linked, other)[0] == block;
    for (unsigned i = 0; is_twin && i < atom->count; i++)
      is_twin = moves(recursion, i) || atom->arguments[i]->sort->kind == SORT_ARRAY ||
                linked_agree(linked, atom->arguments[i], other->arguments[i]);
    if (is_twin)
      return true;
  }
  return false;
}

typedef enum { RANK_CLOSE, RANK_GIVEN, RANK_INSTANCE, RANK_COUNT } Rank;

static Rank rank_of(const Conjecture *conjecture, Term atom) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  bool is_close = conjecture->ties_by_value || term_contains(linked->goal, atom);
  for (unsigned i = 0; conjecture->ties_by_value && i < atom->count; i++)
    is_close &= !moves(recursion, i) || !stride_of(recursion, i) || find_other(conjecture, atom, i);
  return is_close ? RANK_CLOSE : linked_age(linked, atom).is_instance ? RANK_INSTANCE : RANK_GIVEN;
}

static void add_true_atom(Conjecture *conjecture, Term atom) {
  const Recursion *recursion = recursion_of(conjecture->linked, atom);
  Term general = generalise(conjecture, atom);
  add_premise(conjecture, general);
  if (!recursion->descent)
    return;
  add_premise(conjecture, term_less_equal(recursion_height(recursion, general),
                                          recursion_height(recursion, atom)));
  if (!conjecture->guide ||
      (recursion->is_acyclic && !recursion_of(conjecture->linked, conjecture->guide)->is_acyclic))
    conjecture->guide = general;
}

// The predicates that hold at `root` or, if that is NULL, where one of the pointers starts. A frame
// needs only those that say what lies there.
static void add_true_atoms(Conjecture *conjecture, const Term *root, bool takes_twins) {
  Linked *linked = conjecture->linked;
  for (Rank rank = 0; rank < RANK_COUNT; rank++) {
    FOR_EACH(TermNode, atom, linked->atoms) {
      const Recursion *recursion = recursion_of(linked, atom);
      if (!recursion->blocks || !linked_holds(linked, atom) ||
          linked_age(linked, atom).level >= conjecture->level)
        continue;
      bool is_known = find_pointer(conjecture, root_of(linked, atom)) != NULL;
      if ((is_known || (root && same_pointer(linked, root, root_of(linked, atom)))) &&
          rank_of(conjecture, atom) == rank && goes_on(linked, atom) &&
          (root || recursion->is_acyclic || !conjecture->guide) &&
          (!is_known || (takes_twins && rank < RANK_INSTANCE) || !has_twin(conjecture, atom)))
        add_true_atom(conjecture, atom);
    }
  }
}

// That the list is the end of the one that it starts from.
static Term is_suffix(Linked *linked, const Slot *slot) {
  Term index = term_fresh("i", sort_int(linked->terms)), size = list_size(slot->variable);
  Term skipped = term_subtract(list_size(slot->start), size);
  Term is_inside =
      term_and(term_less_equal(term_small(linked->terms, 0), index), term_less(index, size));
  Term same =
      term_equal(list_at(slot->variable, index), list_at(slot->start, term_add(index, skipped)));
  return term_and(term_less_equal(size, list_size(slot->start)),
                  term_forall(1, &index, term_implies(is_inside, same)));
}

static void add_if_true(Conjecture *conjecture, Term premise) {
  if (linked_holds(conjecture->linked, at_start(conjecture, premise)))
    add_premise(conjecture, premise);
}

static void add_comparisons(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  FOR_EACH(const Slot, slot, conjecture->slots) {
    Term variable = slot->variable;
    bool is_number = variable->sort->kind == SORT_INT;
    if (is_pointer(slot->recursion, slot->place))
      continue;
    if (variable->sort->kind == SORT_LIST && linked->has_quantified_elements)
      add_premise(conjecture, is_suffix(linked, slot));
    // What is said of all or some of its elements, such as that a node is among them.
    FOR_EACH(TermNode, said, variable->sort->kind == SORT_LIST ? linked->quantifiers : NULL) {
      if (conjecture->essence->kind == TERM_TRUE && linked_holds(linked, said) &&
          linked_age(linked, said).generation == 0 && term_contains(said, slot->start) &&
          !term_contains(linked->goal, said))
        add_premise(conjecture, generalise_goal(said, conjecture));
    }
    for (unsigned place = 0; is_number && slot->recursion->descent && place < 2; place++)
      if (has_place(place ? slot->recursion->rising : slot->recursion->falling, slot->place))
        add_premise(conjecture, place ? term_less_equal(slot->start, variable)
                                      : term_less_equal(variable, slot->start));
    FOR_EACH(const Slot, other, conjecture->slots) {
      if (other == slot || other->recursion != slot->recursion || other->place != slot->place)
        continue;
      bool is_bound = is_number && !stride_of(slot->recursion, slot->place);
      if (is_bound && conjecture->level == LEVEL_OF_FRAME)
        add_if_true(conjecture, term_less_equal(variable, other->variable));
      else if (!is_bound && conjecture->essence->kind == TERM_TRUE)
        add_if_true(conjecture, term_not(term_equal(variable, other->variable)));
    }
  }
}

// --- Steps ---

// Which member the call follows.
static Term member_of(const Recursion *recursion, Term call) {
  unsigned place = (unsigned)__builtin_ctzll(recursion->blocks);
  Term link = call->arguments[place];
  return link->kind == TERM_SELECT
             ? term_subtract(link->arguments[1], recursion->parameters[place + 1])
             : NULL;
}

// Each variable moves as the first atom that has it says, when that follows the member.
static Term *step_along(const Conjecture *conjecture, Term member) {
  Linked *linked = conjecture->linked;
  const GPtrArray *variables = conjecture->variables;
  Term *step = arena_copy(linked->arena, variables->pdata, variables->len * sizeof(Term));
  for (unsigned k = 0; k <= conjecture->atoms->len; k++) {
    Term atom = k == 0 ? conjecture->guide : conjecture->atoms->pdata[k - 1], chosen = NULL;
    const Recursion *recursion = recursion_of(linked, atom);
    FOR_EACH(TermNode, call, recursion->calls)
      chosen = !chosen || member_of(recursion, call) == member ? call : chosen;
    for (unsigned i = 0, place = 0; chosen && i < atom->count; i++)
      if (g_ptr_array_find((GPtrArray *)variables, atom->arguments[i], &place) &&
          step[place] == atom->arguments[i])
        step[place] = recursion_at(recursion, chosen->arguments[i], atom);
  }
  return step;
}

static void assume(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  if (!conjecture->guide || linked->inductions->len >= MOST_INDUCTIONS)
    return;
  GPtrArray *start = arena_list(linked->arena);
  conjecture->variables = arena_list(linked->arena);
  conjecture->steps = arena_list(linked->arena);
  FOR_EACH(const Slot, slot, conjecture->slots) {
    list_add(conjecture->variables, slot->variable);
    list_add(start, slot->start);
  }
  const Recursion *guiding = recursion_of(linked, conjecture->guide);
  FOR_EACH(TermNode, call, guiding->calls)
    list_add(conjecture->steps, step_along(conjecture, member_of(guiding, call)));
  Term claim = term_and(conjecture->essence, conjecture->guide);
  FOR_EACH(TermNode, premise, conjecture->premises)
    claim = term_and(claim, premise);
  conjecture->constants =
      assume_least(linked,
                   &(Counterexample){conjecture->variables, start, conjecture->steps, claim,
                                     recursion_height(guiding, conjecture->guide)},
                   (Age){conjecture->level == LEVEL_OF_FRAME, conjecture->level, false});
  list_add(linked->inductions, conjecture);
}

// Unless the model already has a last node for the same essence and atoms.
static void assume_once(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  if (!conjecture->guide)
    return;
  add_comparisons(conjecture);
  Term key = at_start(conjecture, term_and(conjecture->essence, conjecture->guide));
  FOR_EACH(TermNode, premise, conjecture->premises)
    key = term_and(key, at_start(conjecture, premise));
  if (g_hash_table_add(linked->conjectured, (void *)key))
    assume(conjecture);
}

// --- The kinds of conjecture ---

static bool is_fresh(Linked *linked, Term atom) {
  return recursion_of(linked, atom)->blocks && linked_age(linked, atom).level < LEVEL_OF_FRAME;
}

// The same definition in another state, or with other bounds, has another value at the same node.
static void compare_atoms(Linked *linked, Term a, Term b) {
  const Recursion *recursion = recursion_of(linked, a);
  bool is_same_state = true, has_same_numbers = true;
  for (unsigned i = 0; i < a->count; i++) {
    bool agree = linked_agree(linked, a->arguments[i], b->arguments[i]);
    if (a->arguments[i]->sort->kind == SORT_ARRAY)
      is_same_state &= agree;
    else if (moves(recursion, i) && !is_pointer(recursion, i) && !stride_of(recursion, i) &&
             a->arguments[i]->sort->kind == SORT_INT && a->sort->kind == SORT_BOOL)
      has_same_numbers &= agree;
    else if (!agree)
      return;
  }
  if (is_same_state == has_same_numbers)
    return;
  Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
  Term one = generalise(conjecture, a);
  g_autofree Term *arguments = g_memdup2(b->arguments, b->count * sizeof(Term));
  for (unsigned i = 0; !is_same_state && i < b->count; i++)
    arguments[i] = arguments[i]->sort->kind == SORT_ARRAY ? arguments[i] : a->arguments[i];
  Term other = generalise(conjecture, term_apply(b->symbol, arguments));
  conjecture->essence = a->sort->kind == SORT_BOOL ? term_and(one, term_not(other))
                                                   : term_not(term_equal(one, other));
  if (recursion->descent) {
    conjecture->guide = one;
    add_premise(conjecture,
                term_less_equal(recursion_height(recursion, one), recursion_height(recursion, a)));
  }
  add_true_atoms(conjecture, NULL, false);
  assume_once(conjecture);
}

// A list of values is not as long as the count that it was made for.
static void compare_length(Linked *linked, Term atom) {
  const Recursion *recursion = recursion_of(linked, atom);
  for (unsigned i = 0; i < atom->count; i++) {
    if (is_pointer(recursion, i) || stride_of(recursion, i) != term_small(linked->terms, -1) ||
        linked_agree(linked, list_size(atom), atom->arguments[i]) || recursion->calls->len != 1 ||
        recursion->body->kind != TERM_ITE || recursion->body->arguments[2]->kind == TERM_ITE)
      continue;
    Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
    Term general = generalise(conjecture, atom);
    conjecture->essence = term_not(term_equal(list_size(general), general->arguments[i]));
    add_true_atoms(conjecture, NULL, false);
    assume_once(conjecture);
  }
}

static void add_frames(Linked *linked, unsigned generation) {
  FOR_EACH(TermNode, a, linked->atoms) {
    if (!is_fresh(linked, a))
      continue;
    if (a->sort->kind == SORT_LIST && linked_age(linked, a).generation == generation)
      compare_length(linked, a);
    FOR_EACH(TermNode, b, linked->atoms) {
      if (b->symbol == a->symbol && is_fresh(linked, b) &&
          MAX(linked_age(linked, a).generation, linked_age(linked, b).generation) == generation &&
          (a->sort->kind == SORT_BOOL ? linked_holds(linked, a) : a->id < b->id) &&
          !linked_agree(linked, a, b))
        compare_atoms(linked, a, b);
    }
  }
}

static bool has_pointer_variable(const Conjecture *conjecture, Term term) {
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (is_pointer(slot->recursion, slot->place) && term_contains(term, slot->variable))
      return true;
  }
  return false;
}

// What holds at the atom's node, and with `has_goal` the denial of the goal too.
static void add_descent(Linked *linked, Term atom, bool has_goal) {
  Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_GOAL);
  add_true_atoms(conjecture, root_of(linked, atom), !has_goal);
  bool has_company = false;
  FOR_EACH(TermNode, other, conjecture->atoms)
    has_company |= other->symbol != atom->symbol;
  if (has_goal)
    conjecture->essence = term_not(generalise_goal(linked->goal, conjecture));
  if (has_goal ? has_pointer_variable(conjecture, conjecture->essence)
               : has_company || linked_age(linked, atom).generation == 0)
    assume_once(conjecture);
}

static void add_descents(Linked *linked, unsigned generation, bool has_goal) {
  g_autoptr(GPtrArray) done = g_ptr_array_new();
  FOR_EACH(TermNode, atom, linked->news == 0 ? linked->atoms : NULL) {
    Age age = linked_age(linked, atom);
    bool is_new = age.level == 0 && age.generation == generation &&
                  recursion_of(linked, atom)->descent && linked_holds(linked, atom) &&
                  goes_on(linked, atom);
    FOR_EACH(TermNode, other, is_new ? done : NULL)
      is_new &= !same_pointer(linked, root_of(linked, atom), root_of(linked, other));
    if (is_new) {
      list_add(done, atom);
      add_descent(linked, atom, has_goal);
    }
  }
}

// Where the model stops early only because some premise fails, that premise is given up.
static void weaken(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  const GPtrArray *variables = conjecture->variables;
  const Term *last = terms_in(conjecture->constants);
  if (conjecture->is_superseded ||
      !g_hash_table_contains(linked->counting, term_substitute(conjecture->guide, variables->len,
                                                               terms_in(variables), last)))
    return;
  FOR_EACH(const Term, step, conjecture->steps) {
    g_autofree Term *below = g_new(Term, variables->len);
    for (unsigned i = 0; i < variables->len; i++)
      below[i] = term_substitute(step[i], variables->len, terms_in(variables), last);
    Term essence = term_and(conjecture->essence, conjecture->guide);
    if (!linked_holds(linked, term_substitute(essence, variables->len, terms_in(variables), below)))
      continue;
    Conjecture *weaker = arena_copy(linked->arena, conjecture, sizeof *conjecture);
    weaker->premises = arena_list(linked->arena);
    FOR_EACH(TermNode, premise, conjecture->premises) {
      if (linked_holds(linked,
                       term_substitute(premise, variables->len, terms_in(variables), below)))
        list_add(weaker->premises, premise);
    }
    if (weaker->premises->len == conjecture->premises->len)
      continue;
    conjecture->is_superseded = true;
    assume(weaker);
    return;
  }
}

void conjectures_add_frames(Linked *linked) {
  for (unsigned generation = 0; generation <= linked->generation && linked->news == 0; generation++)
    add_frames(linked, generation);
}

void conjectures_add(Linked *linked) {
  add_descents(linked, 0, false);
  add_descents(linked, 0, true);
  add_descents(linked, 1, false);
  for (unsigned i = linked->inductions->len; i-- > 0 && linked->news == 0;)
    weaken(linked->inductions->pdata[i]);
}
