// GCC computes on a bit-field that is wider than int in the field's own width, and clang in that of
// its declared type. Both are paths.
#pragma once

#include "front/c/lower/lowering.h"

// The type in which GCC computes `node`, if that is narrower than clang's. Else NULL.
const Type *narrow_type(Lowering *lowering, const Node *node);
// The operator or comparison `kind` that `node` spells, at `type` or at GCC's. `right` is NULL for
// a unary one.
const Expr *apply_operator(Lowering *lowering, const Node *node, ExprKind kind, const Type *type,
                           const Expr *left, const Expr *right);
