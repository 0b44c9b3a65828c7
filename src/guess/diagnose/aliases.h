// Bugs that come only of two pointer parameters into one object.
#pragma once

#include "diagnose/witness.h"

// The \separated that the witness breaks, if its goal holds once each of the two has an object of
// its own. Else NULL.
const Expr *witness_harmful_overlap(Arena *arena, const Witness *witness);
