// What a parse depends on outside its request: each path that clang tried, whether or not it found
// something there, and each variable of the environment that it read. Libclang tells none of this,
// so the functions of the C library that it uses for them are defined here, and take notes.
#pragma once

#include "base/arena.h"
#include "base/hash.h"

// Notes this thread's probes in `probes` until it is called with NULL.
void probes_watch(GString *probes);

// What probes find now. Each thing is looked at once.
typedef struct Surroundings Surroundings;

Surroundings *surroundings_new(Arena *arena);
// Adds to `hasher` what the probes find, and to `texts` (if any) the GBytes of each file that
// they read. False if that may not be all that a parse depends on.
bool surroundings_digest(Surroundings *surroundings, const GString *probes, Hasher *hasher,
                         GPtrArray *texts);
