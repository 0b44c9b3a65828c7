#pragma once

#include "base/ieee.h"
#include "front/c/lower/lowering.h"

Expr *c_make(Lowering *lowering, ExprKind kind, const Type *type, Range range, const Expr *first,
             const Expr *second);
const Expr *c_integer_at(Lowering *lowering, mpz_srcptr value, Range range);
const Expr *c_small_at(Lowering *lowering, long value, Range range);
const Expr *c_float_at(Lowering *lowering, Real value, const Type *type, Range range);
const Expr *c_zero_of(Lowering *lowering, const Type *type, Range range);
bool c_is_constant(const Expr *expr, long value);
// These fold what is known from constants and types.
const Expr *c_compare(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right);
const Expr *c_both(Lowering *lowering, const Expr *left, const Expr *right);
const Expr *c_either(Lowering *lowering, const Expr *left, const Expr *right);
const Expr *c_negation(Lowering *lowering, const Expr *condition);
const Expr *c_choice(Lowering *lowering, const Expr *condition, const Expr *then,
                     const Expr *otherwise, Range range);
// Mathematical; `right` is NULL for a unary operator.
const Expr *c_exact(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right,
                    Range range);
const Expr *c_fits(Lowering *lowering, const Expr *value, const Type *type);
// Records that a check has kept `value` within `type`.
void note_fits(Lowering *lowering, const Expr *value, const Type *type);
const Expr *c_wrap(Lowering *lowering, const Expr *value, const Type *type, Range range);
// Puts a very large expression in a temporary, so that checks on it stay small.
const Expr *keep_small(Lowering *lowering, const Expr *value, const Type *type);
