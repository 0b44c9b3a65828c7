// The user's files in every way that they are built, and one report on them all.
#pragma once

#include "front/front.h"
#include "pipeline/verify.h"
#include "project/selection.h"

typedef struct {
  Arena *arena;
  const GPtrArray *variants; // Variant
  GPtrArray *programs;       // the Program of each
  char **ignored_flags;
} Project;

// NULL after adding an error.
const Project *project_load(Arena *arena, const FrontOptions *front, Diagnostics *diagnostics);
// As verify_builds, but the arena owns the one report, and `selection` says what to prove.
json_t *project_verify(const Project *project, Selection selection, const Settings *settings,
                       const Progress *progress);
