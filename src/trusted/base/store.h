// Bytes kept on disk under a key. Many runs may share a directory. An entry that is damaged or half
// written is a miss, and the least recently used entries make way for new ones.
#pragma once

#include "base/arena.h"

// A subfolder of the cache, with limits of its own.
typedef enum { STORE_GOALS, STORE_TREES } StoreShelf;

// It belongs in each key, since two states of one version's sources may give different results.
extern const char sources_digest[]; // from cmake/sources_digest.cmake

// A key is a SHA-256 digest in hexadecimal. NULL on a miss.
GBytes *store_load(const char *directory, StoreShelf shelf, const char *key);
// Does nothing if the entry cannot be written.
void store_save(const char *directory, StoreShelf shelf, const char *key, const void *value,
                size_t size);
void store_remove(const char *directory, StoreShelf shelf, const char *key);
// Whether the file has changed since a run last asked for an obstacle. It is only a hint.
bool store_is_older_than(const char *directory, const char *path);
// Why nothing can be stored there, as a sentence for a warning, or NULL.
const char *store_obstacle(Arena *arena, const char *directory);
