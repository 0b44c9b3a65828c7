// Proving one function: its conditions, the lemmas it may use, and the status of each goal.
#pragma once

#include "prove/conditions.h"
#include "tactic/tactic.h"

// What all proofs of a run share.
typedef struct {
  const Program *program;
  const Settings *settings;
  GHashTable *refuted_lemmas; // a set of Lemma that no proof may use; may be NULL
  bool wants_all_invariants;  // of a function with no postcondition, inference gives all it can
} Prover;

typedef struct {
  Goal goal;
  GPtrArray *claims; // Claim, one for each obligation
  bool is_explained; // known to fail, so no more effort is spent on it
} ProofGoal;

typedef struct {
  const Function *function;
  const Additions *additions; // may be NULL
  LoopHints *hints;           // with those dropped that failed
  const Conditions *conditions;
  Problem problem;
  GPtrArray *goals;       // ProofGoal, in the order they arise
  GPtrArray *hint_claims; // Claim: those of the hints that it rests on, all proved
} Proof;

// Premise: the axioms and lemmas that come before `last`, or all if it is NULL, as far as they bear
// on the definitions that the encoder has met so far. `user` is NULL in the proof of a lemma.
GPtrArray *prover_premises(const Prover *prover, Encoder *encoder, const Function *user,
                           const Lemma *last);

// Tries no goal yet. `additions` may be NULL.
Proof *proof_new(Arena *arena, const Prover *prover, const Function *function,
                 const Additions *additions);
// Works on the goals that are still open.
void proof_attempt(Proof *proof, Effort effort);
ClaimStatus proof_goal_status(const ProofGoal *goal);
bool proof_is_complete(const Proof *proof);
