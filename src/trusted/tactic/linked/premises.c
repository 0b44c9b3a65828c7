// What a conjecture takes along on its way down.
#include "tactic/linked/conjecture.h"

void conjecture_add_premise(Conjecture *conjecture, Term premise) {
  if (premise->kind != TERM_TRUE && !g_ptr_array_find(conjecture->premises, premise, NULL))
    list_add(conjecture->premises, premise);
}

bool atom_goes_on(Linked *linked, Term atom) {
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
  Term block = conjecture_find_pointer(conjecture, recursion_root(linked, atom))[0]->variable;
  FOR_EACH(TermNode, other, conjecture->atoms) {
    bool is_twin =
        (other == conjecture->guide || g_ptr_array_find(conjecture->premises, other, NULL)) &&
        other->symbol == atom->symbol && recursion_root(linked, other)[0] == block;
    for (unsigned i = 0; is_twin && i < atom->count; i++)
      is_twin = recursion_moves(recursion, i) || atom->arguments[i]->sort->kind == SORT_ARRAY ||
                linked_agree(linked, atom->arguments[i], other->arguments[i]);
    if (is_twin)
      return true;
  }
  return false;
}

bool atoms_have_same_links(Linked *linked, Term a, Term b) {
  Term links[2];
  for (unsigned i = 0; i < 2; i++) {
    const Recursion *recursion = recursion_of(linked, i ? b : a);
    if (recursion->calls->len == 0)
      return false;
    links[i] = recursion_root(linked, recursion->calls->pdata[0])[0];
    while (links[i]->kind == TERM_SELECT)
      links[i] = links[i]->arguments[0];
    links[i] = recursion_at(recursion, links[i], i ? b : a);
  }
  return links[0] == links[1];
}

typedef enum { RANK_CLOSE, RANK_GIVEN, RANK_SET, RANK_INSTANCE, RANK_SPARE, RANK_COUNT } Rank;

// As an invariant says before the first turn.
static bool ends_at_its_start(Linked *linked, Term atom) {
  const Term *root = recursion_root(linked, atom);
  for (const Term *end = atom->arguments; end + 1 < atom->arguments + atom->count; end++)
    if (end != root && end[0] == root[0] && end[1] == root[1])
      return true;
  return false;
}

static Rank rank_of(const Conjecture *conjecture, Term atom) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  bool follows_two = recursion->blocks & (recursion->blocks - 1);
  if (ends_at_its_start(linked, atom) || (follows_two && conjecture->ties_by_value))
    return RANK_SPARE;
  if (recursion->members && !linked_age(linked, atom).is_instance)
    return RANK_SET;
  bool is_close = conjecture->ties_by_value || term_contains(linked->goal, atom);
  for (unsigned i = 0; conjecture->ties_by_value && i < atom->count; i++)
    is_close &= !recursion_moves(recursion, i) || !recursion_stride(recursion, i) ||
                conjecture_find_other(conjecture, atom, i);
  return is_close ? RANK_CLOSE : linked_age(linked, atom).is_instance ? RANK_INSTANCE : RANK_GIVEN;
}

void conjecture_add_atom(Conjecture *conjecture, Term atom) {
  const Recursion *recursion = recursion_of(conjecture->linked, atom);
  Term general = conjecture_generalise(conjecture, atom);
  conjecture_add_premise(conjecture, general);
  if (!recursion->descent)
    return;
  conjecture_add_premise(conjecture, term_less_equal(recursion_height(recursion, general),
                                                     recursion_height(recursion, atom)));
  if (!conjecture->guide ||
      (recursion->is_acyclic && !recursion_of(conjecture->linked, conjecture->guide)->is_acyclic))
    conjecture->guide = general;
}

static bool is_of_use(const Conjecture *conjecture, Term atom, Rank rank, bool is_for_frame) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  if (conjecture->is_about_member && recursion->members)
    return false;
  if (rank == RANK_SPARE || !recursion->members)
    return rank != RANK_SPARE || !conjecture->guide;
  if (is_for_frame)
    return !conjecture->guide && recursion->descent;
  return rank == RANK_SET && !(conjecture->denies_goal && term_contains(linked->goal, atom)) &&
         (!conjecture->guide || atoms_have_same_links(linked, atom, conjecture->guide));
}

void conjecture_add_atoms(Conjecture *conjecture, const Term *root, bool takes_twins) {
  Linked *linked = conjecture->linked;
  for (Rank rank = 0; rank < RANK_COUNT; rank++) {
    FOR_EACH(TermNode, atom, linked->atoms) {
      const Recursion *recursion = recursion_of(linked, atom);
      if (!recursion->blocks || !linked_holds(linked, atom) ||
          linked_age(linked, atom).level >= conjecture->level ||
          !is_of_use(conjecture, atom, rank, !root))
        continue;
      bool is_known = conjecture_find_pointer(conjecture, recursion_root(linked, atom)) != NULL;
      if ((is_known || (root && linked_same_pointer(linked, root, recursion_root(linked, atom)))) &&
          rank_of(conjecture, atom) == rank && atom_goes_on(linked, atom) &&
          (root || recursion->is_acyclic || !conjecture->guide) &&
          (!is_known || (takes_twins && rank < RANK_INSTANCE && !recursion->outputs) ||
           !has_twin(conjecture, atom)))
        conjecture_add_atom(conjecture, atom);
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
  if (linked_holds(conjecture->linked, conjecture_at_start(conjecture, premise)))
    conjecture_add_premise(conjecture, premise);
}

Term atom_asked_of_any(Linked *linked, Term atom, GPtrArray *constants) {
  uint64_t members = recursion_of(linked, atom)->members;
  g_autofree Term *arguments = g_memdup2(atom->arguments, atom->count * sizeof(Term));
  for (unsigned i = 0, taken = 0; i < atom->count; i++) {
    if (has_place(members, i) && taken == constants->len)
      list_add(constants, term_fresh("m", arguments[i]->sort));
    arguments[i] = has_place(members, i) ? constants->pdata[taken++] : arguments[i];
  }
  return term_apply(atom->symbol, arguments);
}

// How well the set fits the conjecture's start: 2 as it is written, 1 in this model, or else 0.
static unsigned fit_of_set(const Conjecture *conjecture, Term atom) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  Slot *const *slots =
      recursion->members ? conjecture_find_pointer(conjecture, recursion_root(linked, atom)) : NULL;
  if (!slots || linked_age(linked, atom).level >= conjecture->level ||
      !atoms_have_same_links(linked, atom, conjecture->guide))
    return 0;
  return slots[0]->start == recursion_root(linked, atom)[0] ? 2 : 1;
}

// A set further down is a part of the set at the start, so what is known of that still applies.
static void add_subsets(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  g_autoptr(GPtrArray) sets = g_ptr_array_new(), done = g_ptr_array_new();
  FOR_EACH(TermNode, quantifier, linked->quantifiers) {
    if (linked_age(linked, quantifier).level == 0)
      quantifier_add_sets(linked, quantifier, sets);
  }
  g_ptr_array_extend(sets, linked->atoms, NULL, NULL);
  for (unsigned fit = 2; fit > 0; fit--) {
    FOR_EACH(TermNode, atom, sets) {
      if (fit_of_set(conjecture, atom) != fit || g_ptr_array_find(done, atom->symbol, NULL))
        continue;
      if (!recursion_of(linked, atom)->is_quantified) {
        if (!linked_holds(linked, atom) && !linked_age(linked, atom).is_instance)
          conjecture_add_premise(conjecture, term_not(conjecture_generalise(conjecture, atom)));
        continue;
      }
      g_autoptr(GPtrArray) members = g_ptr_array_new();
      Term whole = atom_asked_of_any(linked, atom, members);
      conjecture_add_premise(
          conjecture, term_forall(members->len, terms_in(members),
                                  term_implies(conjecture_generalise(conjecture, whole), whole)));
      list_add(done, atom->symbol);
    }
  }
}

static void stop_unless(Conjecture *conjecture, Term condition) {
  if (linked_holds(conjecture->linked, conjecture_at_start(conjecture, condition)))
    conjecture->limit = term_and(conjecture->limit, condition);
}

static void add_if_other_node(Conjecture *conjecture, const Term *node) {
  const Term *root = recursion_root(conjecture->linked, conjecture->guide);
  stop_unless(conjecture,
              term_not(term_and(term_equal(root[0], node[0]), term_equal(root[1], node[1]))));
}

// The same for the members of lists that go side by side.
static void add_members(Conjecture *conjecture, Slot *const *slots, unsigned width) {
  Linked *linked = conjecture->linked;
  Term parts[MOST_WIDTH], wholes[MOST_WIDTH], any[MOST_WIDTH];
  for (unsigned i = 0; i < width; i++) {
    parts[i] = slots[i]->variable;
    wholes[i] = slots[i]->start;
    any[i] = term_fresh("m", parts[i]->sort->element);
  }
  add_if_true(conjecture, lists_are_as_long(width, parts));
  if (slots[0]->is_prefix && (conjecture->stops_short || conjecture->essence->kind != TERM_TRUE))
    stop_unless(conjecture, term_less(term_small(linked->terms, 0), list_size(parts[0])));
  if (!has_place(linked->member_widths, width))
    return;
  Term part = list_member(linked, width, parts, any);
  conjecture_add_premise(
      conjecture,
      term_forall(width, any, term_implies(part, list_member(linked, width, wholes, any))));
  FOR_EACH(TermNode, said, conjecture->level == LEVEL_OF_GOAL ? linked->triggers : NULL) {
    if (said->kind != TERM_APPLY || said->symbol != part->symbol || !linked_holds(linked, said) ||
        said->arguments[0] != wholes[0] || linked_age(linked, said).is_instance ||
        linked_age(linked, said).level > 0)
      continue;
    conjecture_add_premise(conjecture, list_member(linked, width, parts, said->arguments + width));
    if (conjecture->stops_short && width == 2)
      add_if_other_node(conjecture, said->arguments + width);
  }
}

static void add_lists(Conjecture *conjecture) {
  Slot *const *slots = (Slot *const *)conjecture->slots->pdata;
  for (unsigned i = 0, width; i < conjecture->slots->len; i += width) {
    bool is_list = slots[i]->variable->sort->kind == SORT_LIST;
    width = 1 + (is_list && i + 1 < conjecture->slots->len &&
                 slots[i + 1]->variable->sort == slots[i]->variable->sort &&
                 slots[i + 1]->place == slots[i]->place + 1);
    if (is_list)
      add_members(conjecture, slots + i, width);
  }
}

// What the arguments that stay the same have to do with those that move.
static void add_fixed_arguments(Conjecture *conjecture, Term atom) {
  const Recursion *recursion = recursion_of(conjecture->linked, atom);
  for (unsigned i = 0; i < atom->count; i++) {
    const Term *fixed = atom->arguments + i;
    if (has_place(recursion->moving, i) || fixed[0]->sort->kind != SORT_INT)
      continue;
    if (conjecture->stops_short && i + 1 < atom->count && fixed[1]->sort->kind == SORT_INT &&
        !has_place(recursion->moving, i + 1))
      add_if_other_node(conjecture, fixed);
    FOR_EACH(const Slot, slot, conjecture->slots) {
      if (!has_place(slot->recursion->rising | slot->recursion->falling, slot->place) ||
          recursion_stride(slot->recursion, slot->place) || !recursion_compares(recursion, i))
        continue;
      add_if_true(conjecture, has_place(slot->recursion->rising, slot->place)
                                  ? term_less_equal(slot->variable, fixed[0])
                                  : term_less_equal(fixed[0], slot->variable));
    }
  }
}

void conjecture_add_comparisons(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  FOR_EACH(TermNode, atom, conjecture->atoms) {
    if (g_ptr_array_find(conjecture->premises, atom, NULL))
      add_fixed_arguments(conjecture, atom);
  }
  if (!conjecture->is_about_member)
    add_subsets(conjecture);
  add_lists(conjecture);
  FOR_EACH(const Slot, slot, conjecture->slots) {
    Term variable = slot->variable;
    bool is_number = variable->sort->kind == SORT_INT;
    if (recursion_is_pointer(slot->recursion, slot->place) || slot->is_alias || slot->is_prefix)
      continue;
    if (variable->sort->kind == SORT_LIST && linked->has_quantified_elements)
      conjecture_add_premise(conjecture, is_suffix(linked, slot));
    // What is said of all or some of its elements, such as that a node is among them.
    FOR_EACH(TermNode, said, variable->sort->kind == SORT_LIST ? linked->quantifiers : NULL) {
      if (conjecture->essence->kind == TERM_TRUE && linked_holds(linked, said) &&
          linked_age(linked, said).generation + linked_age(linked, said).level == 0 &&
          term_contains(said, slot->start) && !term_contains(linked->goal, said) &&
          !members_restate(linked, said))
        conjecture_add_premise(conjecture, conjecture_generalise_goal(said, conjecture));
    }
    for (unsigned place = 0; is_number && slot->recursion->descent && place < 2; place++)
      if (has_place(place ? slot->recursion->rising : slot->recursion->falling, slot->place))
        conjecture_add_premise(conjecture, place ? term_less_equal(slot->start, variable)
                                                 : term_less_equal(variable, slot->start));
    FOR_EACH(const Slot, other, conjecture->slots) {
      if (other == slot || other->is_alias || other->is_prefix ||
          other->recursion != slot->recursion || other->place != slot->place)
        continue;
      bool is_bound = is_number && !recursion_stride(slot->recursion, slot->place);
      if (is_bound && conjecture->level >= LEVEL_OF_FRAME)
        add_if_true(conjecture, term_less_equal(variable, other->variable));
      else if (!is_bound && conjecture->essence->kind == TERM_TRUE)
        add_if_true(conjecture, term_not(term_equal(variable, other->variable)));
    }
  }
}
