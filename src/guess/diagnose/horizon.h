// Where a walk over a function may stop, as no goal that it looks for lies further on.
#pragma once

#include "core/program.h"

typedef struct {
  GHashTable *beyond;    // a set of the function's own Stmt
  const Stmt *last_call; // only what it requires is looked for; may be NULL
} Horizon;

// `goals` (Goal) may be NULL, for all.
Horizon horizon_of(Arena *arena, const Function *function, const GPtrArray *goals);
