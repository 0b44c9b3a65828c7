#include "prove/patience.h"

// What a failure costs for each fact of its claim, by how far it was tried.
enum { COST_IN_BATCH = 2, COST_OF_FIRST_RUNGS = 8, COST_OF_LADDER = 32 };
enum { END_OF_LADDER = 10000, END_OF_FIRST_RUNGS = 20000, END = 30000 };
enum { CLAIMS_AT_ONCE = 2, FAILURES_A_BATCH = 8, LEFT_WHEN_SETTLED = 2000 };

Patience patience_for(const Prover *prover, const Function *function, bool is_on_trial) {
  bool is_bare = (is_on_trial || prover->is_doubted) && !function_has_written_contract(function) &&
                 !prover->settings->infer && !prover->settings->automatic;
  return (Patience){.is_endless = !is_bare && !prover->is_settled,
                    .pays_for_success =
                        prover->is_settled ||
                        (is_on_trial && (function->is_recursive || function->is_vast)),
                    .pays_for_evident = prover->is_settled || function->is_vast,
                    .wasted = prover->is_settled ? END_OF_FIRST_RUNGS - LEFT_WHEN_SETTLED : 0};
}

bool patience_is_over(const Patience *patience) {
  return !patience->is_endless && patience->wasted >= END;
}

static void charge(Patience *patience, const GPtrArray *claims) {
  FOR_EACH(const Claim, claim, claims) {
    unsigned long cost = !claim->has_climbed ? COST_IN_BATCH
                         : claim->is_brief   ? COST_OF_FIRST_RUNGS
                                             : COST_OF_LADDER;
    patience->wasted += claim->status == CLAIM_PROVED ? 0 : cost * claim->fact_count;
  }
}

static void pay_ahead(Patience *patience, const Problem *problem, const GPtrArray *claims) {
  if (!patience->pays_for_evident)
    tactic_simplify(problem, claims);
  FOR_EACH(const Claim, claim, claims)
    patience->wasted += claim->status == CLAIM_OPEN ? claim->fact_count / 2 : 0;
}

// The batch stops after a few failures, so that they are paid for before it goes on.
static void try_in_batch(const Problem *problem, const GPtrArray *claims) {
  FOR_EACH(Claim, claim, claims)
    claim->waits_after = FAILURES_A_BATCH;
  tactic_prove(problem, claims, EFFORT_LEAST);
  FOR_EACH(Claim, claim, claims)
    claim->waits_after = 0;
}

void patience_prove(Patience *patience, const Problem *problem, const GPtrArray *claims) {
  if (patience->is_endless && claims->len > 0)
    tactic_prove(problem, claims, EFFORT_QUICK);
  if (patience->pays_for_success)
    pay_ahead(patience, problem, claims);
  g_autoptr(GPtrArray) group = g_ptr_array_new();
  for (unsigned next = 0; !patience->is_endless && patience->wasted < END && next < claims->len;) {
    g_ptr_array_set_size(group, 0);
    for (; next < claims->len && group->len < CLAIMS_AT_ONCE; next++) {
      Claim *claim = claims->pdata[next];
      if (claim->status == CLAIM_OPEN && !claim->tried)
        try_in_batch(problem, claims);
      claim->is_brief = patience->wasted >= END_OF_LADDER;
      if (claim->status != CLAIM_PROVED)
        list_add(group, claim);
    }
    if (patience->wasted < END_OF_FIRST_RUNGS)
      tactic_prove(problem, group, EFFORT_QUICK);
    charge(patience, group);
  }
}
