// Establishes which cells a function needs set and which it leaves set, for its interface. The
// clauses are guessed. Only those are kept that a proof of the body confirms, in which any cell
// that the function receives may be unset.
#pragma once

#include "prove/proof.h"

// Proved the first time that it is asked for. `data` is a Prover. A callee with no contract
// may get the worst case instead, where trials would be dear or of no use.
const Initialization *initialization_of(const Function *function, Given given, void *data);
