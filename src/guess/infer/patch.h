// Edits to one file: its new text, the unified diff that leads there, and a safe way to save it.
#pragma once

#include "base/source.h"

#include <stdio.h>

typedef struct Patch Patch;

Patch *patch_new(Arena *arena, const SourceFile *file);
const SourceFile *patch_file(const Patch *patch);
// Replaces bytes of the text as it is by now, so make a batch of edits from the last to the first.
void patch_replace(Patch *patch, size_t start, size_t end, const char *text);
GBytes *patch_text(const Patch *patch);

// For `git apply` or `patch -p1`, run in the current directory.
void patch_print(const Patch *patch, FILE *stream);
// NULL if the file on disk is the one that was read and may be written; else what is wrong.
const char *patch_obstacle(const Patch *patch);
// Write the new text, or the old one back. NULL, or what failed.
const char *patch_save(const Patch *patch);
const char *patch_undo(const Patch *patch);
