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
bool type_holds_packed(const Program *program, const Type *type);
// These add to `leaves` what has a key that is not there yet.
void leaves_add(Arena *arena, GPtrArray *leaves, Leaf leaf);
void leaves_add_all(const Program *program, GPtrArray *leaves, const Type *type);

// A set of heaps, one bit each. Rare heaps share a bit.
typedef uint64_t Heaps;

Heaps leaf_heap(Leaf leaf);
// Its heap, which counts as several if two such cells can overlap in part.
Heaps leaf_heaps(Leaf leaf);
Heaps type_heaps(const Program *program, const Type *type);
bool heaps_are_several(Heaps heaps);
bool heaps_hold_pointers(Heaps heaps);
bool type_holds_pointer(const Program *program, const Type *type);
const Type *type_without_arrays(const Type *type);
// Void or incomplete: a pointer to it says nothing of what it points to.
bool type_is_blind(const Type *type);
