// The scalars that objects are made of, and which of them share a heap.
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
bool types_share_one_heap(const Program *program, const Type *a, const Type *b);
// Whether a pointer to one can become a pointer to the other with no need for bytes.
bool types_are_convertible(const Program *program, const Type *a, const Type *b);
bool type_holds_packed(const Type *type);
// These add to `leaves` what has a key that is not there yet.
void leaves_add(Arena *arena, GPtrArray *leaves, Leaf leaf);
void leaves_add_all(const Program *program, GPtrArray *leaves, const Type *type);
