// compile_commands.json: which files a project has, and the ways in which they are built.
#pragma once

#include "base/diagnostics.h"
#include "front/c/build/build.h"

typedef struct Database Database;

// NULL after an error.
Database *database_read(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics);
// Its C files, NULL-terminated. NULL after an error.
char **database_files(const Database *database);

// A file may be built in several ways, and a configuration takes one way for each of `paths`.
typedef struct {
  GHashTable *builds; // real path to Build; a file that the database lacks has none
  const char *label;  // the flags that tell it from the others; "" if it is the only one
} Configuration;

// Enough of them that each way is in one. NULL after an error.
GPtrArray *database_configurations(const Database *database, char **paths);
