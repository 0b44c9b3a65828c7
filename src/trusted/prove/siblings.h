// The clauses that are due at one point are proved in order, each with the help of those before it.
// After one that fails, that says nothing about the rest.
#pragma once

#include "prove/proof.h"

// The set of the ProofGoals that are proved, but perhaps only with the help of an open one.
GHashTable *siblings_in_doubt(Arena *arena, const Proof *proof);
// Proves each such goal again without the clauses from the first failed one on. Returns, for each
// ProofGoal that is then open, that failed ProofGoal.
GHashTable *siblings_reconsider(Arena *arena, Proof *proof);
