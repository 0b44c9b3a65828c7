#include "prove/judgement.h"

#include "analysis/callers.h"
#include "analysis/entries.h"
#include "encode/effects.h"
#include "prove/vacuity.h"

static Judgement judgement_new(Arena *arena) {
  return (Judgement){arena, VERDICT_PROVED, arena_list(arena), .warnings = arena_list(arena)};
}

static void weigh_claim(Judgement *judgement, const Claim *claim) {
  if (claim->status != CLAIM_PROVED || claim->opinion >= OPINION_FAILED)
    judgement->verdict = MIN(judgement->verdict, VERDICT_UNKNOWN);
  FOR_EACH(const Premise, premise, claim->status == CLAIM_PROVED ? claim->used : NULL)
    grounds_add(judgement->arena, judgement->grounds,
                (Ground){GROUND_LEMMA, .lemma = premise->origin});
}

// What the front end has taken on trust in the code that the function can run.
static void add_program_assumptions(const Judgement *judgement, const Program *program,
                                    const Function *function) {
  GPtrArray *reached = NULL;
  FOR_EACH(const Assumption, assumption, program->assumptions) {
    if (assumption->function && !reached)
      reached = function_reachable(judgement->arena, function);
    if (assumption->function && g_ptr_array_find(reached, assumption->function, NULL))
      grounds_assume(judgement->arena, judgement->grounds, assumption->range, assumption->text);
  }
}

// What its interface takes for granted.
static void add_own_grounds(const Judgement *judgement, const Function *function) {
  if (interface_separates_types(function))
    grounds_assume(judgement->arena, judgement->grounds, (Range){function->range.file, 0, 0},
                   "the objects that a function receives from outside the run do not overlap at "
                   "different types");
  FOR_EACH(const Clause, clause, function->contract ? function->contract->requires : NULL) {
    if (clause->is_inferred)
      grounds_add(judgement->arena, judgement->grounds, (Ground){.kind = GROUND_CALLERS});
  }
  const char *convention = entry_assumption(judgement->arena, function);
  if (convention)
    grounds_assume(judgement->arena, judgement->grounds, function->range, convention);
  FOR_EACH(const Function, keeper, function->keepers)
    grounds_add_callee(judgement->arena, judgement->grounds, keeper);
}

Judgement judge_function(Arena *arena, const Prover *prover, const Proof *proof) {
  Judgement judgement = judgement_new(arena);
  const Conditions *conditions = proof->conditions;
  if (conditions->unsupported.what) {
    judgement.verdict = VERDICT_UNSUPPORTED;
    judgement.unsupported = conditions->unsupported;
    return judgement;
  }
  FOR_EACH(const ProofGoal, goal, proof->goals)
    FOR_EACH(const Claim, claim, goal->claims)
      weigh_claim(&judgement, claim);
  FOR_EACH(const Claim, claim, proof->hint_claims)
    weigh_claim(&judgement, claim);
  FOR_EACH(const Ground, ground, conditions->grounds) {
    if (ground->function != proof->function)
      grounds_add(arena, judgement.grounds, *ground);
  }
  add_program_assumptions(&judgement, prover->program, proof->function);
  add_own_grounds(&judgement, proof->function);
  if (judgement.verdict == VERDICT_PROVED && !vacuity_check_axioms(&judgement, &proof->problem)) {
    vacuity_check_precondition(&judgement, proof);
    vacuity_check_definitions(&judgement, prover, &proof->problem, conditions->encoder);
  }
  return judgement;
}

Judgement judge_by_entries(Arena *arena, const Prover *prover, const Function *function,
                           const GPtrArray *searches) {
  Judgement judgement = judgement_new(arena);
  const GPtrArray *entries = recursion_entries(arena, prover->program, function);
  if (!entries || entries->len != searches->len || program_find_unmodelled(prover->program))
    judgement.verdict = VERDICT_UNKNOWN;
  for (unsigned i = 0; judgement.verdict == VERDICT_PROVED && i < entries->len; i++) {
    const Proof *search = searches->pdata[i];
    Judgement part = judge_function(arena, prover, search);
    if (part.verdict != VERDICT_PROVED || !search->is_exhaustive ||
        search->function != entries->pdata[i])
      judgement.verdict = VERDICT_UNKNOWN;
    FOR_EACH(const Ground, ground, part.grounds)
      grounds_add(arena, judgement.grounds, *ground);
  }
  grounds_add(arena, judgement.grounds, (Ground){.kind = GROUND_CALLERS});
  return judgement;
}

Judgement judge_lemma(Arena *arena, const Prover *prover, const Problem *problem, Encoder *encoder,
                      const Claim *claim) {
  Judgement judgement = judgement_new(arena);
  weigh_claim(&judgement, claim);
  if (judgement.verdict == VERDICT_PROVED && !vacuity_check_axioms(&judgement, problem))
    vacuity_check_definitions(&judgement, prover, problem, encoder);
  return judgement;
}

Judgement judge_axioms(Arena *arena, const Prover *prover) {
  Terms *terms = terms_new(arena);
  Encoder *encoder = encoder_new(terms, prover->program, NULL);
  GPtrArray *axioms = arena_list(arena);
  FOR_EACH(const Lemma, lemma, prover->program->lemmas) {
    Premise premise = {lemma->name, lemma->is_axiom ? encoder_try_lemma(encoder, lemma) : NULL,
                       lemma};
    if (premise.formula)
      list_add(axioms, arena_copy(arena, &premise, sizeof premise));
  }
  Judgement judgement = judgement_new(arena);
  vacuity_check_axioms(&judgement,
                       &(Problem){terms, prover->settings, encoder_facts(encoder), axioms});
  return judgement;
}

bool lemma_is_judged(const Settings *settings, const Lemma *lemma) {
  return !lemma->is_library &&
         (lemma->unsupported.what || (!lemma->is_axiom && !settings->assume_lemmas));
}

GPtrArray *grounds_of_program(Arena *arena, const Prover *prover) {
  GPtrArray *grounds = arena_list(arena);
  FOR_EACH(const Assumption, assumption, prover->program->assumptions) {
    if (!assumption->function)
      grounds_assume(arena, grounds, assumption->range, assumption->text);
  }
  FOR_EACH(const Lemma, lemma, prover->program->lemmas) {
    if (!lemma->is_library && !lemma_is_judged(prover->settings, lemma))
      grounds_add(
          arena, grounds,
          (Ground){GROUND_ASSUMPTION,
                   arena_printf(arena, "%s %s", lemma->is_axiom ? "axiom" : "lemma", lemma->name),
                   .range = lemma->range});
  }
  return grounds;
}
