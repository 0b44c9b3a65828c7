// The clauses that make all the uses of one pointer valid, in the way that people write them.
#pragma once

#include "infer/uses.h"

typedef struct {
  GPtrArray *predicates; // Expr
  GPtrArray *vague;      // Demand: those that may go further than the predicates say
} Extent;

Extent extent_of(const Demands *all, const GPtrArray *uses);
// NULL if the program has no such predicate, or its own.
const Expr *extent_string(Arena *arena, const Program *program, const Expr *string, bool writes);
const Expr *extent_strlen(Arena *arena, const Program *program, const Expr *string);
// NULL if the two are one pointer.
const Expr *extent_same_block(Arena *arena, const Expr *a, const Expr *b);
// Adds to the program the axioms of the library's definitions in `predicate`, unless it has them.
void extent_publish(const Program *program, const Expr *predicate);
