// Simplification in context: a part becomes true or false where the parts around it decide it.
#include "derive/abstraction.h"
#include "derive/simplify.h"
#include "solver/solver.h"

enum { LARGEST_FORMULA = 600, ROUNDS = 3 };
static const double SECONDS_A_CHECK = 0.02;

typedef struct {
  Arena *arena;
  Abstraction *abstraction;
  Solver *solver;
} Context;

static const Expr *reduce(Context *context, const Expr *expr);

static bool is_impossible(Context *context, Term term) {
  return solver_check(context->solver, SECONDS_A_CHECK, 1, &term) == ANSWER_UNSAT;
}

// `part` where `given` has the truth value `value`.
static const Expr *reduce_given(Context *context, const Expr *part, const Expr *given, bool value) {
  Term term = abstraction_term(context->abstraction, given);
  solver_push(context->solver);
  solver_assert(context->solver, value ? term : term_not(term));
  part = reduce(context, part);
  solver_pop(context->solver);
  return part;
}

static const Expr *reduce_nest(Context *context, const Expr *expr) {
  bool is_and = expr->kind == EXPR_AND;
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  formula_flatten(expr, expr->kind, parts);
  for (unsigned i = 0; i < parts->len; i++) {
    const Expr *part = parts->pdata[i];
    parts->pdata[i] = expr_boolean(context->arena, is_and);
    const Expr *others = formula_join_all(context->arena, expr->kind, parts);
    part = reduce_given(context, part, others, is_and);
    if (formula_is(part, !is_and))
      return part;
    parts->pdata[i] = (void *)part;
  }
  return formula_join_all(context->arena, expr->kind, parts);
}

static const Expr *reduce_operands(Context *context, const Expr *expr) {
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    return reduce_nest(context, expr);
  Expr *copy = formula_copy(context->arena, expr);
  const Expr **operands = copy->operands;
  if (expr->kind == EXPR_IMPLIES) {
    operands[1] = reduce_given(context, operands[1], operands[0], true);
    operands[0] = reduce_given(context, operands[0], operands[1], false);
    return copy;
  }
  // The context may speak of another copy of the same binder, so this one gets new variables.
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS) {
    const Expr *renewed = formula_bind(context->arena, expr->kind, expr->binders, operands[0]);
    if (renewed == operands[0])
      return renewed;
    copy = formula_copy(context->arena, renewed);
  } else if (expr_has_binders(expr) || expr->kind == EXPR_AT) {
    return expr;
  }
  for (unsigned i = 0; i < copy->count; i++)
    copy->operands[i] = reduce(context, copy->operands[i]);
  return copy;
}

static const Expr *reduce(Context *context, const Expr *expr) {
  if (!expr || expr->kind == EXPR_BOOLEAN)
    return expr;
  if (expr->type->kind == TYPE_BOOLEAN) {
    Term term = abstraction_term(context->abstraction, expr);
    if (is_impossible(context, term_not(term)))
      return expr_boolean(context->arena, true);
    if (is_impossible(context, term))
      return expr_boolean(context->arena, false);
  }
  return expr->count ? reduce_operands(context, expr) : expr;
}

const Expr *simplify_fully(Terms *terms, const Expr *formula) {
  Arena *arena = terms_arena(terms);
  formula = simplify_by_rules(arena, formula);
  unsigned size = formula_size(formula, LARGEST_FORMULA);
  if (size == 1 || size > LARGEST_FORMULA)
    return formula;
  Context context = {arena, abstraction_new(terms), solver_new(terms, SOLVER_PROVE)};
  for (unsigned round = 0, before = UINT_MAX; round < ROUNDS && size < before; round++) {
    before = size;
    formula = simplify_by_rules(arena, reduce(&context, formula));
    size = formula_size(formula, LARGEST_FORMULA);
  }
  solver_free(context.solver);
  return formula;
}
