#include "derive/comparison.h"

Affine comparison_gap(Arena *arena, const Expr *comparison) {
  return affine_add(affine_of_integers(arena, comparison->operands[0]), -1,
                    affine_of_integers(arena, comparison->operands[1]));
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

const Expr *comparison_of_gap(Affine gap, ExprKind kind) {
  Arena *arena = gap->owner;
  if (gap->count == 0)
    return expr_boolean(arena, holds(kind, mpz_sgn(gap->constant)));
  if (affine_side(gap, 1)->count == 0)
    return comparison_of_gap(affine_scale(gap, -1), mirrored(kind));
  mpz_ptr divisor = arena_integer(arena);
  linear_gcd(divisor, gap);
  if ((kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL) && !mpz_divisible_p(gap->constant, divisor))
    return expr_boolean(arena, kind == EXPR_NOT_EQUAL);
  Linear *reduced = affine_copy(gap);
  for (Monomial *part = reduced->monomials; part < reduced->monomials + reduced->count; part++)
    mpz_divexact(part->coefficient, part->coefficient, divisor);
  Linear *right = affine_side(reduced, -1);
  mpz_neg(right->constant, gap->constant);
  if (kind == EXPR_LESS || kind == EXPR_GREATER_EQUAL)
    mpz_cdiv_q(right->constant, right->constant, divisor);
  else
    mpz_fdiv_q(right->constant, right->constant, divisor);
  if (right->count)
    kind = absorb_one(kind, right->constant);
  return expr_test(arena, kind, affine_expr(affine_side(reduced, 1)), affine_expr(right));
}
