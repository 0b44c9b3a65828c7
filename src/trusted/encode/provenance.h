// What a pointer remembers of where it came from, beyond its block and offset. It is kept beside
// the values, and is lost when a contract or a loop gives a pointer a new value. An annotation that
// compares the new value with another pointer brings it back.
#pragma once

#include "encode/internal.h"

typedef struct {
  Term block;     // the same as the pointer's, but plain to see even after a loop; may be NULL
  Term low, high; // the bytes of the inner array that it comes from; NULL if there is none
  // What it pointed to before its first conversion, and at which byte. NULL if there was none.
  const Type *first_type;
  Term first_offset;
  Term first_where; // the condition of that; NULL if it is that the block is a received one
} Provenance;

Provenance provenance_of(Encoder *encoder, Scope scope, const Expr *pointer);
// `value` is that of `pointer`.
Value value_with_provenance(Encoder *encoder, Scope scope, const Expr *pointer, Value value);
// The pointer is being put into memory `at` an address, or with NULL into an aggregate or a number.
// Other values are ignored.
void provenance_keep(Encoder *encoder, Value pointer, const Address *at);
// The aggregate `value` is being put into memory.
void provenance_assign(Encoder *encoder, Scope scope, Address address, const Expr *value);
// `comparison` is of two pointers, whose values are `sides`, and `holds` is its own.
void provenance_relate(Encoder *encoder, Scope scope, const Expr *comparison, const Value *sides,
                       Term holds);
// The same for the pointers that a claim puts into the struct `built`, which equals `whole`.
void provenance_relate_members(Encoder *encoder, Scope scope, const Expr *whole, const Expr *built,
                               Term holds);
// `chosen` is `then` where `condition` holds, else `otherwise`.
void provenance_choose(Encoder *encoder, Value chosen, Term condition, Value then, Value otherwise);

// For what provenance.c keeps by the value of a pointer.
GHashTable *pointer_table_new(Arena *arena);
