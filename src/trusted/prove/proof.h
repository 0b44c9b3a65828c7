// Proving one function: its conditions, the lemmas it may use, and the status of each goal.
#pragma once

#include "prove/conditions.h"
#include "prove/guessers.h"
#include "tactic/tactic.h"

// What all proofs of a run share.
typedef struct {
  const Program *program;
  const Settings *settings;
  const Guessers *guessers;
  GHashTable *refuted_lemmas; // a set of Lemma that no proof may use; may be NULL
  bool wants_all_invariants;  // of a function with no postcondition, inference gives all it can
  bool is_settled; // the function at hand has a bug or plainly needs a contract, so it gets little
  bool is_doubted; // it has no contract and the solver is slow on it, so failures end the work soon
  bool expects_proof; // of the function at hand, so even its vast callees are put on trial
} Prover;

typedef struct {
  Goal goal;
  GPtrArray *claims;      // Claim, one for each obligation
  GPtrArray *obligations; // Obligation
  bool is_explained;      // known to fail, so no more effort is spent on it
} ProofGoal;

typedef struct {
  const Function *function;
  const Additions *additions; // may be NULL
  LoopHints *hints;           // with those dropped that failed
  const Conditions *conditions;
  Problem problem;
  GPtrArray *goals;       // ProofGoal, in the order they arise
  bool is_exhaustive;     // as in ConditionOptions
  GPtrArray *hint_claims; // Claim: those of the hints that it rests on, all proved
} Proof;

// Premise: the axioms and lemmas that come before `last`, or all if it is NULL, as far as they bear
// on the definitions that the encoder has met so far. `user` is NULL in the proof of a lemma.
GPtrArray *prover_premises(const Prover *prover, Encoder *encoder, const Function *user,
                           const Lemma *last);

// Tries no goal yet. `additions` may be NULL.
Proof *proof_new(Arena *arena, const Prover *prover, const Function *function,
                 const Additions *additions);
// The same with other options, whose settings and hints it fills in. A trial uses no lemma of the
// user's, so it rests on nothing that the function's own proof does not.
Proof *proof_with_options(Arena *arena, const Prover *prover, const Function *function,
                          ConditionOptions options);
// A proof with no invariant or contract but those written: the rest runs for real, within bounds.
typedef struct {
  unsigned turns, depth, steps;
} SearchBounds;
Proof *proof_by_search(Arena *arena, const Prover *prover, const Function *function,
                       SearchBounds bounds);
// Has every goal, but claims that must not be attempted.
Proof *proof_without_hints(Arena *arena, const Prover *prover, const Function *function);
// Only to list the goals cheaply, but for those about what callees read. None may be attempted.
Proof *proof_outline(Arena *arena, const Prover *prover, const Function *function);
// Whether later attempts leave out the longest tries.
void proof_set_hurried(const Proof *proof, bool is_hurried);
// Works on the goals that are still open.
void proof_attempt(Proof *proof, Effort effort);
// The same with EFFORT_LEAST, until many claims have failed.
void proof_glance(const Proof *proof);
// The same with EFFORT_QUICK, until a few more goals have failed. Returns whether it tried them
// all.
bool proof_attempt_while_hopeful(Proof *proof);
// The same, until one goal has failed.
void proof_attempt_while_flawless(Proof *proof);
// The same with the shorter tries, and only until a claim fails. Returns whether the proof is
// complete.
bool proof_attempt_if_easy(Proof *proof);
// The longest tries, for one goal after another. It stops once so many have stayed open.
void proof_attempt_each_until(Proof *proof, unsigned failures);
ClaimStatus proof_goal_status(const ProofGoal *goal);
bool proof_is_complete(const Proof *proof);
