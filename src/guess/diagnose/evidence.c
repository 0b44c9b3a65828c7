#include "diagnose/evidence.h"

#include "diagnose/finding.h"

enum { REAL_RUN_STEPS = 2000000 };

static bool same_places(const GPtrArray *a, const GPtrArray *b) {
  if (!a || !b || a->len != b->len)
    return a == b;
  FOR_EACH(const Place, place, a) {
    if (!places_hold(b, *place))
      return false;
  }
  return true;
}

Search *searches_get(Searches *searches, Plan plan) {
  Inquiry *inquiry = searches->inquiry;
  for (unsigned i = 0; i < searches->plans->len; i++) {
    const Plan *made = searches->plans->pdata[i];
    if (made->bound == plan.bound && made->keeps_quantifiers == plan.keeps_quantifiers &&
        same_places(made->replaced, plan.replaced) && same_places(made->opened, plan.opened))
      return searches->searches->pdata[i];
  }
  // A descent is only a shortcut.
  plan.seconds = inquiry_seconds(inquiry) / (plan.opened ? 4 : 1);
  plan.goals = inquiry_open_goals(inquiry);
  Search *search = search_new(inquiry->arena, inquiry->prover, inquiry->proof, plan);
  list_add(searches->plans, arena_copy(inquiry->arena, &plan, sizeof plan));
  list_add(searches->searches, search);
  return search;
}

Searches searches_new(Inquiry *inquiry) {
  return (Searches){inquiry, arena_list(inquiry->arena), arena_list(inquiry->arena)};
}

bool goal_is_told_by_contracts(const Goal *goal) {
  return goal->kind != GOAL_INITIALIZED && !goal_asks_for_end(goal);
}

Answer search_find_witness(Search *search, const Goal *goal, bool tidies, Witness *witness) {
  g_autoptr(GPtrArray) goals = g_ptr_array_new();
  list_add(goals, goal);
  unsigned index = 0;
  Answer answer = search ? search_ask(search, goals, &index) : ANSWER_UNKNOWN;
  return answer == ANSWER_SAT && !search_witness(search, goal, tidies, witness) ? ANSWER_UNKNOWN
                                                                                : answer;
}

GPtrArray *inputs_suspects(Arena *arena, const Inputs *inputs) {
  GPtrArray *suspects = arena_list(arena);
  FOR_EACH(const Choice, choice, inputs->choices) {
    if (choice_is_contract(choice) && !statement_is_opaque(choice->statement))
      places_add(arena, suspects, (Place){choice->statement, choice->site});
  }
  return suspects;
}

bool inquiry_reports_real_run(Inquiry *inquiry, Case *which, const Witness *weak) {
  Arena *arena = inquiry->arena;
  Witness real = *weak;
  real.inputs = inputs_for_real(arena, weak->inputs);
  real.step_limit = REAL_RUN_STEPS;
  real.is_from_model = false;
  for (unsigned passes = 0; passes < 2; passes++) {
    real.passes_annotations = passes;
    const Run *run = witness_run(arena, &real, NULL);
    if (witness_breach(arena, &real, run) && !run_uses_contracts(run)) {
      inquiry_report_bug(inquiry, which, &real);
      return !which->is_open;
    }
    if (run->status != RUN_BROKEN)
      break;
  }
  return false;
}

// An earlier bug that the real code runs into on the same input, or NULL.
static const Failure *bug_in_the_way(const Inquiry *inquiry, const Case *which,
                                     const Witness *weak) {
  Witness real = *weak;
  real.inputs = inputs_for_real(inquiry->arena, weak->inputs);
  real.is_from_model = false;
  const Run *run = witness_run(inquiry->arena, &real, NULL);
  for (const Case *earlier = inquiry->cases; earlier < which; earlier++) {
    real.goal = earlier->failure->goal;
    if (earlier->failure->finding && witness_breach(inquiry->arena, &real, run))
      return earlier->failure;
  }
  return NULL;
}

void inquiry_report_weak(const Inquiry *inquiry, Case *which, const Witness *witness,
                         const GPtrArray *blamed) {
  which->failure->finding = finding_weak(inquiry, witness, blamed);
  which->failure->follows = bug_in_the_way(inquiry, which, witness);
  which->is_open = false;
  FOR_EACH(const Place, place, blamed) {
    if (!g_ptr_array_find(which->failure->blamed, place->statement, NULL))
      list_add(which->failure->blamed, place->statement);
  }
}
