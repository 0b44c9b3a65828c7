// Tells a unit's background (tree.h) from its foreground, in libclang's own tree.
#pragma once

#include "base/arena.h"

#include <clang-c/Index.h>

typedef struct {
  CXCursor cursor;
  unsigned position;
} Listed;

typedef struct {
  Arena *arena;
  GPtrArray *all, *foreground, *rest; // Listed
  GHashTable *by_name;                // to a list of Listed; made on demand
  GPtrArray *names;                   // likewise
  bool may_get_contract;              // the next declaration
} Background;

Background *background_new(Arena *arena, CXTranslationUnit unit);
// Listed. May be NULL.
const GPtrArray *background_find(Background *background, const char *name);
const GPtrArray *background_names(Background *background);

// The rest of the file from the token on. NULL if the preprocessor made it.
const char *text_spelled_at(CXTranslationUnit unit, CXSourceLocation location);
