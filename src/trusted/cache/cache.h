// Results of proof attempts, kept on disk under a digest of everything that they depend on.
#pragma once

#include "logic/term.h"

#include <jansson.h>

// A digest of terms by their structure: names, places and the order of making play no part. It
// starts from the versions of this program and of the solver.
typedef struct CacheKey CacheKey;

CacheKey *cache_key_new(const char *question);
void cache_key_add_number(CacheKey *key, double number);
void cache_key_add_bytes(CacheKey *key, const void *data, size_t size);
void cache_key_add_text(CacheKey *key, const char *text);
// Takes in the bounds, definitions, cases and axioms of its symbols too.
void cache_key_add_term(CacheKey *key, Term term);
// Frees the key, and returns its text in `arena`.
const char *cache_key_finish(CacheKey *key, Arena *arena);

// A new reference, or NULL.
json_t *cache_load(const char *directory, const char *key);
// Does nothing if the entry cannot be written.
void cache_store(const char *directory, const char *key, const json_t *value);
