// Expressions in linear form, as values. Pointers may be among the atoms, counted in elements.
#pragma once

#include "base/linear.h"
#include "core/expr.h"

// NULL if it was made of what is no number, and so is all that is made from it.
typedef const Linear *Affine;

// `expr` may be NULL.
Affine affine_of(Arena *arena, const Expr *expr);
// Never NULL: anything but a sum of integers is one atom, also a difference of pointers.
Affine affine_of_integers(Arena *arena, const Expr *expr);
Affine affine_constant(Arena *arena, long value);
// a + factor * b
Affine affine_combine(Affine a, mpz_srcptr factor, Affine b);
Affine affine_add(Affine a, long factor, Affine b);
Affine affine_shift(Affine a, long amount);
Affine affine_multiple(Affine a, mpz_srcptr factor);
Affine affine_scale(Affine a, long factor);
Affine affine_between(Arena *arena, const Expr *minuend, const Expr *subtrahend);
// To be changed in place.
Linear *affine_copy(Affine a);

bool affine_is_constant(Affine a);
// These take NULL for 0. A huge number is cut down, to leave room to negate and shift it.
unsigned affine_count(Affine a);
long affine_offset(Affine a);
long affine_factor(Affine a, const Expr *atom);
const Expr *affine_atom(Affine a, unsigned index);
long affine_factor_at(Affine a, unsigned index);
long affine_gcd(long a, long b);

// Each gives NULL if the sum is NULL or its pointers do not pair off.
const Expr *affine_expr(Affine a);
// `a` against 0, with its parts moved to the side where they are positive.
const Expr *affine_test(Affine a, ExprKind comparison);
// Those parts of `a` whose factors have that sign, with that sign taken off.
Linear *affine_side(Affine a, int sign);
