// The parts of a program that one verification can see, and a key for them.
#pragma once

#include "cache/cache.h"
#include "cache/digest.h"
#include "prove/proof.h"

typedef struct Sights Sights;

typedef struct {
  GPtrArray *functions; // Function: those that it sees the contracts of
  GPtrArray *passages;  // Passage: of all that it sees
} Sight;

Sights *sights_new(Arena *arena, const Prover *prover);
// For a function whose contract has changed since.
void sights_note_change(Sights *sights, const Function *function);
// Of a function, a lemma or, with neither, the axioms as a whole. Adds it to `key`, with the
// settings. `entered` is NULL, or the set of the names of the only callees whose bodies count.
Sight sight_of(Sights *sights, const Function *function, const Lemma *lemma, GHashTable *entered,
               CacheKey *key);
