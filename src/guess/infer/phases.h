// Linear equalities that hold in one phase of a loop, such as `i > 50 ==> j == i - 50`. Each phase
// starts as the empty set, and grows to the affine hull of the states that the solver can reach in
// it. So a phase is found even if it starts too late for any sample.
#pragma once

#include "infer/hunt.h"

// `known` holds Candidate: what may be assumed meanwhile. `guesses_of` maps each Shape to its
// Guesses, which get the equalities. It runs a pool job.
void phases_guess(const Hunt *hunt, const GPtrArray *known, GHashTable *guesses_of);
