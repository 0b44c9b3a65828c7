// The attributes and pragmas that clang has ignored, and that may mean something to another
// compiler. They leave no trace in its tree, but a warning.
#pragma once

#include "front/c/read/reader.h"

// Flags that have clang give those warnings.
#define IGNORED_FLAGS "-Wsystem-headers", "-Wunknown-pragmas", "-Wattributes", "-Wignored-pragmas"

typedef struct {
  Unsupported unsupported;
  ClangFile file;
  unsigned offset;
  unsigned start, end; // of the text round it that holds no semicolon; of a pragma, `offset`
  bool lasts;          // it bears on all the code that follows
} Ignored;

GPtrArray *find_ignored(Reader *reader, Arena *arena, Tree *tree);
