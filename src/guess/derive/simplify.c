#include "derive/simplify.h"

#include "derive/comparison.h"

enum { SIZE_COMPARED = 1000 };

static const Expr *shorter(const Expr *kept, const Expr *other) {
  return formula_size(other, SIZE_COMPARED) < formula_size(kept, SIZE_COMPARED) ? other : kept;
}

static bool is_weak_order(const Expr *formula) {
  return formula_is_comparison(formula) &&
         (formula->kind == EXPR_LESS_EQUAL || formula->kind == EXPR_GREATER_EQUAL);
}

// Whether they are a <= b and b <= a.
static bool pin_each_other(Arena *arena, const Expr *first, const Expr *second) {
  if (!is_weak_order(first) || !is_weak_order(second))
    return false;
  Affine sum = affine_add(comparison_gap(arena, first), first->kind == second->kind ? 1 : -1,
                          comparison_gap(arena, second));
  return affine_is_constant(sum) && affine_offset(sum) == 0;
}

static const Expr *simplify_nest(Arena *arena, const Expr *expr) {
  enum { PARTS_PAIRED = 40 };
  bool is_and = expr->kind == EXPR_AND;
  g_autoptr(GPtrArray) written = g_ptr_array_new();
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  formula_flatten(expr, expr->kind, written);
  FOR_EACH(const Expr, part, written)
    formula_flatten(simplify_by_rules(arena, part), expr->kind, parts);
  FOR_EACH(const Expr, part, parts) {
    if (formula_is(part, !is_and))
      return part;
    bool is_new = !formula_is(part, is_and);
    for (unsigned i = 0; i < kept->len && is_new; i++) {
      const Expr *earlier = kept->pdata[i];
      is_new = !expr_equal(earlier, part);
      if (is_and && parts->len <= PARTS_PAIRED && pin_each_other(arena, earlier, part)) {
        kept->pdata[i] = expr_test(arena, EXPR_EQUAL, earlier->operands[0], earlier->operands[1]);
        is_new = false;
      }
    }
    if (is_new)
      list_add(kept, part);
  }
  return formula_join_all(arena, expr->kind, kept);
}

static const Expr *simplify_implication(Arena *arena, const Expr *expr) {
  const Expr *premise = expr->operands[0], *conclusion = expr->operands[1];
  if (formula_is(premise, true) || formula_is(conclusion, true))
    return conclusion;
  if (formula_is(premise, false) || expr_equal(premise, conclusion))
    return expr_boolean(arena, true);
  return formula_is(conclusion, false) ? formula_negate(arena, premise) : expr;
}

// The negation of what elimination gave, moved inwards.
static const Expr *negate_inwards(Arena *arena, const Expr *formula) {
  if (formula->kind != EXPR_AND && formula->kind != EXPR_OR)
    return formula_negate(arena, formula);
  if (formula->kind == EXPR_AND)
    return expr_test(arena, EXPR_IMPLIES, formula->operands[0],
                     negate_inwards(arena, formula->operands[1]));
  return expr_test(arena, EXPR_AND, negate_inwards(arena, formula->operands[0]),
                   negate_inwards(arena, formula->operands[1]));
}

static bool mentions_any(const Expr *expr, const GPtrArray *variables) {
  FOR_EACH(const Variable, variable, variables) {
    if (expr_mentions(expr, variable))
      return true;
  }
  return false;
}

// Moves the conjuncts that mention no bound variable in front of the quantifier.
static const Expr *narrow(Arena *arena, ExprKind kind, const GPtrArray *binders, const Expr *body) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  formula_flatten(body, EXPR_AND, parts);
  const Expr *outside = NULL, *inside = NULL;
  FOR_EACH(const Expr, part, parts) {
    const Expr **side = mentions_any(part, binders) ? &inside : &outside;
    *side = formula_join(arena, EXPR_AND, *side, part);
  }
  return formula_join(arena, EXPR_AND, outside,
                      inside ? expr_quantifier(arena, kind, binders, inside) : NULL);
}

static const Expr *simplify_quantifier(Arena *arena, const Expr *expr) {
  bool is_universal = expr->kind == EXPR_FORALL;
  const Expr *body = expr->operands[0];
  GPtrArray *left = arena_list(arena);
  FOR_EACH(const Variable, variable, expr->binders) {
    if (!expr_mentions(body, variable))
      continue;
    const Expr *without =
        eliminate_exists(arena, variable, is_universal ? expr_not(arena, body) : body);
    if (without)
      body = simplify_by_rules(arena, is_universal ? negate_inwards(arena, without) : without);
    else
      list_add(left, variable);
  }
  for (unsigned i = left->len; i-- > 0;)
    if (!expr_mentions(body, left->pdata[i]))
      g_ptr_array_remove_index(left, i);
  return left->len ? narrow(arena, expr->kind, left, body) : body;
}

static const Expr *simplify_choice(const Expr *expr) {
  const Expr *const *operands = expr->operands;
  if (operands[0]->kind == EXPR_BOOLEAN || expr_equal(operands[1], operands[2]))
    return operands[formula_is(operands[0], false) ? 2 : 1];
  return expr;
}

static const Expr *simplify_read(Arena *arena, const Expr *expr) {
  const Expr *map = expr->operands[0], *index = expr->operands[1];
  if (map->kind != EXPR_WITH_INDEX)
    return expr;
  const Expr *operands[] = {
      simplify_by_rules(arena, expr_test(arena, EXPR_EQUAL, index, map->operands[1])),
      map->operands[2],
      simplify_read(arena, expr_binary(arena, EXPR_INDEX, expr->type, map->operands[0], index))};
  return simplify_choice(expr_new(arena, EXPR_CONDITIONAL, expr->type, expr->range, 3, operands));
}

static const Expr *simplify_division(Arena *arena, const Expr *expr) {
  const Expr *dividend = expr->operands[0], *divisor = expr->operands[1];
  if (divisor->kind != EXPR_INTEGER || mpz_sgn(divisor->integer) == 0)
    return expr;
  if (mpz_cmp_ui(divisor->integer, 1) == 0)
    return expr->kind == EXPR_REMAINDER ? expr_small(arena, 0) : dividend;
  if (dividend->kind != EXPR_INTEGER)
    return expr;
  mpz_ptr value = arena_integer(arena);
  if (expr->kind == EXPR_REMAINDER)
    mpz_tdiv_r(value, dividend->integer, divisor->integer);
  else if (expr->kind == EXPR_DIVIDE)
    mpz_tdiv_q(value, dividend->integer, divisor->integer);
  else if (mpz_sgn(divisor->integer) > 0)
    mpz_fdiv_q(value, dividend->integer, divisor->integer);
  else
    mpz_cdiv_q(value, dividend->integer, divisor->integer);
  return expr_integer(arena, value);
}

static const Expr *simplify_cast(Arena *arena, const Expr *expr) {
  const Expr *operand = expr->operands[0];
  if (expr->type->kind == TYPE_BOOLEAN && operand->kind == EXPR_CAST &&
      operand->operands[0]->type->kind == TYPE_BOOLEAN)
    return operand->operands[0];
  if (operand->kind != EXPR_INTEGER && operand->kind != EXPR_BOOLEAN)
    return expr;
  if (expr->type->kind == TYPE_BOOLEAN)
    return expr_boolean(arena, mpz_sgn(operand->integer) != 0);
  if (!type_is_integral(expr->type))
    return expr;
  mpz_ptr value = arena_integer(arena);
  mpz_set(value, operand->integer);
  if (expr->type->kind == TYPE_INT)
    type_wrap(expr->type, value);
  return expr_integer(arena, value);
}

static const Expr *simplify_equivalence(Arena *arena, const Expr *expr) {
  const Expr *a = expr->operands[0], *b = expr->operands[1];
  TypeKind kind = a->type->kind;
  if ((kind == TYPE_BOOLEAN || kind == TYPE_MAP || kind == TYPE_POINTER) && expr_equal(a, b))
    return expr_boolean(arena, true);
  if (a->kind == EXPR_BOOLEAN)
    return formula_is(a, true) ? b : formula_negate(arena, b);
  if (b->kind == EXPR_BOOLEAN)
    return formula_is(b, true) ? a : formula_negate(arena, a);
  return expr;
}

static const Expr *simplify_comparison(Arena *arena, const Expr *expr);

// (c ? a : b) < d as a formula on c, if one of the two comparisons is decided; else NULL.
static const Expr *compare_cases(Arena *arena, const Expr *expr, unsigned side) {
  const Expr *choice = expr->operands[side], *cases[2];
  if (choice->kind != EXPR_CONDITIONAL || expr->operands[1 - side]->kind == EXPR_CONDITIONAL)
    return NULL;
  for (unsigned i = 0; i < 2; i++) {
    Expr *copy = formula_copy(arena, expr);
    copy->operands[side] = choice->operands[1 + i];
    cases[i] = simplify_comparison(arena, copy);
  }
  unsigned decided = cases[0]->kind == EXPR_BOOLEAN ? 0 : 1;
  if (cases[decided]->kind != EXPR_BOOLEAN)
    return NULL;
  const Expr *condition = choice->operands[0];
  return simplify_by_rules(
      arena, expr_test(arena, formula_is(cases[decided], true) ? EXPR_IMPLIES : EXPR_AND,
                       decided ? condition : formula_negate(arena, condition), cases[1 - decided]));
}

static const Expr *simplify_comparison(Arena *arena, const Expr *expr) {
  const Expr *by_cases = compare_cases(arena, expr, 0);
  by_cases = by_cases ? by_cases : compare_cases(arena, expr, 1);
  return by_cases ? by_cases
                  : shorter(expr, comparison_of_gap(comparison_gap(arena, expr), expr->kind));
}

static const Expr *simplify_top(Arena *arena, const Expr *expr) {
  if (formula_is_comparison(expr))
    return simplify_comparison(arena, expr);
  switch (expr->kind) {
  case EXPR_NEGATE:
  case EXPR_ADD:
  case EXPR_SUBTRACT:
  case EXPR_MULTIPLY:
    return type_is_integral(expr->type)
               ? shorter(expr, affine_expr(affine_of_integers(arena, expr)))
               : expr;
  case EXPR_DIVIDE:
  case EXPR_REMAINDER:
  case EXPR_EUCLIDEAN_DIVIDE: return simplify_division(arena, expr);
  case EXPR_NOT: return formula_negate(arena, expr->operands[0]);
  case EXPR_IMPLIES: return simplify_implication(arena, expr);
  case EXPR_IFF:
  case EXPR_EQUAL: return simplify_equivalence(arena, expr);
  case EXPR_CONDITIONAL: return simplify_choice(expr);
  case EXPR_INDEX: return simplify_read(arena, expr);
  case EXPR_CAST: return simplify_cast(arena, expr);
  case EXPR_FORALL:
  case EXPR_EXISTS: return simplify_quantifier(arena, expr);
  default: return expr;
  }
}

const Expr *simplify_by_rules(Arena *arena, const Expr *expr) {
  if (!expr || expr->count == 0)
    return expr;
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    return simplify_nest(arena, expr);
  Expr *copy = formula_copy(arena, expr);
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = simplify_by_rules(arena, expr->operands[i]);
  return simplify_top(arena, copy);
}
