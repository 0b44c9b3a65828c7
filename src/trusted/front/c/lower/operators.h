#pragma once

#include "front/c/lower/lowering.h"

const Expr *c_as_condition(Lowering *lowering, const Expr *value);
const Expr *c_as_number(Lowering *lowering, const Expr *condition);
const Expr *c_convert(Lowering *lowering, const Expr *value, const Type *type, Range range);
// Without any check.
const Expr *cast_pointer(Lowering *lowering, const Expr *pointer, const Type *type);
void check_alignment(Lowering *lowering, const Expr *pointer, const Type *pointee, Range range);
const char *declared_alignment_text(Arena *arena, const Type *type);
// C's operator at `type`, with its checks; `right` is NULL for a unary one.
const Expr *c_operate(Lowering *lowering, ExprKind kind, const Type *type, const Expr *left,
                      const Expr *right, Range range);
const Expr *c_relate(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right,
                     Range range);
