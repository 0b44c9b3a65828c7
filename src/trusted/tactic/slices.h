// A long function's claims, in groups that each get only the facts that are likely to bear on them.
// Fewer facts prove no more, so what a slice proves holds, but what it refutes is only open.
#pragma once

#include "tactic/tactic.h"

typedef struct {
  Problem problem;
  GPtrArray *claims;    // Claim: copies, which count the slice's facts
  GPtrArray *originals; // Claim
} Slice;

// Slice: of those `claims` that have many facts. The claims are in the order of their fact_count.
GPtrArray *slices_cut(Arena *arena, const Problem *problem, const GPtrArray *claims);
