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

// Covers the loops of the function and of the callees that are inlined in it.
Inference *infer_function(Arena *arena, const Prover *prover, const Function *function);

// For a weak goal, looks briefly for the clauses of the blamed loops and calls (Stmt) that complete
// its proof, and checks them. Returns the goal's "suggestion" and "fix" members, or NULL.
json_t *infer_suggestion(const Prover *prover, const Function *function, const Goal *goal,
                         const GPtrArray *blamed);
