// For a long function, where each question to the solver is dear: the prover gets all that the
// abstract interpreter proposes at once, and what it cannot prove is dropped.
#pragma once

#include "infer/hunt.h"

// Whether the proof goes through the loop's contract, rather than unroll it to its end.
bool proof_cuts_loop(const Proof *proof, const Stmt *loop);
// `attempted` is the proof with no additions.
bool trial_suits(const Proof *attempted);
// A proof of the hunt's function in which every added invariant holds; NULL if none is left. Its
// additions are `hunt->given` with those invariants.
Proof *trial_run(const Hunt *hunt, const Proof *attempted);
