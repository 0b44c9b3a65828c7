// Reals, IEEE 754 numbers and conversions. Operations on literals are carried out; as in SMT-LIB
// there is one NaN.
#include "logic/node.h"

#include <math.h>
#include <string.h>

static Term fold_reals(TermKind kind, Term a, Term b) {
  Terms *terms = term_table(a);
  if (kind == TERM_LESS || kind == TERM_LESS_EQUAL)
    return term_bool(terms,
                     mpq_cmp(a->rational, b->rational) < 0 || (kind == TERM_LESS_EQUAL && a == b));
  mpq_t value;
  mpq_init(value);
  if (kind == TERM_ADD)
    mpq_add(value, a->rational, b->rational);
  else if (kind == TERM_MULTIPLY)
    mpq_mul(value, a->rational, b->rational);
  else
    mpq_div(value, a->rational, b->rational);
  Term folded = term_real(terms, value);
  mpq_clear(value);
  return folded;
}

static bool is_whole(Term term, long value) {
  return term->kind == TERM_REAL && mpq_cmp_si(term->rational, value, 1) == 0;
}

Term real_make(TermKind kind, Term a, Term b) {
  g_assert(a->sort->kind == SORT_REAL && b->sort == a->sort);
  Terms *terms = term_table(a);
  if (a->kind == TERM_REAL && b->kind == TERM_REAL && !(kind == TERM_DIV && is_whole(b, 0)))
    return fold_reals(kind, a, b);
  if (kind == TERM_LESS || kind == TERM_LESS_EQUAL)
    return a == b ? term_bool(terms, kind == TERM_LESS_EQUAL)
                  : node_binary(kind, terms->boolean, a, b);
  long neutral = kind == TERM_ADD ? 0 : 1;
  if (is_whole(b, neutral))
    return a;
  if (kind != TERM_DIV && is_whole(a, neutral))
    return b;
  bool swaps = kind != TERM_DIV && a->id > b->id;
  return node_binary(kind, a->sort, swaps ? b : a, swaps ? a : b);
}

static double decode(const Sort *sort, mpz_srcptr pattern) {
  uint64_t bits = mpz_get_ui(pattern);
  if (sort->bits == 32) {
    uint32_t narrow_bits = (uint32_t)bits;
    float narrow;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    return narrow;
  }
  double wide;
  memcpy(&wide, &bits, sizeof wide);
  return wide;
}

double term_float_value(Term term) {
  g_assert(term->kind == TERM_FLOAT);
  return decode(term->sort, term->integer);
}

Term term_float(const Sort *sort, double value) {
  g_assert(sort->kind == SORT_FLOAT);
  if (isnan(value))
    value = NAN;
  uint64_t bits;
  if (sort->bits == 32) {
    float narrow = (float)value;
    uint32_t narrow_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    bits = narrow_bits;
  } else {
    memcpy(&bits, &value, sizeof value);
  }
  mpz_t pattern;
  mpz_init_set_ui(pattern, bits);
  Term literal =
      node_intern(&(struct TermNode){.kind = TERM_FLOAT, .sort = sort, .integer = pattern});
  mpz_clear(pattern);
  return literal;
}

Term float_compare(TermKind kind, Term a, Term b) {
  g_assert(a->sort->kind == SORT_FLOAT && b->sort == a->sort);
  Terms *terms = term_table(a);
  if (a->kind != TERM_FLOAT || b->kind != TERM_FLOAT)
    return node_binary(kind, terms->boolean, a, b);
  double x = term_float_value(a), y = term_float_value(b);
  return term_bool(terms, (kind != TERM_FLOAT_EQUAL && x < y) || (kind != TERM_LESS && x == y));
}

// A double is wide enough that rounding twice gives a float's own result for these operations.
static Term fold_floats(TermKind kind, const Sort *sort, double x, double y) {
  switch (kind) {
  case TERM_FLOAT_NEGATE: return term_float(sort, -x);
  case TERM_FLOAT_ABS: return term_float(sort, fabs(x));
  case TERM_FLOAT_SQRT: return term_float(sort, sqrt(x));
  case TERM_FLOAT_FLOOR: return term_float(sort, floor(x));
  case TERM_FLOAT_CEIL: return term_float(sort, ceil(x));
  case TERM_FLOAT_ADD: return term_float(sort, x + y);
  case TERM_FLOAT_SUBTRACT: return term_float(sort, x - y);
  case TERM_FLOAT_MULTIPLY: return term_float(sort, x * y);
  case TERM_FLOAT_DIVIDE: return term_float(sort, x / y);
  case TERM_FLOAT_IS_NAN: return term_bool(sort->terms, isnan(x));
  case TERM_FLOAT_IS_INFINITE: return term_bool(sort->terms, isinf(x));
  default: g_assert_not_reached();
  }
}

Term float_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments) {
  Term a = arguments[0], b = arguments[count - 1];
  if (kind == TERM_FLOAT_EQUAL)
    return float_compare(kind, a, b);
  if (kind == TERM_FLOAT_FROM_BITS && a->kind == TERM_INTEGER)
    return term_float(sort, decode(sort, term_wrap(a, sort->bits, false)->integer));
  if (a->kind == TERM_FLOAT && b->kind == TERM_FLOAT)
    return fold_floats(kind, sort, term_float_value(a), term_float_value(b));
  if (kind == TERM_FLOAT_NEGATE && a->kind == kind)
    return a->arguments[0];
  return node_new(kind, sort, count, arguments);
}

// Rounds to nearest, ties to even.
static double round_rational(mpq_srcptr value, const Sort *sort) {
  if (mpq_sgn(value) == 0)
    return 0;
  long precision = sort->bits == 32 ? 24 : 53, least_exponent = sort->bits == 32 ? -149 : -1074;
  mpq_t scaled;
  mpz_t whole, rest;
  mpq_init(scaled);
  mpz_inits(whole, rest, NULL);
  long exponent = (long)mpz_sizeinbase(mpq_numref(value), 2) -
                  (long)mpz_sizeinbase(mpq_denref(value), 2) - precision;
  for (exponent = MAX(exponent, least_exponent);; exponent++) {
    mpq_abs(scaled, value);
    if (exponent > 0)
      mpq_div_2exp(scaled, scaled, (mp_bitcnt_t)exponent);
    else
      mpq_mul_2exp(scaled, scaled, (mp_bitcnt_t)-exponent);
    mpz_fdiv_qr(whole, rest, mpq_numref(scaled), mpq_denref(scaled));
    if ((long)mpz_sizeinbase(whole, 2) <= precision)
      break;
  }
  mpz_mul_2exp(rest, rest, 1);
  int side = mpz_cmp(rest, mpq_denref(scaled));
  if (side > 0 || (side == 0 && mpz_odd_p(whole)))
    mpz_add_ui(whole, whole, 1);
  double rounded = ldexp(mpz_get_d(whole), (int)MIN(exponent, 4096));
  mpq_clear(scaled);
  mpz_clears(whole, rest, NULL);
  return mpq_sgn(value) < 0 ? -rounded : rounded;
}

static Term convert_literal(Term a, const Sort *sort) {
  mpq_t value;
  mpq_init(value);
  if (a->kind == TERM_INTEGER)
    mpq_set_z(value, a->integer);
  else if (a->kind == TERM_REAL)
    mpq_set(value, a->rational);
  else
    mpq_set_d(value, sort->kind == SORT_INT ? trunc(term_float_value(a)) : term_float_value(a));
  Term converted;
  if (sort->kind == SORT_FLOAT) {
    converted = term_float(sort, round_rational(value, sort));
  } else if (sort->kind == SORT_REAL) {
    converted = term_real(sort->terms, value);
  } else {
    mpz_fdiv_q(mpq_numref(value), mpq_numref(value), mpq_denref(value));
    converted = term_integer(sort->terms, mpq_numref(value));
  }
  mpq_clear(value);
  return converted;
}

Term term_convert(Term a, const Sort *sort) {
  if (a->sort == sort)
    return a;
  g_assert(a->sort->kind >= SORT_INT && a->sort->kind <= SORT_FLOAT);
  if (a->kind == TERM_FLOAT && sort->kind == SORT_FLOAT)
    return term_float(sort, term_float_value(a));
  if (term_is_literal(a) && (a->kind != TERM_FLOAT || isfinite(term_float_value(a))))
    return convert_literal(a, sort);
  if (a->kind == TERM_CONVERT) {
    Term source = a->arguments[0];
    bool is_exact = (source->sort->kind == SORT_INT && a->sort->kind == SORT_REAL) ||
                    (source->sort->bits == 32 && a->sort->bits == 64 && sort == source->sort);
    if (is_exact)
      return term_convert(source, sort);
  }
  return node_unary(TERM_CONVERT, sort, a);
}
