// The command of a compilation database's entry, as the compiler gets it.
#pragma once

#include "base/arena.h"

#include <jansson.h>

typedef struct {
  const char *directory; // where it runs
  const char *compiler;  // without wrappers such as ccache
  GPtrArray *words;      // its arguments, with response files read
} CompileCommand;

// Returns what is wrong with the entry, or NULL.
const char *compile_command_read(Arena *arena, const json_t *entry, const char *directory,
                                 CompileCommand *command);
