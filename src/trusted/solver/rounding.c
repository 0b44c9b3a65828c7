// Floats as reals with rounding errors: weaker than IEEE 754's bits, and far quicker. A float is an
// unknown with a real value and flags for NaN and infinity, and each operation that occurs gets
// facts about those. The value of an infinity is only a sign.
#include "solver/session.h"

#include <math.h>

typedef struct {
  Z3_ast value, is_nan, is_infinite, is_finite;
} View;

static View view_of(Solver *solver, Z3_ast number) {
  Z3_context z3 = solver->z3;
  View view = {session_helper(solver, "value", Z3_mk_real_sort(z3), 1, &number),
               session_helper(solver, "nan", Z3_mk_bool_sort(z3), 1, &number),
               session_helper(solver, "infinite", Z3_mk_bool_sort(z3), 1, &number), NULL};
  view.is_finite = Z3_mk_not(z3, Z3_mk_or(z3, 2, (Z3_ast[]){view.is_nan, view.is_infinite}));
  return view;
}

static Z3_ast real_of(Solver *solver, Real value) {
  Term wide = term_float(sort_float(solver->terms, 128), value);
  return translate(solver, term_convert(wide, sort_real(solver->terms)));
}

static Z3_ast magnitude(Solver *solver, Z3_ast value) {
  Z3_context z3 = solver->z3;
  return Z3_mk_ite(z3, Z3_mk_ge(z3, value, real_of(solver, 0)), value,
                   Z3_mk_unary_minus(z3, value));
}

static Z3_ast largest(Solver *solver, const Sort *sort) {
  return real_of(solver, ieee_largest(sort->bits));
}

// Above every finite value. It is the same for float and double.
static Z3_ast beyond(Solver *solver, const Sort *sort) {
  return Z3_mk_mul(
      solver->z3, 2,
      (Z3_ast[]){real_of(solver, 2), real_of(solver, ieee_largest(MAX(sort->bits, 64)))});
}

static void state_if(Solver *solver, Z3_ast condition, Z3_ast fact) {
  session_side_fact(solver, Z3_mk_implies(solver->z3, condition, fact));
}

static View view(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  View result = view_of(solver, translate(solver, term));
  if (is_ground(solver, term) && !session_recall(solver, term, MEMO_MARK)) {
    session_remember(solver, term, MEMO_MARK, result.value);
    Z3_ast size = magnitude(solver, result.value);
    state_if(solver, result.is_finite, Z3_mk_le(z3, size, largest(solver, term->sort)));
    state_if(solver, result.is_infinite,
             session_and(solver, Z3_mk_not(z3, result.is_nan),
                         Z3_mk_eq(z3, size, beyond(solver, term->sort))));
  }
  return result;
}

// Rounding never crosses a value that is itself a float.
static void state_order(Solver *solver, Z3_ast where, Z3_ast exact, Z3_ast rounded, Z3_ast mark) {
  Z3_context z3 = solver->z3;
  state_if(solver, session_and(solver, where, Z3_mk_le(z3, exact, mark)),
           Z3_mk_le(z3, rounded, mark));
  state_if(solver, session_and(solver, where, Z3_mk_ge(z3, exact, mark)),
           Z3_mk_ge(z3, rounded, mark));
}

// Where `is_defined`, the result is `exact` rounded to the nearest float.
static void state_rounding(Solver *solver, Term term, View result, Z3_ast is_defined,
                           Z3_ast exact) {
  Z3_context z3 = solver->z3;
  unsigned bits = term->sort->bits;
  Z3_ast size = magnitude(solver, exact);
  Z3_ast fits = session_and(solver, is_defined, Z3_mk_le(z3, size, largest(solver, term->sort)));
  Z3_ast relative = real_of(solver, ldexp(1, -(int)ieee_precision(bits)));
  Z3_ast error = Z3_mk_add(z3, 2,
                           (Z3_ast[]){Z3_mk_mul(z3, 2, (Z3_ast[]){relative, size}),
                                      real_of(solver, ieee_least(MIN(bits, 64)))});
  Z3_ast difference = Z3_mk_sub(z3, 2, (Z3_ast[]){result.value, exact});
  state_if(solver, is_defined, Z3_mk_not(z3, result.is_nan));
  state_if(
      solver, fits,
      session_and(solver, result.is_finite, Z3_mk_le(z3, magnitude(solver, difference), error)));
  for (int mark = -1; mark <= 1; mark++)
    state_order(solver, is_defined, exact, result.value, real_of(solver, mark));
  for (unsigned i = 0; i < term->count; i++) {
    Term operand = term->arguments[i];
    if (operand->sort == term->sort)
      state_order(solver, is_defined, exact, result.value, view(solver, operand).value);
  }
}

static void state_conversion(Solver *solver, Term term, View result) {
  Z3_context z3 = solver->z3;
  Term source = term->arguments[0];
  if (source->sort->kind == SORT_FLOAT) {
    View from = view(solver, source);
    session_side_fact(solver, Z3_mk_eq(z3, result.is_nan, from.is_nan));
    if (source->sort->bits > term->sort->bits) {
      state_rounding(solver, term, result, from.is_finite, from.value);
      return;
    }
    session_side_fact(solver, Z3_mk_eq(z3, result.is_infinite, from.is_infinite));
    bool keeps_infinity = term->sort->bits <= 64;
    state_if(solver, keeps_infinity ? Z3_mk_not(z3, from.is_nan) : from.is_finite,
             Z3_mk_eq(z3, result.value, from.value));
    if (!keeps_infinity)
      state_order(solver, from.is_infinite, from.value, result.value, real_of(solver, 0));
    return;
  }
  Z3_ast exact = translate(solver, term_convert(source, sort_real(solver->terms)));
  state_rounding(solver, term, result, Z3_mk_true(z3), exact);
  Z3_ast limit = real_of(solver, ldexp(1, (int)ieee_precision(term->sort->bits)));
  if (source->sort->kind == SORT_INT)
    state_if(solver, Z3_mk_le(z3, magnitude(solver, exact), limit),
             Z3_mk_eq(z3, result.value, exact));
}

static void state_operation(Solver *solver, Term term, View result) {
  Z3_context z3 = solver->z3;
  View a = view(solver, term->arguments[0]), b = view(solver, term->arguments[term->count - 1]);
  Z3_ast are_finite = session_and(solver, a.is_finite, b.is_finite), zero = real_of(solver, 0);
  Z3_ast values[] = {a.value, b.value};
  switch (term->kind) {
  case TERM_FLOAT_ADD:
    state_rounding(solver, term, result, are_finite, Z3_mk_add(z3, 2, values));
    break;
  case TERM_FLOAT_SUBTRACT:
    state_rounding(solver, term, result, are_finite, Z3_mk_sub(z3, 2, values));
    break;
  case TERM_FLOAT_MULTIPLY:
    state_rounding(solver, term, result, are_finite, Z3_mk_mul(z3, 2, values));
    break;
  case TERM_FLOAT_DIVIDE:
    state_rounding(solver, term, result,
                   session_and(solver, are_finite, Z3_mk_not(z3, Z3_mk_eq(z3, b.value, zero))),
                   Z3_mk_div(z3, a.value, b.value));
    break;
  case TERM_FLOAT_SQRT: {
    Z3_ast root = session_fresh(solver, Z3_mk_real_sort(z3));
    Z3_ast is_defined = session_and(solver, are_finite, Z3_mk_ge(z3, a.value, zero));
    Z3_ast is_root = Z3_mk_eq(z3, Z3_mk_mul(z3, 2, (Z3_ast[]){root, root}), a.value);
    state_if(solver, is_defined,
             Z3_mk_and(z3, 3, (Z3_ast[]){Z3_mk_ge(z3, root, zero), is_root, result.is_finite}));
    state_rounding(solver, term, result, is_defined, root);
    break;
  }
  case TERM_FLOAT_FLOOR:
  case TERM_FLOAT_CEIL: {
    bool is_up = term->kind == TERM_FLOAT_CEIL;
    Z3_ast whole =
        Z3_mk_int2real(z3, Z3_mk_real2int(z3, is_up ? Z3_mk_unary_minus(z3, a.value) : a.value));
    state_if(solver, are_finite,
             session_and(solver, result.is_finite,
                         Z3_mk_eq(z3, result.value, is_up ? Z3_mk_unary_minus(z3, whole) : whole)));
    break;
  }
  default:
    session_side_fact(solver, Z3_mk_eq(z3, result.is_nan, a.is_nan));
    session_side_fact(solver, Z3_mk_eq(z3, result.is_infinite, a.is_infinite));
    state_if(solver, Z3_mk_not(z3, a.is_nan),
             Z3_mk_eq(z3, result.value,
                      term->kind == TERM_FLOAT_ABS ? magnitude(solver, a.value)
                                                   : Z3_mk_unary_minus(z3, a.value)));
  }
}

static Z3_ast translate_literal(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  Z3_ast number = session_fresh(solver, translate_sort(solver, term->sort));
  View result = view_of(solver, number);
  Real value = term_float_value(term);
  session_side_fact(solver, isnan(value) ? result.is_nan : Z3_mk_not(z3, result.is_nan));
  session_side_fact(solver, isinf(value) ? result.is_infinite : Z3_mk_not(z3, result.is_infinite));
  if (isfinite(value))
    session_side_fact(solver, Z3_mk_eq(z3, result.value, real_of(solver, value)));
  else if (isinf(value))
    session_side_fact(solver,
                      (value > 0 ? Z3_mk_gt : Z3_mk_lt)(z3, result.value, real_of(solver, 0)));
  return number;
}

static Z3_ast translate_result(Solver *solver, Term term) {
  Z3_ast operands[] = {translate(solver, term->arguments[0]),
                       translate(solver, term->arguments[term->count - 1])};
  const char *name = arena_printf(solver->arena, "float %d", term->kind);
  Z3_ast number =
      session_helper(solver, name, translate_sort(solver, term->sort), term->count, operands);
  if (!is_ground(solver, term) || term->kind == TERM_FLOAT_FROM_BITS)
    return number;
  (term->kind == TERM_CONVERT ? state_conversion : state_operation)(solver, term,
                                                                    view_of(solver, number));
  return number;
}

static Z3_ast translate_number(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  Z3_ast number = translate(solver, term->arguments[0]);
  View a = view(solver, term->arguments[0]);
  Z3_ast value = a.value;
  if (term->sort->kind == SORT_INT)
    value = Z3_mk_ite(z3, Z3_mk_ge(z3, value, real_of(solver, 0)), Z3_mk_real2int(z3, value),
                      Z3_mk_unary_minus(z3, Z3_mk_real2int(z3, Z3_mk_unary_minus(z3, value))));
  return Z3_mk_ite(z3, a.is_finite, value,
                   session_helper(solver, "unspecified", Z3_get_sort(z3, value), 1, &number));
}

Z3_ast translate_rounded(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  solver->is_approximate = true;
  if (term->kind == TERM_FLOAT)
    return translate_literal(solver, term);
  if (term->sort->kind == SORT_FLOAT)
    return translate_result(solver, term);
  if (term->kind == TERM_CONVERT)
    return translate_number(solver, term);
  View a = view(solver, term->arguments[0]), b = view(solver, term->arguments[term->count - 1]);
  Z3_ast (*compare)(Z3_context, Z3_ast, Z3_ast) = Z3_mk_eq;
  switch (term->kind) {
  case TERM_FLOAT_IS_NAN: return a.is_nan;
  case TERM_FLOAT_IS_INFINITE: return a.is_infinite;
  case TERM_LESS: compare = Z3_mk_lt; break;
  case TERM_LESS_EQUAL: compare = Z3_mk_le; break;
  default: break;
  }
  return Z3_mk_and(
      z3, 3,
      (Z3_ast[]){Z3_mk_not(z3, a.is_nan), Z3_mk_not(z3, b.is_nan), compare(z3, a.value, b.value)});
}
