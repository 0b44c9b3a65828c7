// proviso.ini: long options that the command line, the shards and the editor share.
#pragma once

#include "base/diagnostics.h"

typedef struct {
  const char *path, *folder; // from the current folder; `folder` is NULL if it is that one
  GPtrArray *options;        // "--name" or "--name=value", with paths from the current folder
  GPtrArray *compiler_flags; // with paths from `folder`
} Config;

// The nearest one, in the current folder or above it, as it bears on `command`. Its `path` is NULL
// if there is none. A mistake in it adds an error.
Config config_read(Arena *arena, const char *command, Diagnostics *diagnostics);
