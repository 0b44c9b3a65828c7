// A proof takes for granted that a _Bool holds 0 or 1 if it is received, or if a frame names it. So
// code that may have written one as another type shows that it does.
#pragma once

#include "front/c/finish/optional.h"

void bools_check_call(Placing *placing, const Stmt *call);
// A struct that is passed or returned keeps only one bit of each.
void bools_check_copies(Placing *placing, const Stmt *stmt);
// Adds a claim of this kind to `*claims`, which may be NULL, for each that the frames name.
void bools_claim(Placing *placing, const GPtrArray *frames, GoalKind kind, GPtrArray **claims);
