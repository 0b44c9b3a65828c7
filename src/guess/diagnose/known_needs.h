// The needs of the function at hand. Those of a long one are dear, and several steps ask for them.
#pragma once

#include "infer/needs.h"
#include "prove/proof.h"

// Need. They last until those of another function are asked for. Once someone has asked
// for them vetted, they are so for all.
const GPtrArray *known_needs(const Prover *prover, const Function *function, bool vets);
