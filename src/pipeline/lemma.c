// Verifying one lemma.
#include "base/pool.h"
#include "diagnose/diagnose.h"
#include "encode/effects.h"
#include "pipeline/budget.h"
#include "pipeline/outcome.h"

// Returns the finding, or NULL if the lemma is proved.
static json_t *decide(const Prover *prover, const Lemma *lemma, const Problem *problem,
                      Claim *claim) {
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  list_add(claims, claim);
  double budget = goal_budget(prover->settings),
         end = pool_seconds_used() + (SHARE_IN_ALL * budget);
  for (Effort effort = EFFORT_QUICK; effort <= EFFORT_FULL; effort++) {
    if (claim->status == CLAIM_OPEN)
      tactic_prove(problem, claims, effort);
    if (claim->status == CLAIM_PROVED)
      return NULL;
    if (prover->settings->takes_only_easy)
      break;
    double kept = effort == EFFORT_QUICK && claim->status == CLAIM_OPEN
                      ? (SHARE_OF_LADDER + SHARE_OF_THOROUGH_SEARCH) * budget
                      : 0;
    json_t *finding = diagnose_lemma(prover, lemma, effort, end - pool_seconds_used() - kept);
    if (finding)
      return finding;
  }
  const char *tried = arena_printf(terms_arena(problem->terms), "tried: %s",
                                   claim->tried ? claim->tried : "the solver");
  return json_pack("{ss ss s[so]}", "verdict", "unknown", "message",
                   "this lemma is neither proved nor refuted", "details",
                   "a search among small values found no counterexample", json_text(tried));
}

static void prove(Arena *arena, const Prover *prover, const Lemma *lemma, json_t *outcome) {
  Terms *terms = terms_new(arena);
  Encoder *encoder = encoder_new(terms, prover->program, NULL);
  Claim claim = {
      .guard = term_bool(terms, true), .formula = encode_lemma(encoder, lemma), .is_lemma = true};
  if (encoder_unsupported(encoder).what) {
    outcome_set_unsupported(outcome, encoder_unsupported(encoder));
    return;
  }
  Problem problem = {terms, prover->settings, encoder_facts(encoder),
                     prover_premises(prover, encoder, NULL, lemma)};
  claim.fact_count = problem.facts->len;
  json_t *finding = decide(prover, lemma, &problem, &claim);
  json_t *goal = goal_json(arena, &(Goal){.kind = GOAL_LEMMA, .clause = lemma->clause});
  json_object_update_new(goal, finding ? finding : proved_finding(claim.opinion));
  json_array_append_new(json_object_get(outcome_entry(outcome), "goals"), goal);
  Judgement judgement = judge_lemma(arena, prover, &problem, encoder, &claim);
  outcome_set_judgement(outcome, prover->program, &judgement);
}

json_t *verify_lemma(const Prover *prover, const Lemma *lemma) {
  Arena *arena = arena_new();
  json_t *outcome = outcome_new(lemma->name, lemma->range);
  prove(arena, prover, lemma, outcome);
  arena_free(arena);
  return outcome;
}
