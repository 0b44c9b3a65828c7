// The first try at a function's claims: they share their facts, so they share a solver.
#include "logic/copy.h"
#include "tactic/search.h"

#define SECONDS_PER_CLAIM 0.01

// A solver for some of what the facts say. Most claims need little, and are quicker without more.
typedef struct {
  Encoding encoding;
  unsigned needs; // the Feature that sets it apart from the tier before
  Solver *solver;
  unsigned asserted;
} Tier;

static ClaimStatus try_tier(Tier *tier, const GPtrArray *facts, Term denial) {
  if (!tier->solver) {
    tier->encoding.bits = BITS_ABSTRACT;
    tier->encoding.rounds_reals = true;
    tier->solver = solver_new_encoded(term_table(denial), tier->encoding);
  }
  for (; tier->asserted < facts->len; tier->asserted++)
    solver_assert(tier->solver, facts->pdata[tier->asserted]);
  solver_push(tier->solver);
  solver_assert(tier->solver, denial);
  Answer answer = solver_check(tier->solver, SECONDS_PER_CLAIM, 0, NULL);
  ClaimStatus status = answer == ANSWER_UNSAT ? CLAIM_PROVED : CLAIM_OPEN;
  if (answer == ANSWER_SAT && solver_is_exact(tier->solver))
    status = CLAIM_REFUTED;
  solver_pop(tier->solver);
  return status;
}

json_t *batch_prove(const Problem *problem, unsigned count, Claim *const *claims) {
  Arena *arena = arena_new();
  Copier copier = copier_new(arena);
  Tier tiers[] = {{.encoding = {.drops_quantifiers = true, .drops_recursion = true}},
                  {.encoding = {.drops_recursion = true, .depth = 4}, .needs = FEATURE_QUANTIFIERS},
                  {.encoding = {.depth = 4}, .needs = FEATURE_RECURSION}};
  // Where the ladder needs no worker, it is the quicker way to use quantified facts and lemmas.
  bool leaves_quantifiers = problem->settings->takes_only_easy && list_length(problem->premises);
  const Tier *end = tiers + (leaves_quantifiers ? 1 : G_N_ELEMENTS(tiers));
  GPtrArray *facts = arena_list(arena);
  Survey survey = {arena_pointer_map(arena), 0};
  json_t *statuses = json_array();
  for (unsigned i = 0; i < count; i++) {
    const Claim *claim = claims[i];
    g_assert(claim->fact_count >= facts->len);
    while (facts->len < claim->fact_count) {
      Term fact = term_copy(&copier, problem->facts->pdata[facts->len]);
      survey_add(&survey, fact);
      list_add(facts, fact);
    }
    Term guard = term_copy(&copier, claim->guard);
    Term denial = term_and(guard, term_not(term_copy(&copier, claim->formula)));
    survey_add(&survey, denial);
    ClaimStatus status = CLAIM_OPEN;
    for (Tier *tier = tiers; tier < end && status == CLAIM_OPEN; tier++)
      if (!tier->needs || (tier->needs & survey.features))
        status = try_tier(tier, facts, denial);
    json_array_append_new(statuses, json_integer(status));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(tiers); i++)
    solver_free(tiers[i].solver);
  arena_free(arena);
  return statuses;
}
