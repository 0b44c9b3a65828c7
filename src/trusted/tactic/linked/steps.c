// How the variables go from one node to the next, and the induction that comes of it.
#include "tactic/linked/conjecture.h"

enum { MOST_INDUCTIONS = 30 };

Term conjecture_core(const Conjecture *conjecture) {
  return term_and(term_and(conjecture->essence, conjecture->guide), conjecture->limit);
}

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
  unsigned guide = 0;
  g_ptr_array_find(conjecture->atoms, conjecture->guide, &guide);
  for (unsigned k = 0; k <= conjecture->atoms->len; k++) {
    Term atom = conjecture->movers->pdata[k == 0 ? guide : k - 1], chosen = NULL;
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

void conjecture_assume(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  if (!conjecture->guide || linked->inductions->len >= MOST_INDUCTIONS)
    return;
  GPtrArray *start = arena_list(linked->arena);
  conjecture->variables = arena_list(linked->arena);
  conjecture->steps = arena_list(linked->arena);
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (slot->is_alias)
      continue;
    list_add(conjecture->variables, slot->variable);
    list_add(start, slot->start);
  }
  const Recursion *guiding = recursion_of(linked, conjecture->guide);
  FOR_EACH(TermNode, call, guiding->calls)
    list_add(conjecture->steps, step_along(conjecture, member_of(guiding, call)));
  Term claim = conjecture_core(conjecture);
  FOR_EACH(TermNode, premise, conjecture->premises)
    claim = term_and(claim, premise);
  conjecture->outset = conjecture_at_start(conjecture, claim);
  conjecture->constants =
      assume_least(linked,
                   &(Counterexample){conjecture->variables, start, conjecture->steps, claim,
                                     recursion_height(guiding, conjecture->guide)},
                   (Age){conjecture->level >= LEVEL_OF_FRAME, conjecture->level, false});
  list_add(linked->inductions, conjecture);
  if (conjecture->is_wanted && linked->news > 0)
    list_add(linked->aims, linked->roots->pdata[linked->roots->len - 1]);
}

bool conjecture_is_in_play(const Conjecture *conjecture) {
  return g_hash_table_contains(conjecture->linked->counting,
                               conjecture_at_end(conjecture, NULL, conjecture->guide));
}

static unsigned count_predicates(const Conjecture *conjecture) {
  unsigned count = 0;
  FOR_EACH(TermNode, atom, conjecture->atoms)
    count += g_ptr_array_find(conjecture->premises, atom, NULL);
  return count;
}

// Whether the model has met one that differs only in lesser premises.
static bool is_variation(const Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  Term aim = conjecture_at_start(conjecture, term_and(conjecture->essence, conjecture->limit));
  const Term *root = recursion_root(linked, conjecture_at_start(conjecture, conjecture->guide));
  FOR_EACH(const Conjecture, other, linked->inductions) {
    if (other->level == conjecture->level && conjecture_is_in_play(other) &&
        (other->is_superseded || count_predicates(other) >= MIN(count_predicates(conjecture), 2)) &&
        conjecture_at_start(other, term_and(other->essence, other->limit)) == aim &&
        linked_same_pointer(linked, root,
                            recursion_root(linked, conjecture_at_start(other, other->guide))))
      return true;
  }
  return false;
}

bool conjecture_assume_once(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  if (!conjecture->guide)
    return false;
  conjecture_add_comparisons(conjecture);
  if (linked->generation <= LAST_GENERATION && is_variation(conjecture))
    return false;
  Term key = conjecture_at_start(conjecture, conjecture_core(conjecture));
  FOR_EACH(TermNode, premise, conjecture->premises)
    key = term_and(key, conjecture_at_start(conjecture, premise));
  if (!g_hash_table_add(linked->conjectured, (void *)key))
    return false;
  conjecture_assume(conjecture);
  return true;
}

void conjecture_weaken(Conjecture *conjecture) {
  Linked *linked = conjecture->linked;
  if (conjecture->is_superseded || !conjecture_is_in_play(conjecture) ||
      (conjecture->essence->kind == TERM_TRUE && linked->generation <= LAST_GENERATION))
    return;
  FOR_EACH(const Term, step, conjecture->steps) {
    if (!linked_holds(linked, conjecture_at_end(conjecture, step, conjecture_core(conjecture))))
      continue;
    Conjecture *weaker = arena_copy(linked->arena, conjecture, sizeof *conjecture);
    weaker->premises = arena_list(linked->arena);
    FOR_EACH(TermNode, premise, conjecture->premises) {
      if (linked_holds(linked, conjecture_at_end(conjecture, step, premise)))
        list_add(weaker->premises, premise);
    }
    if (weaker->premises->len == conjecture->premises->len)
      continue;
    conjecture->is_superseded = true;
    conjecture_assume(weaker);
    return;
  }
}

bool conjectures_take_over(Linked *linked) {
  FOR_EACH(const Conjecture, conjecture, linked->inductions) {
    if (conjecture->denies_goal && linked_holds(linked, conjecture->outset))
      return true;
  }
  return false;
}
