// Which scalar types a function keeps in memory, and which of them it views as one another.
#pragma once

#include "core/program.h"

// A scalar that lies inside some object.
typedef struct {
  const Type *type;
  bool is_bit_field;
} Leaf;

// Leaves with the same key share a heap. Never 0.
unsigned leaf_key(Leaf leaf);
// Leaf: one for each key in `type`.
const GPtrArray *type_leaves(const Program *program, const Type *type);
bool type_holds_union(const Type *type);
// Whether a `from` seen as a `to` has each cell read at the type it was written with.
bool types_share_layout(const Program *program, const Type *from, const Type *to);

typedef struct {
  GPtrArray *leaves;   // Leaf: one for each key that it or a callee uses, with the usual sign
  GHashTable *punned;  // the keys that must be modelled as bytes
  GHashTable *escaped; // Variable: those whose address the code lets a pointer hold
} Views;

// With `runs_callees` it covers the bodies of callees that have contracts, too. For a NULL
// `function` it covers the program's lemmas.
Views views_of(Arena *arena, const Program *program, const Function *function, bool runs_callees);
