// Sums of multiples of expressions, as values. Pointers may be among the atoms, counted in
// elements.
#pragma once

#include "core/expr.h"

enum { AFFINE_WIDTH = 8 };

typedef struct {
  const Expr *atom;
  long factor; // never 0
} AffinePart;

typedef struct {
  unsigned count;
  long constant;
  bool is_broken; // it outgrew this form, and so does all that is made from it
  AffinePart parts[AFFINE_WIDTH];
} Affine;

// A NULL expression gives a broken sum.
Affine affine_of(const Expr *expr);
Affine affine_constant(long value);
// a + factor * b
Affine affine_add(Affine a, long factor, Affine b);
Affine affine_shift(Affine a, long amount);
Affine affine_scale(Affine a, long factor);
Affine affine_between(const Expr *minuend, const Expr *subtrahend);
bool affine_is_constant(Affine a);
long affine_factor(Affine a, const Expr *atom);
long affine_gcd(long a, long b);

// Each gives NULL if the sum is broken or its pointers do not pair off.
const Expr *affine_expr(Arena *arena, Affine a);
// `a` against 0, with its parts moved to the side where they are positive.
const Expr *affine_test(Arena *arena, Affine a, ExprKind comparison);
