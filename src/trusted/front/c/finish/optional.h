// The optional checks that depend on the whole program.
#pragma once

#include "front/c/finish/origins.h"
#include "front/c/lower/lowering.h"

// A function whose statements are being copied to `lowering.out`, with checks among them.
typedef struct {
  Lowering lowering;
  Arena *arena; // for what is needed only until all are placed
  Origins *origins;
  GPtrArray *blocks;           // Stmt: those round the statement
  bool is_writing;             // the latest check of an access was of a write
  bool is_typing;              // the statement before was the check of that write's type
  GPtrArray *overlaid_globals; // Variable: they hold a _Bool, and may be written as another type
  GPtrArray *storage_globals;  // Variable: likewise, and they hold an array of characters
  GHashTable *only_values, *character_reads; // Function to what characters.c has found in it
  GHashTable *examined;                      // Function to what examined.c has found in it
} Placing;

// Drops the checks that cannot fail, and adds those at calls and returns. It needs the analysis.
void place_optional_checks(Loader *loader);
