// Building and tidying guesses. A guess need not mean what the code does, since it is proved as it
// stands, so wrap-around is ignored here. Every builder passes a NULL operand on as its result.
//
// In a guess, a scalar variable under \at still means its present value, unless it is the whole
// operand: \at(a[i], Pre) is the old cell at today's i. So variables can be replaced anywhere.
#pragma once

#include "core/program.h"
#include "infer/affine.h"

// Drops casts between integers, collects sums, folds constants, moves negations inwards and turns
// *(p + i) into p[i].
const Expr *form_tidy(Arena *arena, const Expr *expr);
// `expr` with other operands.
Expr *form_rebuild(Arena *arena, const Expr *expr, const Expr *const *operands);
Expr *form_with_operand(Arena *arena, const Expr *expr, unsigned index, const Expr *operand);
// Each `from` in `expr` becomes `to`, but not in \at(from, L). The result is tidy.
const Expr *form_replace(Arena *arena, const Expr *expr, const Expr *from, const Expr *to);

const Expr *form_not(Arena *arena, const Expr *predicate);
const Expr *form_test(Arena *arena, ExprKind kind, const Expr *left, const Expr *right);
const Expr *form_all(Arena *arena, const GPtrArray *conjuncts);
const Expr *form_shift(Arena *arena, const Expr *expr, long amount);
const Expr *form_product(Arena *arena, const Expr *left, const Expr *right);
const Expr *form_index(Arena *arena, const Expr *array, const Expr *index);
// low <= value < high
const Expr *form_within(Arena *arena, const Expr *low, const Expr *value, const Expr *high);
// `body` for all, or for some, values of the bound variable `index` with low <= index < high.
const Expr *form_over(Arena *arena, ExprKind quantifier, const Expr *index, const Expr *low,
                      const Expr *high, const Expr *body);
const Expr *form_bound_integer(Arena *arena, const char *name);

bool form_is_comparison(const Expr *expr);
bool form_is_scalar(const Expr *expr); // an integer or a pointer
bool form_is_lvalue(const Expr *expr);
bool form_has(const Expr *expr, const Expr *part);
// Whether it has a quantifier or applies a logic function.
bool form_is_deep(const Expr *expr);
// Whether it rests on a logic function that only axioms or inductive cases describe.
bool form_is_opaque(const Expr *expr);
// Whether it rests on a logic function that calls itself.
bool form_is_recursive(const Expr *expr);
// Whether it multiplies two things of which neither is a number.
bool form_has_product(const Expr *expr);
unsigned form_size(const Expr *expr);
// What an lvalue indexes or dereferences first: a in a[i].x[j]. A variable is its own root.
const Expr *form_root(const Expr *lvalue);

// Adds `expr` unless it is NULL or an equal one is there. Returns whether it did.
bool forms_add(GPtrArray *list, const Expr *expr);
bool forms_have(const GPtrArray *list, const Expr *expr);
// Adds the operands of nested `kind`s: the conjuncts, for EXPR_AND.
void forms_flatten(const Expr *expr, ExprKind kind, GPtrArray *list);
// Adds each distinct part of `expr` that `wanted` accepts.
void forms_collect(const Expr *expr, bool (*wanted)(const Expr *), GPtrArray *list);
