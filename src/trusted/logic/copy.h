// Copies terms, with their symbols, into another table. The copies' ids, and so the order of
// their parts, depend on nothing but what was copied.
#pragma once

#include "logic/term.h"

typedef struct {
  Terms *target;
  GHashTable *copies; // Term or Symbol to its copy
} Copier;

// Makes a new table in `arena`.
Copier copier_new(Arena *arena);
Term term_copy(Copier *copier, Term term);
const Symbol *symbol_copy(Copier *copier, const Symbol *symbol);
