#include "prove/guessed.h"

#include "encode/effects.h"

typedef struct {
  Premise premise;
  Claim claim; // its own proof
} Guess;

static Guess *prove_guess(const Problem *problem, Encoder *encoder, const Lemma *lemma) {
  Guess *guess = ARENA_NEW(terms_arena(problem->terms), Guess);
  Term formula = encoder_try_lemma(encoder, lemma);
  *guess =
      (Guess){{lemma->name, formula, lemma},
              {.guard = term_bool(problem->terms, true), .formula = formula, .is_lemma = true}};
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  list_add(claims, &guess->claim);
  if (formula)
    tactic_prove(problem, claims, EFFORT_QUICK);
  return guess->claim.status == CLAIM_PROVED ? guess : NULL;
}

// Puts the premises of their own proofs in the place of the guesses among those that a claim used.
static GPtrArray *resolve_guesses(Arena *arena, const GPtrArray *used, const GPtrArray *guesses,
                                  GPtrArray *needed) {
  GPtrArray *written = arena_list(arena);
  FOR_EACH(const Premise, premise, used) {
    unsigned place = 0;
    if (!g_ptr_array_find((GPtrArray *)guesses, premise, &place)) {
      list_add(written, premise);
      continue;
    }
    const Guess *guess = guesses->pdata[place];
    g_ptr_array_extend(written, resolve_guesses(arena, guess->claim.used, guesses, needed), NULL,
                       NULL);
    if (!g_ptr_array_find(needed, premise->origin, NULL))
      list_add(needed, premise->origin);
  }
  return written;
}

static GPtrArray *open_claims(Arena *arena, const Proof *proof) {
  GPtrArray *open = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, proof->goals)
    FOR_EACH(Claim, claim,
             !goal->is_explained && proof_goal_status(goal) == CLAIM_OPEN ? goal->claims : NULL)
      if (claim->status == CLAIM_OPEN)
        list_add(open, claim);
  return open;
}

GPtrArray *proof_try_lemmas(Proof *proof, const GPtrArray *guesses) {
  Arena *arena = terms_arena(proof->problem.terms);
  GPtrArray *premises = arena_list(arena), *proved = arena_list(arena), *needed = arena_list(arena);
  GPtrArray *open = open_claims(arena, proof), *retried = arena_list(arena);
  g_ptr_array_extend(premises, (GPtrArray *)proof->problem.premises, NULL, NULL);
  Problem problem = proof->problem;
  problem.premises = premises;
  FOR_EACH(const Lemma, lemma, open->len > 0 ? guesses : NULL) {
    Guess *guess = prove_guess(&problem, proof->conditions->encoder, lemma);
    if (guess) {
      list_add(proved, guess);
      list_add(premises, &guess->premise);
    }
  }
  FOR_EACH(const Claim, claim, proved->len > 0 ? open : NULL) {
    Claim again = {claim->fact_count, claim->guard, claim->formula, .is_hurried = true,
                   .tried = claim->tried};
    list_add(retried, arena_copy(arena, &again, sizeof again));
  }
  if (retried->len > 0)
    tactic_prove(&problem, retried, EFFORT_FULL);
  for (unsigned i = 0; i < retried->len; i++) {
    Claim *claim = retried->pdata[i];
    claim->used = resolve_guesses(arena, claim->used, proved, needed);
    if (claim->status == CLAIM_PROVED)
      *(Claim *)open->pdata[i] = *claim;
  }
  return needed;
}
