// The optional checks that depend on the whole program.
#pragma once

#include "front/c/finish/origins.h"
#include "front/c/lower/lowering.h"

// A function whose statements are being copied to `lowering.out`, with checks among them.
typedef struct {
  Lowering lowering;
  Origins *origins;
  GPtrArray *blocks; // Stmt: those round the statement
} Placing;

// Drops the checks that cannot fail, and adds those at calls and returns.
void place_optional_checks(Loader *loader);
