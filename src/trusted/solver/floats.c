// IEEE 754 numbers, exactly. Z3 is poor at their real values, so a comparison of those is turned
// back into one of floats wherever it can be.
#include "solver/session.h"

#include <math.h>

// Floats below 2 to this power convert to integers through bit-vectors.
enum { LARGEST_WHOLE = 65 };

static Z3_ast is_finite(Solver *solver, Z3_ast value) {
  Z3_context z3 = solver->z3;
  return Z3_mk_not(
      z3,
      Z3_mk_or(z3, 2, (Z3_ast[]){Z3_mk_fpa_is_nan(z3, value), Z3_mk_fpa_is_infinite(z3, value)}));
}

static Z3_ast translate_literal(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  Z3_ast bits = session_numeral(solver, term->integer, Z3_mk_bv_sort(z3, term->sort->bits));
  return Z3_simplify(z3, Z3_mk_fpa_to_fp_bv(z3, bits, translate_sort(solver, term->sort)));
}

static Z3_ast is_modest(Solver *solver, Term value) {
  Z3_ast limit = translate(solver, term_float(value->sort, ldexp(1, LARGEST_WHOLE)));
  return Z3_mk_fpa_lt(solver->z3, Z3_mk_fpa_abs(solver->z3, translate(solver, value)), limit);
}

static Z3_ast whole_part(Solver *solver, Term value, unsigned width) {
  Z3_context z3 = solver->z3;
  return Z3_mk_fpa_to_sbv(z3, Z3_mk_fpa_rtz(z3), translate(solver, value),
                          MAX(width, LARGEST_WHOLE + 1));
}

Z3_ast float_to_vector(Solver *solver, Term value, unsigned width) {
  Z3_context z3 = solver->z3;
  Z3_ast operand = translate(solver, value);
  Z3_sort sort = Z3_mk_bv_sort(z3, width);
  Z3_ast unknown = solver->encoding.bits == BITS_ONLY
                       ? session_fresh(solver, sort)
                       : session_helper(solver, "huge", sort, 1, &operand);
  solver->is_approximate = true;
  Z3_ast whole = Z3_mk_extract(z3, width - 1, 0, whole_part(solver, value, width));
  return Z3_mk_ite(z3, is_modest(solver, value), whole, unknown);
}

static Z3_ast convert(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  Term source = term->arguments[0];
  Z3_sort sort = translate_sort(solver, term->sort);
  Z3_ast nearest = Z3_mk_fpa_rne(z3);
  Z3_ast vector = source->sort->kind == SORT_INT ? vector_signed(solver, source) : NULL;
  if (vector)
    return Z3_mk_fpa_to_fp_signed(z3, nearest, vector, sort);
  if (source->sort->kind != SORT_FLOAT && solver->encoding.bits == BITS_ONLY)
    return session_fresh(solver, sort);
  Z3_ast value = translate(solver, source);
  if (source->sort->kind != SORT_FLOAT)
    return Z3_mk_fpa_to_fp_real(
        z3, nearest, source->sort->kind == SORT_INT ? Z3_mk_int2real(z3, value) : value, sort);
  if (term->sort->kind == SORT_FLOAT)
    return Z3_mk_fpa_to_fp_float(z3, nearest, value, sort);
  Z3_ast unknown = session_helper(solver, "unspecified", sort, 1, &value);
  solver->is_approximate = true;
  if (term->sort->kind == SORT_REAL)
    return Z3_mk_ite(z3, is_finite(solver, value), Z3_mk_fpa_to_real(z3, value), unknown);
  Z3_ast whole = Z3_mk_bv2int(z3, whole_part(solver, source, 0), true);
  return Z3_mk_ite(z3, is_modest(solver, source), whole, unknown);
}

Z3_ast translate_float(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  if (term->kind == TERM_FLOAT)
    return translate_literal(solver, term);
  if (term->kind == TERM_CONVERT)
    return convert(solver, term);
  if (term->kind == TERM_FLOAT_FROM_BITS) {
    Term pattern = term_wrap(term->arguments[0], term->sort->bits, false);
    return Z3_mk_fpa_to_fp_bv(z3, vector_low_bits(solver, pattern, term->sort->bits),
                              translate_sort(solver, term->sort));
  }
  Z3_ast a = translate(solver, term->arguments[0]);
  Z3_ast b = translate(solver, term->arguments[term->count - 1]), nearest = Z3_mk_fpa_rne(z3);
  switch (term->kind) {
  case TERM_LESS: return Z3_mk_fpa_lt(z3, a, b);
  case TERM_LESS_EQUAL: return Z3_mk_fpa_leq(z3, a, b);
  case TERM_FLOAT_EQUAL: return Z3_mk_fpa_eq(z3, a, b);
  case TERM_FLOAT_NEGATE: return Z3_mk_fpa_neg(z3, a);
  case TERM_FLOAT_ABS: return Z3_mk_fpa_abs(z3, a);
  case TERM_FLOAT_SQRT: return Z3_mk_fpa_sqrt(z3, nearest, a);
  case TERM_FLOAT_FLOOR: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtn(z3), a);
  case TERM_FLOAT_CEIL: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtp(z3), a);
  case TERM_FLOAT_ADD: return Z3_mk_fpa_add(z3, nearest, a, b);
  case TERM_FLOAT_SUBTRACT: return Z3_mk_fpa_sub(z3, nearest, a, b);
  case TERM_FLOAT_MULTIPLY: return Z3_mk_fpa_mul(z3, nearest, a, b);
  case TERM_FLOAT_DIVIDE: return Z3_mk_fpa_div(z3, nearest, a, b);
  case TERM_FLOAT_IS_NAN: return Z3_mk_fpa_is_nan(z3, a);
  case TERM_FLOAT_IS_INFINITE: return Z3_mk_fpa_is_infinite(z3, a);
  default: g_assert_not_reached();
  }
}

static Term float_operation(TermKind kind, const Sort *sort, Term a) {
  return term_make(kind, sort, 1, &a);
}

static Term is_finite_term(Term value) {
  const Sort *truth = sort_bool(term_table(value));
  return term_not(term_or(float_operation(TERM_FLOAT_IS_NAN, truth, value),
                          float_operation(TERM_FLOAT_IS_INFINITE, truth, value)));
}

// A float that has the number's value wherever it is finite, or NULL.
static Term as_float(Term number) {
  const Sort *wide = sort_float(term_table(number), 64);
  const Term *parts = number->arguments;
  if (number->kind == TERM_CONVERT && parts[0]->sort->kind == SORT_FLOAT) {
    if (number->sort->kind == SORT_REAL)
      return parts[0];
    return term_ite(term_less(parts[0], term_float(parts[0]->sort, 0)),
                    float_operation(TERM_FLOAT_CEIL, parts[0]->sort, parts[0]),
                    float_operation(TERM_FLOAT_FLOOR, parts[0]->sort, parts[0]));
  }
  if (number->kind == TERM_CONVERT && parts[0]->sort->kind == SORT_INT)
    return as_float(parts[0]);
  if (number->sort->kind == SORT_INT && number->least && number->greatest &&
      mpz_sizeinbase(number->least, 2) <= 53 && mpz_sizeinbase(number->greatest, 2) <= 53)
    return term_convert(number, wide);
  if (number->kind == TERM_MULTIPLY && number->count == 2 && number->sort->kind == SORT_REAL) {
    Term minus_one = term_convert(term_small(wide->terms, -1), number->sort);
    Term operand = parts[0] == minus_one || parts[1] == minus_one
                       ? as_float(parts[parts[0] == minus_one])
                       : NULL;
    return operand ? term_negate(operand) : NULL;
  }
  return NULL;
}

static bool comes_from_float(Term number) {
  if (number->kind == TERM_MULTIPLY && number->count == 2)
    return comes_from_float(number->arguments[0]) || comes_from_float(number->arguments[1]);
  if (number->kind == TERM_ITE && number->sort->kind == SORT_REAL)
    return comes_from_float(number->arguments[1]) || comes_from_float(number->arguments[2]);
  return number->kind == TERM_CONVERT && number->arguments[0]->sort->kind == SORT_FLOAT;
}

static Term compare(TermKind kind, Term a, Term b) {
  return term_make(kind == TERM_EQUAL ? TERM_FLOAT_EQUAL : kind, sort_bool(term_table(a)), 2,
                   (Term[]){a, b});
}

// No float lies between a literal and the nearest one to it.
static Term compare_with_literal(TermKind kind, Term value, Term literal, bool is_literal_first) {
  const Sort *real = sort_real(term_table(value));
  Term nearest = term_convert(literal, value->sort), exact = term_convert(literal, real);
  int error = term_float_value(nearest) > 0 ? 1 : -1;
  if (isfinite(term_float_value(nearest)))
    error = mpq_cmp(term_convert(nearest, real)->rational, exact->rational);
  if (error != 0 && kind == TERM_EQUAL)
    return term_bool(real->terms, false);
  if (error != 0)
    kind = (error > 0) == is_literal_first ? TERM_LESS_EQUAL : TERM_LESS;
  return is_literal_first ? compare(kind, nearest, value) : compare(kind, value, nearest);
}

// The comparison in floats, and in `where` when that is right. NULL if there is none.
static Term restate(Term comparison, Term *where) {
  Term a = comparison->arguments[0], b = comparison->arguments[1];
  if (term_is_literal(a) || term_is_literal(b)) {
    Term value = as_float(term_is_literal(a) ? b : a);
    if (!value)
      return NULL;
    *where = is_finite_term(value);
    return compare_with_literal(comparison->kind, value, term_is_literal(a) ? a : b,
                                term_is_literal(a));
  }
  Term x = as_float(a), y = as_float(b);
  if (!x || !y)
    return NULL;
  *where = term_and(is_finite_term(x), is_finite_term(y));
  const Sort *sort = x->sort->bits > y->sort->bits ? x->sort : y->sort;
  return compare(comparison->kind, term_convert(x, sort), term_convert(y, sort));
}

// What the comparison comes to when a float in it has no real value: unknown, but always the same.
static Z3_ast unspecified(Solver *solver, Term comparison) {
  Z3_context z3 = solver->z3;
  if (solver->encoding.bits == BITS_ONLY)
    return session_fresh(solver, Z3_mk_bool_sort(z3));
  solver->is_approximate = true;
  Z3_ast sides[2];
  for (unsigned i = 0; i < 2; i++) {
    Term side = comparison->arguments[i];
    bool is_direct = side->kind == TERM_CONVERT && comes_from_float(side);
    sides[i] = translate(solver, is_direct ? side->arguments[0] : side);
    if (is_direct)
      sides[i] = session_helper(solver, "value", translate_sort(solver, side->sort), 1, &sides[i]);
  }
  if (comparison->kind == TERM_EQUAL)
    return Z3_mk_eq(z3, sides[0], sides[1]);
  return (comparison->kind == TERM_LESS ? Z3_mk_lt : Z3_mk_le)(z3, sides[0], sides[1]);
}

Z3_ast float_comparison(Solver *solver, Term comparison) {
  const Term *sides = comparison->arguments;
  if (solver->encoding.rounds_reals || sides[0]->sort->kind == SORT_FLOAT ||
      (!comes_from_float(sides[0]) && !comes_from_float(sides[1])))
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    if (sides[i]->kind == TERM_ITE && sides[i]->sort->kind == SORT_REAL) {
      Term branches[2];
      for (unsigned j = 0; j < 2; j++) {
        Term parts[2] = {sides[0], sides[1]};
        parts[i] = sides[i]->arguments[j + 1];
        branches[j] = term_rebuild(comparison, parts);
      }
      return translate(solver, term_ite(sides[i]->arguments[0], branches[0], branches[1]));
    }
  Term where, restated = restate(comparison, &where);
  if (!restated)
    return NULL;
  Z3_ast condition = translate(solver, where), then = translate(solver, restated);
  return Z3_mk_ite(solver->z3, condition, then, unspecified(solver, comparison));
}
