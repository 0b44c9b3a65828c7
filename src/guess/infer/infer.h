// Guesses the annotations that a proof lacks. Nothing here is trusted: the caller proves the
// function with the additions like any other. It runs its searches in the pool.
#pragma once

#include "prove/proof.h"

#include <jansson.h>

typedef struct {
  Additions additions; // inductive invariants and falling measures, even if the proof stays open
  // The function's "inferred" member in docs/json.md. Owned by the arena; NULL if nothing was
  // found.
  json_t *report;
  Proof *proof; // with those additions, if one was made on the way; else NULL
} Inference;

// Other ways to a verdict, which are tried once the cheap guesses have failed.
typedef enum { SHORTCUT_NONE, SHORTCUT_BUG, SHORTCUT_PROOF } ShortcutResult;
typedef struct Shortcut {
  ShortcutResult (*take)(void *data); // may be called again, and then gives the same
  void *data;
} Shortcut;

// Whether some goal is open in so many turns of an unrolled loop that invariants are the cheaper
// way. That holds only under --auto, which has no postcondition to prove.
bool infer_before_unrolling(const Proof *proof);

// Covers the loops of the function and of the callees that are inlined in it. `attempted` is its
// proof with no additions, or NULL: the goals that are proved there need no help.
Inference *infer_function(Arena *arena, const Prover *prover, const Function *function,
                          const Proof *attempted);

// Where the settings or the language ask for inference, replaces `*proof` by one with what is
// inferred, after a quick attempt. NULL if it infers nothing.
const Inference *infer_and_prove(Arena *arena, const Prover *prover, Proof **proof);
// The same, but it ends early if the shortcut leads somewhere.
const Inference *infer_or_take(Arena *arena, const Prover *prover, Proof **proof,
                               const Shortcut *shortcut);

// For a weak goal of `attempted`, looks briefly for the clauses of the blamed loops and calls
// (Stmt) that prove it, and checks them. Returns the goal's "suggestion" and "fix" members if the
// whole function is then proved, else its "partial_fix", or NULL. `all_blamed` holds those of all
// its weak goals, or is NULL if it has a bug.
json_t *infer_suggestion(const Prover *prover, const Proof *attempted, const Goal *goal,
                         const GPtrArray *blamed, const GPtrArray *all_blamed);
