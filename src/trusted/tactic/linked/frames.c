// Conjectures that two applications of one definition agree, as after a write elsewhere.
#include "tactic/linked/conjecture.h"

// In generations of instances.
enum { LONGEST_WAIT = 3, NEVER = 100 };

static bool is_fresh(Linked *linked, Term atom) {
  const Recursion *recursion = recursion_of(linked, atom);
  // A predicate may use a set, whose frame is then needed inside its own.
  return recursion->blocks &&
         linked_age(linked, atom).level < LEVEL_OF_FRAME + (unsigned)(recursion->members != 0);
}

// Unless the model shows that they differ for what lies at this very node.
static bool differ_below(Linked *linked, Term a, Term b) {
  const Recursion *recursion = recursion_of(linked, a);
  FOR_EACH(TermNode, call, recursion->calls) {
    Term one = recursion_at(recursion, call, a), other = recursion_at(recursion, call, b);
    if (g_hash_table_contains(linked->counting, one) &&
        g_hash_table_contains(linked->counting, other) &&
        linked_same_pointer(linked, recursion_root(linked, one), recursion_root(linked, other)) &&
        !linked_agree(linked, one, other))
      return true;
  }
  return !g_hash_table_contains(linked->opened, a) || !g_hash_table_contains(linked->opened, b);
}

static Term is_undefined(Linked *linked, Term atom) {
  const Recursion *recursion = recursion_of(linked, atom);
  return term_not(recursion_at(recursion, recursion->domain, atom));
}

// With `is_of_any`, two sets differ in some member or other. False if it has been assumed before.
static bool assume_frame(Linked *linked, Term a, Term b, bool is_of_any) {
  const Recursion *recursion = recursion_of(linked, a);
  Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
  conjecture->level +=
      MAX(linked_age(linked, a).level, linked_age(linked, b).level) == LEVEL_OF_FRAME;
  conjecture->is_wanted = linked_is_wanted(linked, a) || linked_is_wanted(linked, b);
  conjecture->is_frame = true;
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  if (is_of_any) {
    Term first = a->id < b->id ? a : b;
    b = atom_asked_of_any(linked, first == a ? b : a, members);
    a = atom_asked_of_any(linked, first, members);
  }
  Term one = conjecture_generalise(conjecture, a);
  g_autofree Term *arguments = g_memdup2(b->arguments, b->count * sizeof(Term));
  bool is_same_state = true;
  for (unsigned i = 0; i < b->count; i++)
    is_same_state &= arguments[i]->sort->kind != SORT_ARRAY || arguments[i] == a->arguments[i];
  for (unsigned i = 0; !is_same_state && i < b->count; i++)
    arguments[i] = arguments[i]->sort->kind == SORT_ARRAY ? arguments[i] : a->arguments[i];
  Term other = conjecture_generalise(conjecture, term_apply(b->symbol, arguments));
  conjecture->essence = a->sort->kind == SORT_BOOL && !is_of_any ? term_and(one, term_not(other))
                                                                 : term_not(term_equal(one, other));
  conjecture->essence =
      term_or(conjecture->essence, term_or(is_undefined(linked, one), is_undefined(linked, other)));
  if (is_of_any)
    conjecture->essence = term_exists(members->len, terms_in(members), conjecture->essence);
  if (recursion->descent && !is_of_any) {
    conjecture->guide = one;
    conjecture_add_premise(conjecture, term_less_equal(recursion_height(recursion, one),
                                                       recursion_height(recursion, a)));
  }
  conjecture_add_atoms(conjecture, NULL, false);
  return conjecture_assume_once(conjecture);
}

// The same definition in another state, or with other bounds, has another value at the same node.
static void compare_atoms(Linked *linked, Term a, Term b) {
  const Recursion *recursion = recursion_of(linked, a);
  bool is_same_state = true, has_same_numbers = true;
  for (unsigned i = 0; i < a->count; i++) {
    bool agree = linked_agree(linked, a->arguments[i], b->arguments[i]);
    if (a->arguments[i]->sort->kind == SORT_ARRAY)
      is_same_state &= agree;
    else if (recursion_moves(recursion, i) && !recursion_is_pointer(recursion, i) &&
             (!recursion_stride(recursion, i) || recursion->members) &&
             a->arguments[i]->sort->kind == SORT_INT && a->sort->kind == SORT_BOOL)
      has_same_numbers &= agree;
    else if (!agree)
      return;
  }
  if (is_same_state == has_same_numbers || !differ_below(linked, a, b))
    return;
  bool is_of_any = recursion->members && has_same_numbers;
  if (!is_of_any || (!assume_frame(linked, a, b, true) && linked->generation >= LAST_GENERATION))
    assume_frame(linked, a, b, false);
}

// A size is not defined, although a structure is there.
static void compare_domain(Linked *linked, Term atom) {
  if (!linked_holds(linked, is_undefined(linked, atom)) ||
      !g_hash_table_contains(linked->opened, atom))
    return;
  Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
  conjecture->essence = is_undefined(linked, conjecture_generalise(conjecture, atom));
  conjecture_add_atoms(conjecture, NULL, false);
  conjecture_assume_once(conjecture);
}

// A list of values is not as long as the count that it was made for.
static void compare_length(Linked *linked, Term atom) {
  const Recursion *recursion = recursion_of(linked, atom);
  for (unsigned i = 0; i < atom->count; i++) {
    if (recursion_is_pointer(recursion, i) ||
        recursion_stride(recursion, i) != term_small(linked->terms, -1) ||
        linked_agree(linked, list_size(atom), atom->arguments[i]) || recursion->calls->len != 1 ||
        recursion->body->kind != TERM_ITE || recursion->body->arguments[2]->kind == TERM_ITE)
      continue;
    Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
    Term general = conjecture_generalise(conjecture, atom);
    conjecture->essence = term_not(term_equal(list_size(general), general->arguments[i]));
    conjecture_add_atoms(conjecture, NULL, false);
    conjecture_assume_once(conjecture);
  }
}

// A size is negative.
static void compare_with_zero(Linked *linked, Term atom) {
  Term zero = term_small(linked->terms, 0);
  if (!linked_holds(linked, term_less(atom, zero)))
    return;
  Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
  Term general = conjecture_generalise(conjecture, atom);
  conjecture->essence = term_or(term_less(general, zero), is_undefined(linked, general));
  conjecture_add_atoms(conjecture, NULL, false);
  if (conjecture->guide &&
      g_hash_table_add(linked->conjectured,
                       (void *)conjecture_at_start(conjecture, conjecture_core(conjecture)))) {
    g_ptr_array_set_size(conjecture->premises, 0);
    conjecture_assume(conjecture);
  }
}

// Whether the atom's node seems to lie on the way down to where an induction has its fault.
static bool is_passed_by(Linked *linked, Term atom) {
  FOR_EACH(const Conjecture, conjecture, linked->inductions) {
    const Recursion *guiding = recursion_of(linked, conjecture->guide);
    Term height = recursion_height(guiding, conjecture->guide);
    Term last = conjecture_at_end(conjecture, NULL, height);
    bool is_about_it =
        !conjecture->is_about_member && term_applies(conjecture->essence, atom->symbol);
    FOR_EACH(TermNode, other, is_about_it ? linked->atoms : NULL) {
      if (other->symbol == guiding->symbol && linked_age(linked, atom).level < conjecture->level &&
          linked_same_pointer(linked, recursion_root(linked, other),
                              recursion_root(linked, atom)) &&
          g_hash_table_contains(linked->counting, last) && linked_holds(linked, other) &&
          linked_holds(linked, term_and(term_less(last, recursion_height(guiding, other)),
                                        term_less_equal(recursion_height(guiding, other),
                                                        conjecture_at_start(conjecture, height)))))
        return true;
    }
  }
  return false;
}

// What bears on the goal comes first, and what only this model puts at one node comes late.
static unsigned delay_of(Linked *linked, Term a, Term b) {
  const Term *one = recursion_root(linked, a), *other = recursion_root(linked, b);
  Age first = linked_age(linked, a), second = linked_age(linked, b);
  unsigned generation = MAX(first.generation, second.generation);
  if (!linked_is_wanted(linked, a) && !linked_is_wanted(linked, b))
    generation += MAX(first.level, second.level) >= LEVEL_OF_FRAME ? NEVER : 2;
  else if (MAX(first.level, second.level) >= LEVEL_OF_FRAME)
    generation = MAX(generation, 2);
  else if (recursion_of(linked, a)->members && generation == 2)
    generation--;
  return generation + (one[0] != other[0] || one[1] != other[1]);
}

typedef struct {
  Term a, b;
  unsigned delay;
} Pair;

// Pair: those that differ at one node, and each number or list with itself.
static GArray *find_pairs(Linked *linked) {
  GArray *pairs = g_array_new(false, false, sizeof(Pair));
  g_autoptr(GHashTable) by_block =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  FOR_EACH(TermNode, a, linked->atoms) {
    if (!is_fresh(linked, a))
      continue;
    Term block = linked_value(linked, recursion_root(linked, a)[0]);
    if (!g_hash_table_contains(by_block, block))
      g_hash_table_insert(by_block, (void *)block, g_ptr_array_new());
    GPtrArray *others = g_hash_table_lookup(by_block, block);
    if (a->sort->kind != SORT_BOOL)
      g_array_append_val(pairs, ((Pair){a, a, delay_of(linked, a, a)}));
    FOR_EACH(TermNode, b, others) {
      bool is_first = a->sort->kind == SORT_BOOL ? linked_holds(linked, a) : a->id < b->id;
      if (a->symbol == b->symbol && !linked_agree(linked, a, b) &&
          linked_same_pointer(linked, recursion_root(linked, a), recursion_root(linked, b)))
        g_array_append_val(pairs,
                           ((Pair){is_first ? a : b, is_first ? b : a, delay_of(linked, a, b)}));
    }
    list_add(others, a);
  }
  return pairs;
}

static void add_frames(Linked *linked, const GArray *pairs, unsigned delay) {
  for (unsigned i = 0; i < pairs->len; i++) {
    Pair pair = g_array_index(pairs, Pair, i);
    if (pair.delay != delay)
      continue;
    if (pair.a == pair.b && !is_passed_by(linked, pair.a))
      compare_domain(linked, pair.a);
    if (pair.a != pair.b && (linked->generation > LAST_GENERATION || !is_passed_by(linked, pair.a)))
      compare_atoms(linked, pair.a, pair.b);
    else if (pair.a == pair.b && pair.a->sort->kind == SORT_LIST)
      compare_length(linked, pair.a);
    else if (pair.a == pair.b && recursion_of(linked, pair.a)->is_natural)
      compare_with_zero(linked, pair.a);
  }
}

void conjectures_add_frames(Linked *linked) {
  unsigned last = linked->generation + (linked->generation > LAST_GENERATION ? LONGEST_WAIT : 0);
  for (unsigned i = linked->inductions->len;
       i-- > 0 && linked->news == 0 && linked->generation > 1;) {
    Conjecture *conjecture = linked->inductions->pdata[i];
    if (conjecture->is_frame && conjecture->is_wanted)
      conjecture_weaken(conjecture);
  }
  g_autoptr(GArray) pairs = find_pairs(linked);
  for (unsigned delay = 0; delay <= last && linked->news == 0; delay++)
    add_frames(linked, pairs, delay);
}
