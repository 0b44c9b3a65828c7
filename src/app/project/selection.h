// --function and --exclude.
#pragma once

#include "base/diagnostics.h"
#include "core/program.h"

// Names or globs, NULL-terminated. Either may be NULL.
typedef struct {
  char **only, **excluded;
} Selection;

bool selection_takes(Selection selection, const char *name);
// The functions and lemmas that it takes, for Settings; NULL if it is all of them.
char **selection_names(Selection selection, const Program *program);
// Adds an error for each --function that is in none of `programs`, and warns if nothing is left.
void selection_check(Selection selection, const GPtrArray *programs, Diagnostics *diagnostics);
// Under --auto, a static helper is judged at its calls. So its name stands for those of the public
// functions that reach it.
Selection selection_through_callers(Selection selection, const Program *program);
