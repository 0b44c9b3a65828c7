// The memory of translations, and small builders that all of its parts use.
#include "solver/session.h"

static void *memo_key(Term term, unsigned what) {
  G_STATIC_ASSERT(sizeof(gsize) == 8);
  return GSIZE_TO_POINTER(((gsize)what << 32) + term->id + ((gsize)what << 20) + 1);
}

Z3_ast session_recall(const Solver *solver, Term term, unsigned what) {
  return g_hash_table_lookup(solver->memo, memo_key(term, what));
}

Z3_ast session_remember(Solver *solver, Term term, unsigned what, Z3_ast translation) {
  void *key = memo_key(term, what);
  if (g_hash_table_insert(solver->memo, key, translation) && !solver->is_evaluating)
    g_array_append_val(solver->trail, key);
  return translation;
}

void session_side_fact(Solver *solver, Z3_ast fact) {
  if (!solver->is_evaluating)
    Z3_solver_assert(solver->z3, solver->solver, fact);
}

void session_assume(Solver *solver, Term formula) {
  if (solver->engine)
    engine_assert(solver->engine, formula, GENERATION_HYPOTHESIS);
  else
    session_side_fact(solver, translate_formula(solver, formula, POLARITY_POSITIVE));
}

// Names are numbers in order of use, so that the user's own cannot sway the search.
Z3_symbol session_name(Solver *solver) {
  char name[16];
  g_snprintf(name, sizeof name, "s%u", solver->name_count++);
  return Z3_mk_string_symbol(solver->z3, name);
}

Z3_ast session_fresh(Solver *solver, Z3_sort sort) {
  return Z3_mk_const(solver->z3, session_name(solver), sort);
}

Z3_ast session_helper(Solver *solver, const char *name, Z3_sort sort, unsigned count,
                      const Z3_ast *arguments) {
  Z3_context z3 = solver->z3;
  Z3_sort domain[count + 1];
  for (unsigned i = 0; i < count; i++)
    domain[i] = Z3_get_sort(z3, arguments[i]);
  return Z3_mk_app(z3, Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, name), count, domain, sort),
                   count, arguments);
}

Z3_ast session_and(Solver *solver, Z3_ast a, Z3_ast b) {
  return Z3_mk_and(solver->z3, 2, (Z3_ast[]){a, b});
}

Z3_ast session_numeral(Solver *solver, mpz_srcptr value, Z3_sort sort) {
  if (mpz_fits_slong_p(value))
    return Z3_mk_int64(solver->z3, mpz_get_si(value), sort);
  g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 10) + 2);
  return Z3_mk_numeral(solver->z3, mpz_get_str(digits, 10, value), sort);
}

Z3_ast session_small(Solver *solver, int value) {
  return Z3_mk_int(solver->z3, value, Z3_mk_int_sort(solver->z3));
}

Z3_ast session_power_of_two(Solver *solver, unsigned exponent) {
  mpz_t power;
  mpz_init(power);
  mpz_setbit(power, exponent);
  Z3_ast numeral = session_numeral(solver, power, Z3_mk_int_sort(solver->z3));
  mpz_clear(power);
  return numeral;
}

Z3_ast session_between(Solver *solver, mpz_srcptr least, Z3_ast value, mpz_srcptr greatest) {
  Z3_context z3 = solver->z3;
  Z3_ast limits[2];
  unsigned count = 0;
  if (least)
    limits[count++] = Z3_mk_ge(z3, value, session_numeral(solver, least, Z3_mk_int_sort(z3)));
  if (greatest)
    limits[count++] = Z3_mk_le(z3, value, session_numeral(solver, greatest, Z3_mk_int_sort(z3)));
  return count ? Z3_mk_and(z3, count, limits) : Z3_mk_true(z3);
}

bool is_ground(Solver *solver, Term term) {
  if (term_is_literal(term))
    return true;
  int known = GPOINTER_TO_INT(term_memo_get(solver->variables, term_key(term, 0)));
  if (known || term->count == 0)
    return known != HOLDS_VARIABLE;
  bool result = true;
  for (unsigned i = 0; i < term->count && result; i++)
    result = is_ground(solver, term->arguments[i]);
  term_memo_set(solver->variables, term_key(term, 0),
                GINT_TO_POINTER(result ? HOLDS_NO_VARIABLE : HOLDS_VARIABLE));
  return result;
}

Term session_variable(Solver *solver, const char *name, const Sort *sort) {
  Term variable = term_fresh(name, sort);
  term_memo_set(solver->variables, term_key(variable, 0), GINT_TO_POINTER(HOLDS_VARIABLE));
  return variable;
}

void term_set_variables(TermMemo *held, Term term, size_t variables) {
  term_memo_set(held, term_key(term, 0), GSIZE_TO_POINTER(variables));
}

size_t term_variables(TermMemo *held, Term term) {
  const MemoSlot *known = term_memo_slot(held, term_key(term, 0));
  if (known->key)
    return GPOINTER_TO_SIZE(known->value);
  size_t variables = 0;
  for (unsigned i = 0; i < term->count; i++)
    variables |= term_variables(held, term->arguments[i]);
  term_set_variables(held, term, variables);
  return variables;
}
