// Which scalar types a function keeps in memory, and which of them it views as one another.
#pragma once

#include "encode/leaves.h"

typedef struct {
  GPtrArray *leaves;   // Leaf: one for each key that it or a callee uses, with the usual sign
  GHashTable *punned;  // the keys that must be modelled as bytes
  GHashTable *escaped; // Variable: those whose address the code lets a pointer hold
} Views;

// With `runs_callees` it covers the bodies of callees that have contracts, too. For a NULL
// `function` it covers the program's lemmas.
Views views_of(Arena *arena, const Program *program, const Function *function, bool runs_callees);
