// `(float)(a - b)` rounds an exact real, which is just what IEEE 754's subtraction does. Said that
// way it is the term that the code computes, and solvers need not relate floats to reals.
#include "front/acsl/parser.h"

#include <float.h>

static const Expr *float_literal(Parser *parser, const Type *type, mpq_srcptr value, Range range) {
  Expr *literal = make(parser, EXPR_REAL, type, range, NULL, NULL);
  literal->rational = value;
  return literal;
}

// The same value as a float of `type`, or NULL if that could round it.
static const Expr *exactly_as(Parser *parser, const Expr *real, const Type *type) {
  if (real->kind == EXPR_REAL) {
    double near = mpq_get_d(real->rational);
    if (near > FLT_MAX || near < -FLT_MAX)
      return NULL;
    mpq_ptr held = arena_rational(parser->arena);
    mpq_set_d(held, type->bits == 32 ? (float)near : near);
    return mpq_equal(held, real->rational) ? float_literal(parser, type, held, real->range) : NULL;
  }
  const Expr *source = real->kind == EXPR_CAST ? real->operands[0] : NULL;
  unsigned digits = type->bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
  if (!source || (source->type->kind == TYPE_FLOAT
                      ? source->type->bits > type->bits
                      : source->type->kind != TYPE_INT || source->type->bits > digits))
    return NULL;
  return type_equal(source->type, type) ? source
                                        : make(parser, EXPR_CAST, type, real->range, source, NULL);
}

static const Expr *choice(Parser *parser, const Expr *condition, const Expr *then,
                          const Expr *otherwise) {
  return expr_new(parser->arena, EXPR_CONDITIONAL, then->type, then->range, 3,
                  (const Expr *[]){condition, then, otherwise});
}

const Expr *rounded_operation(Parser *parser, const Expr *cast) {
  const Expr *exact = cast->operands[0];
  const Type *type = cast->type;
  ExprKind kind = exact->kind;
  bool is_sum = kind == EXPR_ADD || kind == EXPR_SUBTRACT;
  if (type->kind != TYPE_FLOAT || exact->type->kind != TYPE_REAL ||
      (!is_sum && kind != EXPR_MULTIPLY && kind != EXPR_DIVIDE && kind != EXPR_SQRT))
    return cast;
  const Expr *a = exactly_as(parser, exact->operands[0], type);
  const Expr *b = exactly_as(parser, exact->operands[exact->count - 1], type);
  if (!a || !b)
    return cast;
  Arena *arena = parser->arena;
  for (unsigned uses = 0; uses < 3; uses++)
    parser_repeat(parser, exact);
  const Expr *zero = float_literal(parser, type, arena_rational(arena), cast->range);
  const Expr *result = make(parser, kind, type, cast->range, a, exact->count > 1 ? b : NULL);
  const Expr *applies = conjoin(parser, expr_unary(arena, EXPR_IS_FINITE, type_boolean(), a),
                                expr_unary(arena, EXPR_IS_FINITE, type_boolean(), b));
  if (kind == EXPR_DIVIDE || kind == EXPR_SQRT)
    applies =
        conjoin(parser, applies,
                expr_test(arena, kind == EXPR_SQRT ? EXPR_GREATER_EQUAL : EXPR_NOT_EQUAL, b, zero));
  // A real zero has no sign. A sum is rounded to zero only if it is exactly that.
  const Expr *is_zero = expr_test(arena, EXPR_EQUAL, is_sum ? result : a, zero);
  if (kind == EXPR_MULTIPLY)
    is_zero = expr_test(arena, EXPR_OR, is_zero, expr_test(arena, EXPR_EQUAL, b, zero));
  return choice(parser, applies, choice(parser, is_zero, zero, result), cast);
}
