// Proofs by a search of every path. Only the bounds are guessed here: the proof owes that they cut
// nothing short.
#pragma once

#include "prove/proof.h"

// A complete proof, or NULL.
Proof *exhaustion_prove(Arena *arena, const Prover *prover, const Function *function);
// Proof: the same for each of the recursion's entries (analysis/callers.h), or NULL.
GPtrArray *exhaustion_prove_entries(Arena *arena, const Prover *prover, const Function *function);
