// Source files to a core program.
#pragma once

#include "front/common/loaders.h"

// The program as one choice among the database's commands makes it.
typedef struct {
  Program *program;
  const char *label; // the flags that tell it from the others; "" if it is the only one
} Variant;

// A Variant for each way in which the files are built, or NULL after adding an error.
GPtrArray *front_load_variants(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics);
// Pays for libclang's start once, before forking processes that load programs.
void front_warm_up(void);
// Only the first, with a warning if there are more.
Program *front_load(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics);
