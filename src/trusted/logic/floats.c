// Reals, IEEE 754 numbers and conversions. Operations on literals are carried out; as in SMT-LIB
// there is one NaN.
#include "logic/node.h"

#include <math.h>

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

Real term_float_value(Term term) {
  g_assert(term->kind == TERM_FLOAT);
  return ieee_decode(term->integer, term->sort->bits);
}

Term term_float(const Sort *sort, Real value) {
  g_assert(sort->kind == SORT_FLOAT);
  mpz_t pattern;
  mpz_init(pattern);
  ieee_encode(pattern, value, sort->bits);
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
  Real x = term_float_value(a), y = term_float_value(b);
  return term_bool(terms, (kind != TERM_FLOAT_EQUAL && x < y) || (kind != TERM_LESS && x == y));
}

static Term fold_floats(TermKind kind, const Sort *sort, Real x, Real y) {
  IeeeOperation operation = IEEE_ADD;
  switch (kind) {
  case TERM_FLOAT_NEGATE: operation = IEEE_NEGATE; break;
  case TERM_FLOAT_ABS: operation = IEEE_ABS; break;
  case TERM_FLOAT_SQRT: operation = IEEE_SQRT; break;
  case TERM_FLOAT_FLOOR: operation = IEEE_FLOOR; break;
  case TERM_FLOAT_CEIL: operation = IEEE_CEIL; break;
  case TERM_FLOAT_ADD: break;
  case TERM_FLOAT_SUBTRACT: operation = IEEE_SUBTRACT; break;
  case TERM_FLOAT_MULTIPLY: operation = IEEE_MULTIPLY; break;
  case TERM_FLOAT_DIVIDE: operation = IEEE_DIVIDE; break;
  case TERM_FLOAT_IS_NAN: return term_bool(sort->terms, isnan(x));
  case TERM_FLOAT_IS_INFINITE: return term_bool(sort->terms, isinf(x));
  default: g_assert_not_reached();
  }
  return term_float(sort, ieee_operate(operation, sort->bits, x, y));
}

Term float_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments) {
  Term a = arguments[0], b = arguments[count - 1];
  if (kind == TERM_FLOAT_EQUAL)
    return float_compare(kind, a, b);
  if (kind == TERM_FLOAT_FROM_BITS && a->kind == TERM_INTEGER)
    return term_float(sort, ieee_decode(term_wrap(a, sort->bits, false)->integer, sort->bits));
  if (a->kind == TERM_FLOAT && b->kind == TERM_FLOAT)
    return fold_floats(kind, sort, term_float_value(a), term_float_value(b));
  if (kind == TERM_FLOAT_NEGATE && a->kind == kind)
    return a->arguments[0];
  if ((kind == TERM_FLOAT_ADD || kind == TERM_FLOAT_MULTIPLY) && a->id > b->id)
    return node_binary(kind, sort, b, a);
  return node_new(kind, sort, count, arguments);
}

static Term convert_literal(Term a, const Sort *sort) {
  mpq_t value;
  mpq_init(value);
  if (a->kind == TERM_INTEGER)
    mpq_set_z(value, a->integer);
  else if (a->kind == TERM_REAL)
    mpq_set(value, a->rational);
  else
    ieee_to_rational(value, term_float_value(a));
  Term converted;
  if (sort->kind == SORT_FLOAT) {
    converted = term_float(sort, ieee_round(value, sort->bits, 0));
  } else if (sort->kind == SORT_REAL) {
    converted = term_real(sort->terms, value);
  } else {
    (a->kind == TERM_FLOAT ? mpz_tdiv_q : mpz_fdiv_q)(mpq_numref(value), mpq_numref(value),
                                                      mpq_denref(value));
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
                    (source->sort->kind == SORT_FLOAT && a->sort->kind == SORT_FLOAT &&
                     source->sort->bits < a->sort->bits && sort == source->sort);
    if (is_exact)
      return term_convert(source, sort);
  }
  return node_unary(TERM_CONVERT, sort, a);
}
