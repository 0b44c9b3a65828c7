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
} Inference;

// Covers the loops of the function and of the callees that are inlined in it. `attempted` is its
// proof with no additions, or NULL: the goals that are proved there need no help.
Inference *infer_function(Arena *arena, const Prover *prover, const Function *function,
                          const Proof *attempted);

// For a weak goal, looks briefly for the clauses of the blamed loops and calls (Stmt) that complete
// its proof, and checks them. Returns the goal's "suggestion" and "fix" members, or NULL.
json_t *infer_suggestion(const Prover *prover, const Function *function, const Goal *goal,
                         const GPtrArray *blamed);

// For a function with no written precondition, looks for the one under which the open goals of
// `attempted` hold, and checks it. Returns "suggestion" and "fix" as above, and "goals": the index
// in `attempted->goals` of each goal that it mends. NULL if it mends none.
json_t *infer_precondition(const Prover *prover, const Proof *attempted);
