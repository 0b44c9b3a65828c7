// The bounds of symbols, as facts. Those of an array are stated for the cells that are read, and
// ARRAY_WITHIN is a predicate that is established for the arrays that occur.
#include "solver/session.h"

static bool has_bound(Term term) {
  return term->least || term->greatest;
}

static const GPtrArray *bases_of(Solver *solver, Term array);

static void add_bases(GPtrArray *bases, const GPtrArray *more) {
  FOR_EACH(TermNode, base, more)
    if (!g_ptr_array_find(bases, base, NULL))
      list_add(bases, base);
}

// The arrays, none of them a store or a choice, from which `array` has its unwritten cells.
static const GPtrArray *bases_of(Solver *solver, Term array) {
  GPtrArray *bases = g_hash_table_lookup(solver->bases, array);
  if (bases)
    return bases;
  if (array->kind == TERM_STORE) {
    bases = (GPtrArray *)bases_of(solver, array->arguments[0]);
    g_hash_table_insert(solver->bases, (void *)array, bases);
    return bases;
  }
  bases = arena_list(solver->arena);
  Term heap = array->kind == TERM_SELECT ? array->arguments[0] : array;
  if (array->kind == TERM_ITE) {
    add_bases(bases, bases_of(solver, array->arguments[1]));
    add_bases(bases, bases_of(solver, array->arguments[2]));
  } else if (heap->kind == TERM_STORE) {
    add_bases(bases, bases_of(solver, heap->arguments[2]));
    add_bases(bases, bases_of(solver, term_select(heap->arguments[0], array->arguments[1])));
  } else if (heap->kind == TERM_ITE) {
    add_bases(bases, bases_of(solver, term_select(heap->arguments[1], array->arguments[1])));
    add_bases(bases, bases_of(solver, term_select(heap->arguments[2], array->arguments[1])));
  } else if (has_bound(array) && (array->kind == TERM_APPLY || array->kind == TERM_SELECT)) {
    list_add(bases, array);
  }
  g_hash_table_insert(solver->bases, (void *)array, bases);
  return bases;
}

// A model knows nothing of a term that the formulas never met.
static Z3_ast clamp(Solver *solver, Term term, Z3_ast value) {
  Z3_ast plain = session_small(solver, 0);
  if (term->least && mpz_sgn(term->least) > 0)
    plain = session_numeral(solver, term->least, Z3_mk_int_sort(solver->z3));
  if (term->greatest && mpz_sgn(term->greatest) < 0)
    plain = session_numeral(solver, term->greatest, Z3_mk_int_sort(solver->z3));
  return Z3_mk_ite(solver->z3, session_between(solver, term->least, value, term->greatest), value,
                   plain);
}

Z3_ast bounds_state(Solver *solver, Term term, Z3_ast value) {
  if (term->sort->kind != SORT_INT)
    return value;
  if (solver->is_evaluating)
    return has_bound(term) ? clamp(solver, term, value) : value;
  if (!is_ground(solver, term))
    return value;
  if (has_bound(term))
    session_side_fact(solver, session_between(solver, term->least, value, term->greatest));
  if (term->kind == TERM_SELECT) {
    FOR_EACH(TermNode, base, bases_of(solver, term->arguments[0]))
      if (base != term->arguments[0] &&
          (base->least != term->least || base->greatest != term->greatest))
        translate(solver, term_select(base, term->arguments[1]));
  }
  return value;
}

static Z3_ast within_atom(Solver *solver, Term range, Z3_ast array) {
  Arena *arena = solver->arena;
  const char *name = arena_printf(arena, "within %s %s", term_print(arena, range->arguments[1]),
                                  term_print(arena, range->arguments[2]));
  return session_helper(solver, name, Z3_mk_bool_sort(solver->z3), 1, &array);
}

static Z3_ast lies_within(Solver *solver, Term range, Term value) {
  Z3_ast translation = translate(solver, value);
  if (value->sort->kind == SORT_ARRAY)
    return within_atom(solver, range, translation);
  return session_between(solver, range->arguments[1]->integer, translation,
                         range->arguments[2]->integer);
}

// States what makes the array lie within the range.
static void establish(Solver *solver, Term range, Term array) {
  const Term *parts = array->arguments;
  Term claim = term_make(TERM_ARRAY_WITHIN, range->sort, 3,
                         (Term[]){array, range->arguments[1], range->arguments[2]});
  Z3_ast cause;
  if (claim->kind == TERM_TRUE)
    cause = Z3_mk_true(solver->z3);
  else if (array->kind == TERM_STORE || array->kind == TERM_ITE)
    cause = session_and(solver, lies_within(solver, range, parts[array->kind == TERM_ITE]),
                        lies_within(solver, range, parts[2]));
  else if (array->kind == TERM_SELECT || array->kind == TERM_CONSTANT_ARRAY)
    cause = lies_within(solver, range, parts[0]);
  else
    return;
  session_side_fact(solver, Z3_mk_implies(solver->z3, cause, lies_within(solver, range, array)));
}

// For all indices, `condition` bounds the cell of `array`, which is over `variables`.
static void bound_cells(Solver *solver, GPtrArray *variables, Z3_ast array, Z3_ast condition,
                        mpz_srcptr least, mpz_srcptr greatest) {
  Z3_context z3 = solver->z3;
  while (Z3_get_sort_kind(z3, Z3_get_sort(z3, array)) == Z3_ARRAY_SORT) {
    Z3_ast index = session_fresh(solver, Z3_mk_int_sort(z3));
    list_add(variables, index);
    array = Z3_mk_select(z3, array, index);
  }
  Z3_ast body = session_between(solver, least, array, greatest);
  Z3_pattern pattern = Z3_mk_pattern(z3, condition ? 2 : 1, (Z3_ast[]){array, condition});
  session_side_fact(
      solver, Z3_mk_forall_const(z3, 0, variables->len, (const Z3_app *)variables->pdata, 1,
                                 &pattern, condition ? Z3_mk_implies(z3, condition, body) : body));
}

void bounds_note_array(Solver *solver, Term array) {
  const Sort *innermost = array->sort;
  while (innermost->kind == SORT_ARRAY)
    innermost = innermost->element;
  if (solver->is_evaluating || innermost->kind != SORT_INT || !is_ground(solver, array))
    return;
  list_add(solver->arrays, array);
  FOR_EACH(TermNode, range, solver->ranges)
    establish(solver, range, array);
  if (solver->encoding.bounds_all_cells && array->kind == TERM_APPLY && has_bound(array) &&
      term_is_constant(array))
    bound_cells(solver, arena_list(solver->arena), translate(solver, array), NULL, array->least,
                array->greatest);
}

static bool is_new_range(const Solver *solver, Term within) {
  FOR_EACH(TermNode, range, solver->ranges)
    if (range->arguments[1] == within->arguments[1] && range->arguments[2] == within->arguments[2])
      return false;
  return true;
}

Z3_ast translate_within(Solver *solver, Term within) {
  Term array = within->arguments[0];
  Z3_ast atom = lies_within(solver, within, array);
  solver->is_approximate = true;
  if (solver->is_evaluating)
    return atom;
  if (is_new_range(solver, within)) {
    list_add(solver->ranges, within);
    FOR_EACH(TermNode, known, solver->arrays)
      establish(solver, within, known);
  }
  if (is_ground(solver, array)) {
    Z3_ast name = session_fresh(solver, translate_sort(solver, array->sort));
    session_side_fact(solver, Z3_mk_eq(solver->z3, name, translate(solver, array)));
    bound_cells(solver, arena_list(solver->arena), name, within_atom(solver, within, name),
                within->arguments[1]->integer, within->arguments[2]->integer);
  }
  return atom;
}
