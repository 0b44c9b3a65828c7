// Writing a file whole or not at all.
#pragma once

#include "base/arena.h"

// Follows symbolic links. A file that exists keeps its owner, permissions and hard links. Returns
// NULL, or what failed.
const char *file_replace(Arena *arena, const char *path, const char *text, size_t length);
