// GCC folds `*(s->a + 1)`, `*&s->a[1]` and their kin to `s->a[1]`, and then goes by the type of
// `*s`.
#pragma once

#include "front/c/lower/lowering.h"

typedef struct {
  const Expr *place; // a part of a struct or union; NULL if there is none
  const Expr *index; // into it; NULL for the whole
} Spelled;

// What `pointer[index]` is another spelling of. A NULL index is zero.
Spelled spelled_member(Lowering *lowering, const Expr *pointer, const Expr *index);
// For a scalar whose pointer is chosen by a condition, and may be such a spelling: that
// condition, with the place that each outcome gives in `arms`. Else NULL.
const Expr *spelled_choice(Lowering *lowering, const Expr *place, const Expr *arms[2]);
// A copy with another first operand.
const Expr *expr_with_first(Lowering *lowering, const Expr *expr, const Expr *first);
