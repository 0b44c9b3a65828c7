// An integer expression as a constant plus multiples of atoms, which keep the order they came in.
#pragma once

#include "core/expr.h"

typedef struct {
  mpz_ptr factor; // never 0
  const Expr *atom;
} Summand;

typedef struct {
  Arena *arena;
  mpz_ptr constant;
  GPtrArray *summands;
} Sum;

Sum *sum_of(Arena *arena, const Expr *expr);
// Of a comparison: its left side minus its right.
Sum *sum_of_difference(Arena *arena, const Expr *comparison);
Sum *sum_scaled(const Sum *sum, mpz_srcptr factor);
Sum *sum_negated(const Sum *sum);
// Adds `factor` times `other`.
void sum_add(Sum *sum, mpz_srcptr factor, const Sum *other);
// Takes the summand of `variable` out, and returns its factor; NULL if there is none, or if another
// atom mentions the variable.
mpz_ptr sum_extract(Sum *sum, const Variable *variable);

const Expr *sum_expr(const Sum *sum);
// `sum` compared with 0, in lowest terms, with the constant and what is negative on the right.
const Expr *sum_compare(const Sum *sum, ExprKind kind);
