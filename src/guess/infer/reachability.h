// Invariants with any mix of cases, as state machines need. The loops become Horn clauses, which
// are solved backwards from the open goals.
#pragma once

#include "infer/hunt.h"

// Whether some loop switches on a variable that it sets, where nothing cheaper is likely to do.
bool reachability_is_called_for(const Hunt *hunt);
// `known` holds Candidate: what may be assumed. `guesses_of` maps each Shape to its Guesses, which
// get the invariants. It runs a pool job.
void reachability_guess(const Hunt *hunt, const GPtrArray *known, GHashTable *guesses_of);
