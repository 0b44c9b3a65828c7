// Comparisons of integers, to and from linear form.
#pragma once

#include "infer/affine.h"

// Its left side minus its right.
Affine comparison_gap(Arena *arena, const Expr *comparison);
// `gap` compared with 0, in lowest terms, with the constant and what is negative on the right.
const Expr *comparison_of_gap(Affine gap, ExprKind kind);
