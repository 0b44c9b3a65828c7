// The first try at a function's claims: they share their facts, so they share a solver.
#include "logic/copy.h"
#include "logic/definition.h"
#include "logic/opening.h"
#include "tactic/search.h"

#define SECONDS_PER_CLAIM 0.01
#define SECONDS_FOR_INSTANCES 0.02

// A solver for some of what the facts say. Most claims need little, and are quicker without more.
typedef struct {
  Encoding encoding;
  unsigned needs; // the Feature that sets it apart from the first tier
  bool is_left_out;
  Solver *solver;
  unsigned asserted, proofs, failures;
} Tier;

enum { TIER_PLAIN, TIER_INSTANCES, TIER_QUANTIFIERS, TIER_RECURSION, TIER_COUNT };

typedef struct {
  Copier copier;
  const GPtrArray *premises; // Premise
  GPtrArray *facts;          // Term: copies
  Term guard, goal;
  Survey survey; // of all so far
  Tier tiers[TIER_COUNT];
} Batch;

static void open_tier(Tier *tier, Batch *batch) {
  tier->encoding.bits = BITS_ABSTRACT;
  tier->encoding.rounds_reals = true;
  tier->solver = solver_new_encoded(batch->copier.target, tier->encoding);
  FOR_EACH(const Premise, premise, tier->encoding.follows_models ? batch->premises : NULL)
    solver_assert_premise(tier->solver, term_copy(&batch->copier, premise->formula));
}

static Answer check_claim(const Tier *tier, const Batch *batch) {
  if (!tier->encoding.follows_models) {
    solver_assert(tier->solver, term_and(batch->guard, term_not(batch->goal)));
    return solver_check(tier->solver, SECONDS_PER_CLAIM, 0, NULL);
  }
  g_autoptr(GPtrArray) constants = g_ptr_array_new();
  solver_assert(tier->solver, batch->guard);
  solver_assert_denial(tier->solver,
                       term_not(goal_open(term_unfold(batch->goal, true), constants)));
  return solver_check(tier->solver, SECONDS_FOR_INSTANCES, 0, NULL);
}

static int try_tier(Tier *tier, Batch *batch) {
  if (!tier->solver)
    open_tier(tier, batch);
  for (; tier->asserted < batch->facts->len; tier->asserted++)
    solver_assert(tier->solver, batch->facts->pdata[tier->asserted]);
  solver_push(tier->solver);
  Answer answer = check_claim(tier, batch);
  int status = answer == ANSWER_SAT && solver_is_exact(tier->solver) ? CLAIM_REFUTED : CLAIM_OPEN;
  if (answer == ANSWER_UNSAT)
    status = tier->encoding.follows_models ? BATCH_PROVED_BY_PREMISES : CLAIM_PROVED;
  solver_pop(tier->solver);
  ++*(answer == ANSWER_UNSAT ? &tier->proofs : &tier->failures);
  return status;
}

static bool is_worth_trying(const Batch *batch, const Tier *tier) {
  const Tier *instances = &batch->tiers[TIER_INSTANCES];
  if (tier->is_left_out || (tier->needs && !(tier->needs & batch->survey.features)))
    return false;
  // Not before the first proof by instances, or a function would use lemmas that it does not need.
  if (tier == &batch->tiers[TIER_PLAIN])
    return instances->proofs == 0 || !is_worth_trying(batch, instances) ||
           !(features_of(1, &batch->goal) & FEATURE_QUANTIFIERS);
  return tier != instances || tier->failures <= tier->proofs + 1;
}

json_t *batch_prove(const Problem *problem, unsigned count, Claim *const *claims,
                    const GPtrArray *premises) {
  Arena *arena = arena_new();
  // Where the ladder needs no worker, it is quicker than tiers that lack the lemmas.
  bool has_lemmas = problem->settings->takes_only_easy && list_length(problem->premises);
  Batch batch = {
      copier_new(arena), premises, arena_list(arena), .survey = {arena_pointer_map(arena), 0},
      .tiers = {[TIER_PLAIN] = {.encoding = {.drops_quantifiers = true, .drops_recursion = true}},
                [TIER_INSTANCES] = {{.follows_models = true, .keeps_predicates = true},
                                    list_length(premises) ? 0 : FEATURE_QUANTIFIERS,
                                    .is_left_out = !premises},
                [TIER_QUANTIFIERS] = {{.drops_recursion = true, .depth = 4},
                                      FEATURE_QUANTIFIERS,
                                      .is_left_out = has_lemmas},
                [TIER_RECURSION] = {{.depth = 4}, FEATURE_RECURSION, .is_left_out = has_lemmas}}};
  json_t *statuses = json_array();
  for (unsigned i = 0, failures = 0;
       i < count && (failures < claims[i]->waits_after || !claims[i]->waits_after); i++) {
    const Claim *claim = claims[i];
    g_assert(claim->fact_count >= batch.facts->len);
    while (batch.facts->len < claim->fact_count) {
      Term fact = term_copy(&batch.copier, problem->facts->pdata[batch.facts->len]);
      survey_add(&batch.survey, fact);
      list_add(batch.facts, fact);
    }
    batch.guard = term_copy(&batch.copier, claim->guard);
    batch.goal = term_copy(&batch.copier, claim->formula);
    survey_add(&batch.survey, term_and(batch.guard, term_not(batch.goal)));
    int status = CLAIM_OPEN;
    for (Tier *tier = batch.tiers; tier < batch.tiers + TIER_COUNT && status == CLAIM_OPEN; tier++)
      if (is_worth_trying(&batch, tier))
        status = try_tier(tier, &batch);
    json_array_append_new(statuses, json_integer(status));
    failures += status == CLAIM_OPEN;
  }
  for (size_t i = 0; i < TIER_COUNT; i++)
    solver_free(batch.tiers[i].solver);
  arena_free(arena);
  return statuses;
}
