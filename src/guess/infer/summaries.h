// Contracts for recursive functions that have none: what their callers meet, if those are all
// known, and what their bodies then give. Nothing here is trusted: the run proves each like a
// written one.
#pragma once

#include "prove/proof.h"

// Whether the function's proof, or that of one in its recursion, may get such a contract to use.
bool summaries_concern(const Program *program, const Function *function);
// Changes the program. It runs pool jobs.
void summaries_adopt(const Prover *prover);
