// Terms without quantifiers, into Z3's integers, reals, arrays and sequences.
#include "solver/session.h"

static Z3_sort make_sort(Solver *solver, const Sort *sort) {
  Z3_context z3 = solver->z3;
  switch (sort->kind) {
  case SORT_BOOL: return Z3_mk_bool_sort(z3);
  case SORT_INT: return Z3_mk_int_sort(z3);
  case SORT_REAL: return Z3_mk_real_sort(z3);
  case SORT_ARRAY:
    if (solver->engine)
      break;
    return Z3_mk_array_sort(z3, Z3_mk_int_sort(z3), translate_sort(solver, sort->element));
  case SORT_LIST: return Z3_mk_seq_sort(z3, translate_sort(solver, sort->element));
  case SORT_FLOAT:
    if (!solver->encoding.rounds_reals)
      return Z3_mk_fpa_sort(z3, ieee_exponent_bits(sort->bits), ieee_precision(sort->bits));
    solver->is_approximate = true;
    break;
  case SORT_ABSTRACT: break;
  }
  return Z3_mk_uninterpreted_sort(z3, session_name(solver));
}

Z3_sort translate_sort(Solver *solver, const Sort *sort) {
  Z3_sort known = g_hash_table_lookup(solver->sorts, sort);
  if (!known) {
    known = make_sort(solver, sort);
    g_hash_table_insert(solver->sorts, (void *)sort, known);
    if (solver->engine && sort->kind == SORT_ARRAY)
      engine_note_array_sort(solver->engine, sort);
  }
  return known;
}

Z3_ast translate_head(Solver *solver, Term term, const Z3_ast *arguments) {
  if (term->kind == TERM_SELECT)
    return Z3_mk_select(solver->z3, arguments[0], arguments[1]);
  const Symbol *symbol = term->symbol;
  Z3_func_decl function = g_hash_table_lookup(solver->functions, symbol);
  if (!function) {
    Z3_sort domain[symbol->arity + 1];
    for (unsigned i = 0; i < symbol->arity; i++)
      domain[i] = translate_sort(solver, symbol->domain[i]);
    Z3_sort sort = translate_sort(solver, symbol->sort);
    function = Z3_mk_func_decl(solver->z3, session_name(solver), symbol->arity, domain, sort);
    g_hash_table_insert(solver->functions, (void *)symbol, function);
  }
  return Z3_mk_app(solver->z3, function, symbol->arity, arguments);
}

// A value that is at most one turn outside the window needs no remainder, which solvers find hard.
static Z3_ast translate_wrap(Solver *solver, Term term, Z3_ast value) {
  Z3_context z3 = solver->z3;
  Term operand = term->arguments[0];
  Z3_ast size = session_power_of_two(solver, term->bits);
  Z3_ast low = session_small(solver, 0), high = size;
  if (term->is_signed) {
    high = session_power_of_two(solver, term->bits - 1);
    low = Z3_mk_unary_minus(z3, high);
  }
  Z3_ast is_below = Z3_mk_lt(z3, value, low), is_above = Z3_mk_ge(z3, value, high);
  if (!operand->least || !operand->greatest || !term->least ||
      mpz_sizeinbase(operand->least, 2) > term->bits ||
      mpz_sizeinbase(operand->greatest, 2) > term->bits + !term->is_signed) {
    Z3_ast rest = Z3_mk_mod(z3, Z3_mk_sub(z3, 2, (Z3_ast[]){value, low}), size);
    return Z3_mk_ite(z3, Z3_mk_or(z3, 2, (Z3_ast[]){is_below, is_above}),
                     Z3_mk_add(z3, 2, (Z3_ast[]){rest, low}), value);
  }
  Z3_ast wrapped = value;
  if (mpz_cmp(operand->least, term->least) < 0)
    wrapped = Z3_mk_ite(z3, is_below, Z3_mk_add(z3, 2, (Z3_ast[]){value, size}), wrapped);
  if (mpz_cmp(operand->greatest, term->greatest) > 0)
    wrapped = Z3_mk_ite(z3, is_above, Z3_mk_sub(z3, 2, (Z3_ast[]){value, size}), wrapped);
  return wrapped;
}

// A quotient that has only a few values is found by comparisons, which need no rounding. NULL if
// it may have more.
static Z3_ast quotient_by_cases(Solver *solver, Term dividend, Z3_ast value, mpz_srcptr divisor) {
  enum { MOST_CASES = 8 };
  if (!solver->encoding.models_quantifiers || !dividend->least || !dividend->greatest ||
      mpz_sgn(dividend->least) < 0 || !mpz_fits_sint_p(divisor) || mpz_sgn(divisor) <= 0 ||
      mpz_cmp_si(dividend->greatest, mpz_get_si(divisor) * MOST_CASES) >= 0 ||
      !is_ground(solver, dividend))
    return NULL;
  Z3_context z3 = solver->z3;
  long step = mpz_get_si(divisor);
  Z3_ast quotient = session_small(solver, 0);
  for (int count = 1; mpz_cmp_si(dividend->greatest, count * step) >= 0; count++) {
    Z3_ast start = Z3_mk_int64(z3, count * step, Z3_mk_int_sort(z3));
    quotient = Z3_mk_ite(z3, Z3_mk_ge(z3, value, start), session_small(solver, count), quotient);
  }
  return quotient;
}

Z3_ast translate_division(Solver *solver, TermKind kind, Term dividend, Term divisor) {
  Z3_context z3 = solver->z3;
  Z3_ast a = translate(solver, dividend), b = translate(solver, divisor);
  Z3_ast quotient = divisor->kind == TERM_INTEGER
                        ? quotient_by_cases(solver, dividend, a, divisor->integer)
                        : NULL;
  if (!quotient)
    return (kind == TERM_DIV ? Z3_mk_div : Z3_mk_mod)(z3, a, b);
  return kind == TERM_DIV
             ? quotient
             : Z3_mk_sub(z3, 2, (Z3_ast[]){a, Z3_mk_mul(z3, 2, (Z3_ast[]){b, quotient})});
}

static Z3_ast translate_real(Solver *solver, mpq_srcptr value) {
  g_autofree char *digits =
      g_malloc(mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + 3);
  return Z3_mk_numeral(solver->z3, mpq_get_str(digits, 10, value), Z3_mk_real_sort(solver->z3));
}

static Z3_ast translate_application(Solver *solver, Term term, const Z3_ast *arguments) {
  const Symbol *symbol = term->symbol;
  if (!solver->is_evaluating && (symbol->body || symbol->cases || symbol->axioms ||
                                 (symbol->arity > 0 && (symbol->least || symbol->greatest))))
    list_add(solver->pending, term);
  return bounds_state(solver, term, translate_head(solver, term, arguments));
}

static Z3_ast translate_operation(Solver *solver, Term term, const Z3_ast *arguments) {
  Z3_context z3 = solver->z3;
  Z3_ast a = arguments[0], b = arguments[term->count > 1];
  switch (term->kind) {
  case TERM_TRUE: return Z3_mk_true(z3);
  case TERM_FALSE: return Z3_mk_false(z3);
  case TERM_INTEGER: return session_numeral(solver, term->integer, Z3_mk_int_sort(z3));
  case TERM_REAL: return translate_real(solver, term->rational);
  case TERM_APPLY: return translate_application(solver, term, arguments);
  case TERM_NOT: return Z3_mk_not(z3, a);
  case TERM_AND: return Z3_mk_and(z3, term->count, arguments);
  case TERM_OR: return Z3_mk_or(z3, term->count, arguments);
  case TERM_ITE: return Z3_mk_ite(z3, a, b, arguments[2]);
  case TERM_EQUAL:
    // Bounds are stated cell by cell, so a model could tell arrays apart by a cell without any.
    solver->is_approximate |= term->arguments[0]->sort->kind == SORT_ARRAY;
    return Z3_mk_eq(z3, a, b);
  case TERM_LESS_EQUAL: return Z3_mk_le(z3, a, b);
  case TERM_LESS: return Z3_mk_lt(z3, a, b);
  case TERM_ADD: return Z3_mk_add(z3, term->count, arguments);
  case TERM_MULTIPLY: return Z3_mk_mul(z3, term->count, arguments);
  case TERM_DIV:
  case TERM_MOD:
    return translate_division(solver, term->kind, term->arguments[0], term->arguments[1]);
  case TERM_WRAP: return translate_wrap(solver, term, a);
  case TERM_CONVERT:
    return term->sort->kind == SORT_REAL ? Z3_mk_int2real(z3, a) : Z3_mk_real2int(z3, a);
  case TERM_SELECT: return bounds_state(solver, term, Z3_mk_select(z3, a, b));
  case TERM_STORE: return Z3_mk_store(z3, a, b, arguments[2]);
  case TERM_CONSTANT_ARRAY: return Z3_mk_const_array(z3, Z3_mk_int_sort(z3), a);
  case TERM_LIST_EMPTY: return Z3_mk_seq_empty(z3, translate_sort(solver, term->sort));
  case TERM_LIST_UNIT: return Z3_mk_seq_unit(z3, a);
  case TERM_LIST_CONCAT: return Z3_mk_seq_concat(z3, term->count, arguments);
  case TERM_LIST_LENGTH: return Z3_mk_seq_length(z3, a);
  case TERM_LIST_NTH: return Z3_mk_seq_nth(z3, a, b);
  default: g_assert_not_reached();
  }
}

static bool is_float_operation(Term term) {
  if (term->kind == TERM_FLOAT ||
      (term->kind >= TERM_FLOAT_NEGATE && term->kind <= TERM_FLOAT_FROM_BITS))
    return true;
  return (term->kind == TERM_CONVERT || term->kind == TERM_LESS || term->kind == TERM_LESS_EQUAL) &&
         (term->sort->kind == SORT_FLOAT || term->arguments[0]->sort->kind == SORT_FLOAT);
}

static bool is_comparison(Term term) {
  return term->kind == TERM_EQUAL || term->kind == TERM_LESS || term->kind == TERM_LESS_EQUAL;
}

// Whether BITS_ONLY has no way to say it.
static bool is_beyond_bits(Term term) {
  if (term->sort->kind != SORT_BOOL && term->sort->kind != SORT_FLOAT)
    return false;
  if (term->kind == TERM_CONVERT || term->kind == TERM_FLOAT_FROM_BITS)
    return term->arguments[0]->sort->kind != SORT_FLOAT &&
           !(term->arguments[0]->least && term->arguments[0]->greatest);
  if (is_comparison(term))
    return term->arguments[0]->sort->kind != SORT_BOOL &&
           term->arguments[0]->sort->kind != SORT_FLOAT;
  return term->kind == TERM_APPLY || term->kind >= TERM_SELECT;
}

// For the engine, which gives quantifiers and arrays their meaning itself. NULL for other kinds.
static Z3_ast translate_opaque(Solver *solver, Term term) {
  static const char *const NAMES[] = {
      [TERM_SELECT] = "read", [TERM_STORE] = "write", [TERM_CONSTANT_ARRAY] = "fill"};
  if (term->kind == TERM_FORALL || term->kind == TERM_EXISTS || term->kind == TERM_ARRAY_WITHIN)
    return session_fresh(solver, translate_sort(solver, term->sort));
  if (term->kind >= G_N_ELEMENTS(NAMES) || !NAMES[term->kind])
    return NULL;
  Z3_ast arguments[3];
  for (unsigned i = 0; i < term->count; i++)
    arguments[i] = translate(solver, term->arguments[i]);
  Z3_sort sort = translate_sort(solver, term->sort);
  return bounds_state(solver, term,
                      session_helper(solver, NAMES[term->kind], sort, term->count, arguments));
}

// The kinds that have a translation of their own; NULL for the rest.
static Z3_ast translate_special(Solver *solver, Term term) {
  if (is_comparison(term)) {
    Z3_ast comparison = float_comparison(solver, term);
    if (!comparison)
      comparison = vector_comparison(solver, term);
    if (comparison)
      return comparison;
  }
  if (solver->encoding.bits == BITS_ONLY && is_beyond_bits(term))
    return session_fresh(solver, translate_sort(solver, term->sort));
  if (is_float_operation(term))
    return (solver->encoding.rounds_reals ? translate_rounded : translate_float)(solver, term);
  if (term->kind >= TERM_BIT_AND && term->kind <= TERM_SHIFT_RIGHT)
    return translate_bits(solver, term);
  if (term->kind == TERM_WRAP && term->arguments[0]->kind == TERM_CONVERT &&
      !solver->encoding.rounds_reals && vector_can_compute(term->arguments[0]))
    return vector_integer(solver, term);
  switch (term->kind) {
  case TERM_ARRAY_WITHIN: return translate_within(solver, term);
  case TERM_LAMBDA: return translate_lambda(solver, term);
  case TERM_FORALL:
  case TERM_EXISTS: return translate_formula(solver, term, POLARITY_BOTH);
  default: return NULL;
  }
}

Z3_ast translate(Solver *solver, Term term) {
  Z3_ast result = session_recall(solver, term, MEMO_VALUE);
  if (result)
    return result;
  result = solver->engine ? translate_opaque(solver, term) : NULL;
  bool may_split = !result && !solver->encoding.takes_whole_tables && is_ground(solver, term);
  Term cases = may_split ? table_read_as_cases(term) : NULL;
  if (cases)
    result = bounds_state(solver, term, translate(solver, cases));
  if (!result)
    result = translate_special(solver, term);
  if (!result) {
    g_autofree Z3_ast *arguments = g_new0(Z3_ast, term->count + 1);
    for (unsigned i = 0; i < term->count; i++)
      arguments[i] = translate(solver, term->arguments[i]);
    result = translate_operation(solver, term, arguments);
  }
  session_remember(solver, term, MEMO_VALUE, result);
  deferral_note_term(solver, term);
  if (term->sort->kind == SORT_ARRAY)
    bounds_note_array(solver, term);
  else if (term_is_constant(term))
    quantifiers_note_constant(solver, term);
  return result;
}
