// Which sources include a header, as far as their #include lines tell without a preprocessor.
#pragma once

#include "front/c/build/command.h"

// `header` is a real path. `known` starts as an empty map of strings, and saves reading files
// again.
bool source_includes(Arena *arena, GHashTable *known, const CompileCommand *command,
                     const char *source, const char *header);
