// Reads a source file from the disk, an editor's buffer or standard input.
#pragma once

#include "base/diagnostics.h"

enum { INPUT_SIZE_LIMIT = 16 << 20 };

// NULL, with an error, if it is unreadable, too large or not text. `overlays` may be NULL.
SourceFile *input_read(Arena *arena, const char *path, GHashTable *overlays,
                       Diagnostics *diagnostics);
// What an editor holds for `path`, or NULL.
GBytes *input_overlay(GHashTable *overlays, const char *path);
// Absolute, and with no symbolic link in the part that exists.
const char *input_real_path(Arena *arena, const char *path);
// `path` as a program that runs in `directory` finds it. Only its last part may be a link.
const char *input_path_from(Arena *arena, const char *directory, const char *path);
