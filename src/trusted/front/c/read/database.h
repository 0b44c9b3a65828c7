// compile_commands.json: which files a project has, and the flags that bear on their meaning.
#pragma once

#include "base/diagnostics.h"

// Its C files, NULL-terminated. NULL after an error.
char **database_files(Arena *arena, const char *directory, Diagnostics *diagnostics);
// Real path to its list of flags, whose own paths are absolute. NULL after an error.
GHashTable *database_flags(Arena *arena, const char *directory, Diagnostics *diagnostics);
// Absolute, and without symbolic links if the file exists.
const char *c_real_path(Arena *arena, const char *path);
