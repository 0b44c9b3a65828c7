// The optional checks that depend on the whole program.
#pragma once

#include "front/c/finish/origins.h"
#include "front/c/lower/lowering.h"

// A function whose statements are being copied to `lowering.out`, with checks among them.
typedef struct {
  Lowering lowering;
  Origins *origins;
  GPtrArray *blocks;           // Stmt: those round the statement
  bool is_writing;             // the latest check of an access was of a write
  bool is_typing;              // the statement before was the check of that write's type
  GPtrArray *overlaid_globals; // Variable: they hold a _Bool, and may be written as another type
  GHashTable *examined;        // Function to what examined.c has found in it
} Placing;

// Drops the checks that cannot fail, and adds those at calls and returns. It needs the analysis.
void place_optional_checks(Loader *loader);
