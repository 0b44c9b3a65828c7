// The source files that a report quotes, by the path that the report gives them.
#pragma once

#include "base/source.h"

typedef struct Sources Sources;

Sources *sources_new(Arena *arena);
// `file` may be NULL.
void sources_add(Sources *sources, const SourceFile *file);
// Every SourceFile that was added or read, in no order.
GPtrArray *sources_list(Sources *sources);
// A file that was not added is read from disk. NULL if that fails.
const SourceFile *sources_find(Sources *sources, const char *path);
