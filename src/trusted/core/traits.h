// What each kind of expression is, for code that treats several kinds alike. Nothing may depend on
// the order of ExprKind.
#pragma once

#include "core/expr.h"

typedef enum {
  TRAIT_CONSTANT = 1 << 0,
  TRAIT_LVALUE = 1 << 1,
  TRAIT_ARITHMETIC = 1 << 2,
  TRAIT_FLOAT_TEST = 1 << 3,
  TRAIT_EQUALITY = 1 << 4,
  TRAIT_ORDER = 1 << 5,
  TRAIT_CONNECTIVE = 1 << 6, // also the conditional
  TRAIT_AGGREGATE = 1 << 7,  // builds a struct, array or map
  TRAIT_FOLD = 1 << 8,
  TRAIT_SET_FORMER = 1 << 9,
  TRAIT_SET_TEST = 1 << 10,
  TRAIT_LIST = 1 << 11,
  TRAIT_POINTERS_TEST = 1 << 12, // of pointers or of sets of them
  TRAIT_BLOCK_QUERY = 1 << 13,   // of single pointers

  TRAIT_OPERATOR = 1 << 14, // one of C's, or like them: a function of its operands' values
  TRAIT_NONLINEAR = 1 << 15,
  TRAIT_BINDS = 1 << 16,        // has `binders`
  TRAIT_READS_BLOCKS = 1 << 17, // depends on which memory is live or set
  TRAIT_OBJECT_RULE = 1 << 18,  // only run-time checks ask it, and no annotation can

  TRAIT_COMPARISON = TRAIT_EQUALITY | TRAIT_ORDER,
} Trait;

// Whether the kind has any of `traits`.
bool kind_is(ExprKind kind, unsigned traits);
bool expr_is(const Expr *expr, unsigned traits);
// Whether any part of `expr`, which may be NULL, has any of `traits`.
bool expr_has_trait(const Expr *expr, unsigned traits);

// The comparison that holds of two integers just when `comparison` does not.
ExprKind kind_opposite(ExprKind comparison);
// The operator that joins the terms of a fold.
ExprKind kind_folded(ExprKind fold);
