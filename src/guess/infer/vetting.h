// A precondition must not prove a function by keeping its inputs from part of it.
#pragma once

#include "infer/needs.h"
#include "prove/proof.h"

// Narrows each Need that would make a branch of the function dead, or else takes its predicate
// away. It asks the solver, in the pool.
void needs_vet(const Prover *prover, const Function *function, const GPtrArray *needs);
