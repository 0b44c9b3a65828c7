// The search for bugs in layered code. It starts with all loops and calls under their contracts,
// and lets only those that decide the goal run for real, one level at a time.
#include "diagnose/evidence.h"

// Place: those of `places` that the search also replaces, or else the others.
static GPtrArray *places_among(Arena *arena, const GPtrArray *places, const Search *search,
                               bool are_replaced) {
  GPtrArray *kept = arena_list(arena);
  FOR_EACH(const Place, place, places)
    if (search_replaces(search, *place) == are_replaced)
      list_add(kept, place);
  return kept;
}

// What is known of a goal while the loops and calls that decide it are opened in turn.
typedef struct {
  Plan plan;
  const Search *modular;
  Evidence evidence; // the last in which the function's own loops and calls decide it
  GPtrArray *blamed; // Place: those
  Reach reach;       // of the last search that could not break it
} Descent;

// Opens the deciding places inside what is open already, or else the first of the function's own.
static bool descend(Arena *arena, Descent *descent, Search *search, const Witness *witness) {
  const GPtrArray *deciding =
      search_deciding_outcomes(search, &witness->goal, inputs_suspects(arena, witness->inputs));
  GPtrArray *next = places_among(arena, deciding, descent->modular, false);
  if (next->len == 0 && deciding->len > 0) {
    descent->evidence = (Evidence){search, *witness, search_needed_outcomes(search, witness)};
    descent->blamed = places_among(arena, deciding, descent->modular, true);
    list_add(next, deciding->pdata[0]);
  }
  unsigned count = next->len;
  FOR_EACH(const Place, place, descent->plan.opened)
    list_add(next, place);
  descent->plan.opened = next;
  descent->reach.bound = 0;
  return count > 0;
}

// No outcome could save a run that takes this way, so it is a bug if the real code can take it. The
// last loop or call stays under its contract, as it may take more turns than a search has.
static void follow_way(Searches *searches, Case *which, const Witness *modular) {
  enum { BOUND = 3 };
  GPtrArray *suspects = inputs_suspects(searches->inquiry->arena, modular->inputs);
  if (suspects->len < 2)
    return;
  g_ptr_array_remove_range(suspects, 0, suspects->len - 1);
  Search *search = searches_get(searches, (Plan){.replaced = suspects, .bound = BOUND});
  Witness witness;
  if (search_find_witness(search, &modular->goal, false, &witness) == ANSWER_SAT)
    inquiry_reports_real_run(searches->inquiry, which, &witness);
}

// A contract allows all that the code does. So if no run breaks the goal while only the deciding
// loops and calls run for real, none does with the rest, which are never entered.
static void blame_by_descent(Searches *searches, Case *which) {
  enum { MOST_SEARCHES = 10, GREATEST_BOUND = 8 };
  Inquiry *inquiry = searches->inquiry;
  Descent descent = {.plan = {.bound = 2}, .reach = {.tests = inquiry->reach.tests}};
  descent.modular = searches_get(searches, descent.plan);
  for (unsigned i = 0; i < MOST_SEARCHES && descent.plan.bound <= GREATEST_BOUND; i++) {
    Search *search = searches_get(searches, descent.plan);
    Witness witness;
    Answer answer = search_find_witness(search, &which->failure->goal, i == 0, &witness);
    if (answer == ANSWER_SAT && inquiry_reports_real_run(inquiry, which, &witness))
      return;
    if (answer == ANSWER_SAT && !descend(inquiry->arena, &descent, search, &witness)) {
      if (i == 0)
        follow_way(searches, which, &witness);
      return;
    }
    if (answer == ANSWER_SAT)
      continue;
    if (answer == ANSWER_UNKNOWN || !descent.blamed || search_is_unfinished(search)) {
      descent.reach.bound = descent.reach.bound > 2 ? descent.reach.bound : 0;
      break;
    }
    descent.reach.bound = descent.plan.bound;
    descent.reach.is_complete = !search_is_cut(search);
    if (descent.reach.is_complete || (descent.plan.bound > 2 && search_is_strained(search)))
      break;
    descent.plan.bound *= 2;
  }
  Witness *witness = &descent.evidence.witness;
  if (descent.reach.bound == 0)
    return;
  witness_shrink(inquiry->arena, witness);
  if (inquiry_reports_real_run(inquiry, which, witness))
    return;
  g_ptr_array_extend(descent.blamed, descent.evidence.needed, NULL, NULL);
  Inquiry cleared = *inquiry;
  cleared.reach = descent.reach;
  inquiry_report_weak(&cleared, which, witness, descent.blamed);
}

void stage_descend(Inquiry *inquiry) {
  Searches searches = searches_new(inquiry);
  FOR_EACH(Case, open, inquiry_open_cases(inquiry))
    if (!inquiry_has_bug(inquiry) && goal_is_told_by_contracts(&open->failure->goal))
      blame_by_descent(&searches, open);
}
