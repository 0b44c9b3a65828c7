// The search for bugs with the solver: every loop and callee runs for real, up to a bound.
#include "diagnose/finding.h"

#include "core/document.h"

enum { FOLLOWING_STEPS = 200000 };

static void close_with_bug(Inquiry *inquiry, Case *which, const Witness *witness) {
  which->failure->finding = finding_bug(inquiry->arena, witness, inquiry->prover->settings);
  if (which->failure->finding && !inquiry->prover->settings->automatic)
    finding_add_precondition(inquiry, which->failure->finding, witness);
  which->is_open &= !which->failure->finding;
}

void inquiry_report_long_bug(Inquiry *inquiry, Case *which, const Witness *witness) {
  Arena *arena = arena_new();
  which->failure->finding = finding_bug(arena, witness, inquiry->prover->settings);
  which->is_open &= !which->failure->finding;
  arena_free(arena);
}

void inquiry_report_bug(Inquiry *inquiry, Case *which, Witness *witness) {
  Arena *arena = inquiry->arena;
  witness->keeps_outcomes = false;
  witness_shrink(arena, witness);
  witness->stays_inside = true;
  close_with_bug(inquiry, which, witness);
  if (!which->failure->finding) {
    witness->is_from_model = true;
    const char *undefined = finding_undefined(arena, witness);
    which->undefined = undefined ? undefined : which->undefined;
    which->is_undecided = true;
    which->doubts++;
    inquiry->reach.is_complete = false;
    return;
  }

  inquiry_spare_needy(inquiry);
  Witness further = *witness;
  further.passes_annotations = true;
  further.is_from_model = false;
  further.step_limit = FOLLOWING_STEPS;
  const Run *run = witness_run(arena, &further, NULL);
  if (run_uses_contracts(run))
    return;
  for (Case *other = inquiry->cases; other < inquiry->cases + inquiry->count; other++) {
    further.goal = other->failure->goal;
    // A later goal may have been refuted first, on another input.
    bool is_free = !other->failure->finding || (other > which && !other->failure->follows &&
                                                report_is(other->failure->finding, "bug"));
    if (!is_free || !witness_breach(arena, &further, run))
      continue;
    Case before = *other;
    bool is_new = !other->failure->finding;
    if (is_new)
      close_with_bug(inquiry, other, &further);
    // A bad pointer is a cause of its own, and gets an input that breaks nothing before it.
    if (!json_object_get(other->failure->finding, "pointer")) {
      other->failure->follows = other > which ? which->failure : NULL;
    } else if (is_new) {
      json_decref(g_steal_pointer(&other->failure->finding));
      *other = before;
    }
  }
}

void cases_drop_closed(GPtrArray *cases) {
  for (unsigned i = cases->len; i-- > 0;)
    if (!((const Case *)cases->pdata[i])->is_open)
      g_ptr_array_remove_index(cases, i);
}

// Asks about all of `cases` at once, which is one check if none of them has a bug. Leaves in the
// list those that the solver could not decide.
static void search_together(Inquiry *inquiry, Search *search, GPtrArray *cases) {
  while (cases->len > 0 && !inquiry_has_enough(inquiry)) {
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    FOR_EACH(const Case, open, cases)
      list_add(goals, &open->failure->goal);
    unsigned index = 0;
    Answer answer = search_ask(search, goals, &index);
    if (answer == ANSWER_UNSAT)
      g_ptr_array_set_size(cases, 0);
    if (answer != ANSWER_SAT)
      return;
    Case *which = g_ptr_array_steal_index(cases, index);
    Witness witness;
    bool replays = search_witness(search, &which->failure->goal, true, &witness);
    which->is_undecided |= !replays && !goal_asks_for_end(&witness.goal);
    if (replays && search_needed_outcomes(search, &witness)->len == 0)
      inquiry_report_bug(inquiry, which, &witness);
    else
      inquiry->reach.is_complete = false;
    cases_drop_closed(cases);
  }
}

static bool search_all(Inquiry *inquiry, Search *search) {
  GPtrArray *cases = inquiry_open_cases(inquiry);
  search_together(inquiry, search, cases);
  if (cases->len < 2 || inquiry->bound > 4 ||
      diagnose_is_long_and_bare(inquiry->prover, inquiry->proof))
    return cases->len == 0;
  bool is_decided = true;
  unsigned past_bug = 0;
  FOR_EACH(Case, open, cases) {
    past_bug += open->is_open && inquiry_has_bug(inquiry);
    if (past_bug > MOST_SEARCHES_PAST_A_BUG)
      return false;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    if (open->is_open)
      list_add(alone, open);
    search_together(inquiry, search, alone);
    is_decided &= alone->len == 0;
    // Later goals have more code before them, and a function with no contract has many.
    if (!is_decided && diagnose_expects_bug(inquiry->prover, inquiry->function))
      return false;
  }
  return is_decided;
}

void stage_search(Inquiry *inquiry) {
  Plan plan = {.replaced = arena_list(inquiry->arena),
               .goals = inquiry_open_goals(inquiry),
               .bound = inquiry->bound,
               .keeps_quantifiers = inquiry->bound == 0,
               .seconds = inquiry_seconds(inquiry)};
  plan.bound = plan.keeps_quantifiers ? 2 : plan.bound;
  Search *search = search_new(inquiry->arena, inquiry->prover, inquiry->proof, plan);
  if (!search)
    return;
  Reach *reach = &inquiry->reach;
  reach->is_complete = !search_is_cut(search);
  reach->is_vast |= plan.bound <= 2 && search_is_vast(search);
  reach->is_stuck = !search_all(inquiry, search);
  reach->is_complete &= !reach->is_stuck;
  if (!reach->is_stuck && !plan.keeps_quantifiers && !search_is_unfinished(search))
    reach->bound = plan.bound;
  reach->is_stuck |= search_falls_short(search) || (plan.bound >= 4 && search_is_strained(search));
}
