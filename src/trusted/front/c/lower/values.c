// Building pure expressions. Each integer has an interval that follows from types and constants
// alone, so that no cast or check is written which could never matter.
#include "front/c/lower/values.h"

#include "front/c/link/types.h"
#include "front/c/lower/emit.h"

#include <math.h>

enum { LARGEST_SHIFT = 128, LARGEST_WEIGHT = 200 };

typedef struct {
  mpz_ptr least, greatest;
} Interval;

static Interval *new_interval(Lowering *lowering, const void *key) {
  Interval *interval = ARENA_NEW(lowering->arena, Interval);
  *interval = (Interval){arena_integer(lowering->arena), arena_integer(lowering->arena)};
  g_hash_table_insert(lowering->loader->facts, (void *)key, interval);
  return interval;
}

static Interval type_interval(Lowering *lowering, const Type *type) {
  Interval *interval = g_hash_table_lookup(lowering->loader->facts, type);
  if (!interval) {
    interval = new_interval(lowering, type);
    type_bounds(type, interval->least, interval->greatest);
  }
  return *interval;
}

// Both ends are NULL if nothing is known.
static Interval interval_of(Lowering *lowering, const Expr *expr) {
  if (expr->kind == EXPR_INTEGER)
    return (Interval){(mpz_ptr)expr->integer, (mpz_ptr)expr->integer};
  const Interval *known = g_hash_table_lookup(lowering->loader->facts, expr);
  if (known)
    return *known;
  if (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == TYPE_BOOLEAN)
    return type_interval(lowering, c_basic_type(lowering->loader, "_Bool"));
  return expr->type->kind == TYPE_INT ? type_interval(lowering, expr->type) : (Interval){0};
}

Expr *c_make(Lowering *lowering, ExprKind kind, const Type *type, Range range, const Expr *first,
             const Expr *second) {
  return expr_new(lowering->arena, kind, type, range, (first != NULL) + (second != NULL),
                  (const Expr *[]){first, second});
}

const Expr *c_integer_at(Lowering *lowering, mpz_srcptr value, Range range) {
  Expr *constant = expr_integer(lowering->arena, value);
  constant->range = range;
  return constant;
}

const Expr *c_small_at(Lowering *lowering, long value, Range range) {
  Expr *constant = expr_small(lowering->arena, value);
  constant->range = range;
  return constant;
}

const Expr *c_float_at(Lowering *lowering, Real value, const Type *type, Range range) {
  if (!isfinite(value))
    return c_make(lowering, isnan(value) ? EXPR_NAN : EXPR_INFINITY, type, range, NULL, NULL);
  Expr *constant = c_make(lowering, EXPR_REAL, type, range, NULL, NULL);
  mpq_ptr rational = arena_rational(lowering->arena);
  ieee_to_rational(rational, value);
  constant->rational = rational;
  return constant;
}

const Expr *c_zero_of(Lowering *lowering, const Type *type, Range range) {
  switch (type->kind) {
  case TYPE_FLOAT: return c_float_at(lowering, 0, type, range);
  case TYPE_POINTER: return c_make(lowering, EXPR_NULL, type, range, NULL, NULL);
  case TYPE_ARRAY:
  case TYPE_STRUCT: return c_make(lowering, EXPR_AGGREGATE, type, range, NULL, NULL);
  case TYPE_OPAQUE:
    c_mark_unsupported(lowering, range, arena_printf(lowering->arena, "the type %s", type->name));
    G_GNUC_FALLTHROUGH;
  default: return c_small_at(lowering, 0, range);
  }
}

bool c_is_constant(const Expr *expr, long value) {
  return (expr->kind == EXPR_INTEGER || expr->kind == EXPR_BOOLEAN) &&
         mpz_cmp_si(expr->integer, value) == 0;
}

// 1 or 0 if the intervals decide it, else -1.
static int decide(ExprKind kind, Interval left, Interval right) {
  int low = mpz_cmp(left.least, right.greatest), high = mpz_cmp(left.greatest, right.least);
  switch (kind) {
  case EXPR_LESS: return high < 0 ? 1 : low >= 0 ? 0 : -1;
  case EXPR_LESS_EQUAL: return high <= 0 ? 1 : low > 0 ? 0 : -1;
  case EXPR_GREATER: return decide(EXPR_LESS, right, left);
  case EXPR_GREATER_EQUAL: return decide(EXPR_LESS_EQUAL, right, left);
  default:
    if (high < 0 || low > 0)
      return kind == EXPR_NOT_EQUAL;
    return low == 0 && high == 0 ? kind == EXPR_EQUAL : -1;
  }
}

const Expr *c_compare(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right) {
  Interval first = interval_of(lowering, left), second = interval_of(lowering, right);
  int known = first.least && second.least ? decide(kind, first, second) : -1;
  Expr *test = known < 0 ? expr_test(lowering->arena, kind, left, right)
                         : expr_boolean(lowering->arena, known);
  test->range = range_join(left->range, right->range);
  return test;
}

const Expr *c_both(Lowering *lowering, const Expr *left, const Expr *right) {
  if (c_is_constant(left, true) || c_is_constant(right, false))
    return right;
  if (c_is_constant(right, true) || c_is_constant(left, false))
    return left;
  return expr_test(lowering->arena, EXPR_AND, left, right);
}

const Expr *c_either(Lowering *lowering, const Expr *left, const Expr *right) {
  if (c_is_constant(left, false) || c_is_constant(right, true))
    return right;
  if (c_is_constant(right, false) || c_is_constant(left, true))
    return left;
  return expr_test(lowering->arena, EXPR_OR, left, right);
}

const Expr *c_negation(Lowering *lowering, const Expr *condition) {
  if (condition->kind == EXPR_BOOLEAN)
    return expr_boolean(lowering->arena, c_is_constant(condition, false));
  return condition->kind == EXPR_NOT ? condition->operands[0]
                                     : expr_not(lowering->arena, condition);
}

static void widen(Interval *interval, mpz_srcptr value, bool is_first) {
  if (is_first || mpz_cmp(value, interval->least) < 0)
    mpz_set(interval->least, value);
  if (is_first || mpz_cmp(value, interval->greatest) > 0)
    mpz_set(interval->greatest, value);
}

const Expr *c_choice(Lowering *lowering, const Expr *condition, const Expr *then,
                     const Expr *otherwise, Range range) {
  if (condition->kind == EXPR_BOOLEAN)
    return c_is_constant(condition, true) ? then : otherwise;
  bool is_mixed = type_is_integral(then->type) && !type_equal(then->type, otherwise->type);
  const Expr *result =
      expr_new(lowering->arena, EXPR_CONDITIONAL, is_mixed ? type_integer() : then->type, range, 3,
               (const Expr *[]){condition, then, otherwise});
  Interval first = interval_of(lowering, then), second = interval_of(lowering, otherwise);
  if (first.least && second.least) {
    Interval *interval = new_interval(lowering, result);
    mpz_srcptr ends[] = {first.least, first.greatest, second.least, second.greatest};
    for (unsigned i = 0; i < G_N_ELEMENTS(ends); i++)
      widen(interval, ends[i], i == 0);
  }
  return result;
}

static bool compute(ExprKind kind, mpz_ptr result, mpz_srcptr left, mpz_srcptr right) {
  if ((kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && mpz_sgn(right) == 0)
    return false;
  bool is_shift = kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT;
  unsigned long count = !is_shift || mpz_sgn(right) < 0        ? 0
                        : mpz_cmp_ui(right, LARGEST_SHIFT) < 0 ? mpz_get_ui(right)
                                                               : LARGEST_SHIFT;
  switch (kind) {
  case EXPR_NEGATE: mpz_neg(result, left); break;
  case EXPR_BIT_NOT: mpz_com(result, left); break;
  case EXPR_ADD: mpz_add(result, left, right); break;
  case EXPR_SUBTRACT: mpz_sub(result, left, right); break;
  case EXPR_MULTIPLY: mpz_mul(result, left, right); break;
  case EXPR_DIVIDE: mpz_tdiv_q(result, left, right); break;
  case EXPR_REMAINDER: mpz_tdiv_r(result, left, right); break;
  case EXPR_BIT_AND: mpz_and(result, left, right); break;
  case EXPR_BIT_OR: mpz_ior(result, left, right); break;
  case EXPR_BIT_XOR: mpz_xor(result, left, right); break;
  case EXPR_SHIFT_LEFT: mpz_mul_2exp(result, left, count); break;
  case EXPR_SHIFT_RIGHT: mpz_fdiv_q_2exp(result, left, count); break;
  default: return false;
  }
  return true;
}

static void bound_bits(ExprKind kind, Interval *result, Interval left, Interval right) {
  bool is_left_natural = mpz_sgn(left.least) >= 0, is_right_natural = mpz_sgn(right.least) >= 0;
  if (kind == EXPR_BIT_AND && (is_left_natural || is_right_natural)) {
    bool is_left =
        is_left_natural && (!is_right_natural || mpz_cmp(left.greatest, right.greatest) < 0);
    mpz_set(result->greatest, is_left ? left.greatest : right.greatest);
    return;
  }
  size_t bits = 0;
  mpz_srcptr ends[] = {left.least, left.greatest, right.least, right.greatest};
  for (unsigned i = 0; i < G_N_ELEMENTS(ends); i++) {
    if (mpz_sgn(ends[i]) < 0)
      mpz_com(result->greatest, ends[i]);
    else
      mpz_set(result->greatest, ends[i]);
    bits = MAX(bits, mpz_sizeinbase(result->greatest, 2));
  }
  mpz_ui_pow_ui(result->greatest, 2, bits);
  if (!is_left_natural || !is_right_natural)
    mpz_neg(result->least, result->greatest);
  mpz_sub_ui(result->greatest, result->greatest, 1);
}

// It holds where the operation is defined, which a check before it has seen to.
static void bound(ExprKind kind, Interval *result, Interval left, Interval right) {
  mpz_t value;
  mpz_init(value);
  bool may_be_zero = mpz_sgn(right.least) <= 0 && mpz_sgn(right.greatest) >= 0;
  if (kind == EXPR_BIT_AND || kind == EXPR_BIT_OR || kind == EXPR_BIT_XOR) {
    bound_bits(kind, result, left, right);
  } else if (kind == EXPR_REMAINDER || (kind == EXPR_DIVIDE && may_be_zero)) {
    widen(result, left.least, false);
    widen(result, left.greatest, false);
    if (kind == EXPR_REMAINDER && mpz_sgn(right.least) >= 0 && mpz_sgn(right.greatest) > 0) {
      mpz_sub_ui(value, right.greatest, 1);
      if (mpz_cmp(value, result->greatest) < 0)
        mpz_set(result->greatest, value);
    }
    for (unsigned i = 0; i < 2 && kind == EXPR_DIVIDE && mpz_sgn(right.least) < 0; i++) {
      mpz_neg(value, i ? left.least : left.greatest);
      widen(result, value, false);
    }
  } else {
    for (unsigned i = 0; i < 4; i++) {
      compute(kind, value, i & 1 ? left.greatest : left.least,
              i & 2 ? right.greatest : right.least);
      widen(result, value, i == 0);
    }
  }
  mpz_clear(value);
}

const Expr *c_exact(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right,
                    Range range) {
  const Expr *other = right ? right : left;
  if (left->kind == EXPR_INTEGER && other->kind == EXPR_INTEGER) {
    mpz_ptr value = arena_integer(lowering->arena);
    if (compute(kind, value, left->integer, other->integer))
      return c_integer_at(lowering, value, range);
  }
  const Expr *result = c_make(lowering, kind, type_integer(), range, left, right);
  Interval first = interval_of(lowering, left), second = interval_of(lowering, other);
  if (first.least && second.least)
    bound(kind, new_interval(lowering, result), first, second);
  return result;
}

const Expr *c_fits(Lowering *lowering, const Expr *value, const Type *type) {
  Interval allowed = type_interval(lowering, type);
  return c_both(lowering,
                c_compare(lowering, EXPR_LESS_EQUAL,
                          c_integer_at(lowering, allowed.least, value->range), value),
                c_compare(lowering, EXPR_LESS_EQUAL, value,
                          c_integer_at(lowering, allowed.greatest, value->range)));
}

static bool is_within(Interval inner, Interval outer) {
  return inner.least && mpz_cmp(inner.least, outer.least) >= 0 &&
         mpz_cmp(inner.greatest, outer.greatest) <= 0;
}

void note_fits(Lowering *lowering, const Expr *value, const Type *type) {
  Interval allowed = type_interval(lowering, type), known = interval_of(lowering, value);
  if (value->kind == EXPR_INTEGER || is_within(known, allowed))
    return;
  Interval *both_hold = new_interval(lowering, value);
  bool has_least = known.least && is_within((Interval){known.least, known.least}, allowed);
  bool has_greatest = known.least && is_within((Interval){known.greatest, known.greatest}, allowed);
  mpz_set(both_hold->least, has_least ? known.least : allowed.least);
  mpz_set(both_hold->greatest, has_greatest ? known.greatest : allowed.greatest);
}

const Expr *c_wrap(Lowering *lowering, const Expr *value, const Type *type, Range range) {
  if (is_within(interval_of(lowering, value), type_interval(lowering, type)))
    return value;
  if (value->kind == EXPR_INTEGER) {
    mpz_ptr wrapped = arena_integer(lowering->arena);
    mpz_set(wrapped, value->integer);
    type_wrap(type, wrapped);
    return c_integer_at(lowering, wrapped, range);
  }
  Expr *cast = c_make(lowering, EXPR_CAST, type, range, value, NULL);
  cast->is_implicit = true;
  return cast;
}

static bool count_node(const Expr *expr, void *weight) {
  (void)expr;
  return ++*(unsigned *)weight <= LARGEST_WEIGHT;
}

const Expr *keep_small(Lowering *lowering, const Expr *value, const Type *type) {
  unsigned weight = 0;
  expr_walk(value, count_node, &weight);
  if (weight <= LARGEST_WEIGHT || !lowering->function || lowering->in_clause)
    return value;
  const Expr *copy = c_snapshot(lowering, value, type);
  Interval known = interval_of(lowering, value);
  if (known.least)
    *new_interval(lowering, copy) = known;
  return copy;
}
