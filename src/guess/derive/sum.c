#include "derive/sum.h"

static mpz_ptr small(Arena *arena, long value) {
  mpz_ptr number = arena_integer(arena);
  mpz_set_si(number, value);
  return number;
}

static Sum *sum_new(Arena *arena) {
  Sum *sum = ARENA_NEW(arena, Sum);
  *sum = (Sum){arena, arena_integer(arena), arena_list(arena)};
  return sum;
}

static void add_atom(Sum *sum, mpz_srcptr factor, mpz_srcptr scale, const Expr *atom) {
  Summand *found = NULL;
  FOR_EACH(Summand, summand, sum->summands) {
    if (expr_equal(summand->atom, atom))
      found = summand;
  }
  if (!found) {
    found = ARENA_NEW(sum->arena, Summand);
    *found = (Summand){arena_integer(sum->arena), atom};
    list_add(sum->summands, found);
  }
  mpz_addmul(found->factor, factor, scale);
  if (mpz_sgn(found->factor) == 0)
    g_ptr_array_remove(sum->summands, found);
}

void sum_add(Sum *sum, mpz_srcptr factor, const Sum *other) {
  mpz_addmul(sum->constant, factor, other->constant);
  FOR_EACH(const Summand, summand, other->summands)
    add_atom(sum, summand->factor, factor, summand->atom);
}

Sum *sum_scaled(const Sum *sum, mpz_srcptr factor) {
  Sum *scaled = sum_new(sum->arena);
  sum_add(scaled, factor, sum);
  return scaled;
}

Sum *sum_negated(const Sum *sum) {
  return sum_scaled(sum, small(sum->arena, -1));
}

Sum *sum_of(Arena *arena, const Expr *expr) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_NEGATE)
    return sum_negated(sum_of(arena, expr->operands[0]));
  if ((kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_MULTIPLY) &&
      type_is_integral(expr->operands[0]->type)) {
    Sum *left = sum_of(arena, expr->operands[0]), *right = sum_of(arena, expr->operands[1]);
    if (kind != EXPR_MULTIPLY) {
      sum_add(left, small(arena, kind == EXPR_ADD ? 1 : -1), right);
      return left;
    }
    if (left->summands->len == 0)
      return sum_scaled(right, left->constant);
    if (right->summands->len == 0)
      return sum_scaled(left, right->constant);
  }
  Sum *sum = sum_new(arena);
  if (kind == EXPR_INTEGER)
    mpz_set(sum->constant, expr->integer);
  else
    add_atom(sum, small(arena, 1), small(arena, 1), expr);
  return sum;
}

Sum *sum_of_difference(Arena *arena, const Expr *comparison) {
  Sum *sum = sum_of(arena, comparison->operands[0]);
  sum_add(sum, small(arena, -1), sum_of(arena, comparison->operands[1]));
  return sum;
}

mpz_ptr sum_extract(Sum *sum, const Variable *variable) {
  Summand *found = NULL;
  FOR_EACH(Summand, summand, sum->summands) {
    if (summand->atom->kind == EXPR_VARIABLE && summand->atom->variable == variable)
      found = summand;
    else if (expr_mentions(summand->atom, variable))
      return NULL;
  }
  g_ptr_array_remove(sum->summands, found);
  return found ? found->factor : NULL;
}

// `so_far`, which may be NULL, plus `factor` times `atom`, which is NULL for 1.
static const Expr *append(Arena *arena, const Expr *so_far, mpz_srcptr factor, const Expr *atom) {
  mpz_ptr shown = arena_integer(arena);
  bool subtracts = so_far && mpz_sgn(factor) < 0;
  mpz_mul_si(shown, factor, subtracts ? -1 : 1);
  const Expr *part = expr_integer(arena, shown);
  if (atom && mpz_cmpabs_ui(shown, 1) != 0)
    part = expr_binary(arena, EXPR_MULTIPLY, type_integer(), part, atom);
  else if (atom)
    part = mpz_sgn(shown) > 0 ? atom : expr_unary(arena, EXPR_NEGATE, type_integer(), atom);
  return so_far ? expr_binary(arena, subtracts ? EXPR_SUBTRACT : EXPR_ADD, type_integer(), so_far,
                              part)
                : part;
}

const Expr *sum_expr(const Sum *sum) {
  const Expr *expr = NULL;
  FOR_EACH(const Summand, summand, sum->summands) {
    if (mpz_sgn(summand->factor) > 0)
      expr = append(sum->arena, expr, summand->factor, summand->atom);
  }
  bool leads = !expr && mpz_sgn(sum->constant) > 0;
  if (leads)
    expr = append(sum->arena, NULL, sum->constant, NULL);
  FOR_EACH(const Summand, summand, sum->summands) {
    if (mpz_sgn(summand->factor) < 0)
      expr = append(sum->arena, expr, summand->factor, summand->atom);
  }
  return expr && (leads || mpz_sgn(sum->constant) == 0)
             ? expr
             : append(sum->arena, expr, sum->constant, NULL);
}

static bool holds(ExprKind kind, int sign) {
  switch (kind) {
  case EXPR_EQUAL: return sign == 0;
  case EXPR_NOT_EQUAL: return sign != 0;
  case EXPR_LESS: return sign < 0;
  case EXPR_LESS_EQUAL: return sign <= 0;
  case EXPR_GREATER: return sign > 0;
  default: return sign >= 0;
  }
}

static ExprKind mirrored(ExprKind kind) {
  switch (kind) {
  case EXPR_LESS: return EXPR_GREATER;
  case EXPR_LESS_EQUAL: return EXPR_GREATER_EQUAL;
  case EXPR_GREATER: return EXPR_LESS;
  case EXPR_GREATER_EQUAL: return EXPR_LESS_EQUAL;
  default: return kind;
  }
}

// x <= y - 1 is x < y, and so on.
static ExprKind absorb_one(ExprKind kind, mpz_ptr bound) {
  bool is_strict = kind == EXPR_LESS || kind == EXPR_GREATER;
  bool is_upper = kind == EXPR_LESS || kind == EXPR_LESS_EQUAL;
  if (kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL ||
      mpz_cmp_si(bound, is_strict == is_upper ? 1 : -1) != 0)
    return kind;
  mpz_set_ui(bound, 0);
  if (is_upper)
    return is_strict ? EXPR_LESS_EQUAL : EXPR_LESS;
  return is_strict ? EXPR_GREATER_EQUAL : EXPR_GREATER;
}

const Expr *sum_compare(const Sum *sum, ExprKind kind) {
  Arena *arena = sum->arena;
  if (sum->summands->len == 0)
    return expr_boolean(arena, holds(kind, mpz_sgn(sum->constant)));
  mpz_ptr divisor = arena_integer(arena);
  bool has_positive = false;
  FOR_EACH(const Summand, summand, sum->summands) {
    mpz_gcd(divisor, divisor, summand->factor);
    has_positive |= mpz_sgn(summand->factor) > 0;
  }
  if (!has_positive)
    return sum_compare(sum_negated(sum), mirrored(kind));
  if ((kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL) && !mpz_divisible_p(sum->constant, divisor))
    return expr_boolean(arena, kind == EXPR_NOT_EQUAL);
  Sum *left = sum_new(arena), *right = sum_new(arena);
  FOR_EACH(const Summand, summand, sum->summands) {
    mpz_ptr factor = arena_integer(arena);
    mpz_divexact(factor, summand->factor, divisor);
    add_atom(mpz_sgn(factor) > 0 ? left : right, factor, small(arena, mpz_sgn(factor)),
             summand->atom);
  }
  mpz_neg(right->constant, sum->constant);
  if (kind == EXPR_LESS || kind == EXPR_GREATER_EQUAL)
    mpz_cdiv_q(right->constant, right->constant, divisor);
  else
    mpz_fdiv_q(right->constant, right->constant, divisor);
  if (right->summands->len)
    kind = absorb_one(kind, right->constant);
  return expr_test(arena, kind, sum_expr(left), sum_expr(right));
}
