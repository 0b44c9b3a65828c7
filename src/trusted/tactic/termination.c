// Guesses, from its guards and parameters, the measures by which a recursive definition ends.
#include "logic/definition.h"
#include "tactic/search.h"

enum { MOST_COMBINATIONS = 200 };
#define SECONDS_PER_CHECK 0.05

static void add_measure(GPtrArray *measures, Term measure) {
  if (!g_ptr_array_find(measures, measure, NULL) && !(features_of(1, &measure) & FEATURE_RECURSION))
    list_add(measures, measure);
}

static GPtrArray *guess_measures(const Symbol *symbol) {
  Terms *terms = symbol->sort->terms;
  GPtrArray *measures = arena_list(terms_arena(terms));
  FOR_EACH(const Use, use, symbol_recursive_calls(symbol)) {
    g_autoptr(GPtrArray) guards = g_ptr_array_new();
    term_conjuncts(use->condition, guards);
    FOR_EACH(TermNode, guard, guards)
      if (!use->is_quantified && guard->kind == TERM_LESS_EQUAL &&
          guard->arguments[0]->sort->kind == SORT_INT)
        add_measure(measures, term_subtract(guard->arguments[1], guard->arguments[0]));
  }
  Term total = term_small(terms, 0);
  for (unsigned i = 0; i < symbol->arity; i++) {
    Term parameter = symbol->parameters[i];
    if (parameter->sort->kind == SORT_LIST)
      add_measure(measures, term_make(TERM_LIST_LENGTH, sort_int(terms), 1, &parameter));
    if (parameter->sort->kind != SORT_INT)
      continue;
    Term size =
        term_ite(term_less(parameter, term_small(terms, 0)), term_negate(parameter), parameter);
    add_measure(measures, parameter);
    add_measure(measures, size);
    total = term_add(total, size);
  }
  add_measure(measures, total);
  return measures;
}

static bool is_valid(Term claim, void *solver) {
  solver_push(solver);
  solver_assert(solver, term_not(claim));
  bool is_proved = solver_check(solver, SECONDS_PER_CHECK, 0, NULL) == ANSWER_UNSAT;
  solver_pop(solver);
  return is_proved;
}

// `guesses` has a list of measures for each symbol of the cycle.
static bool settle_some_call(Descent *descent, const GPtrArray *guesses) {
  Term chosen[guesses->len];
  for (unsigned combination = 0; combination < MOST_COMBINATIONS; combination++) {
    unsigned rest = combination;
    for (unsigned i = 0; i < guesses->len; i++) {
      const GPtrArray *measures = guesses->pdata[i];
      chosen[i] = measures->pdata[rest % measures->len];
      rest /= measures->len;
    }
    if (rest > 0)
      break;
    if (descent_try(descent, chosen))
      return true;
  }
  return false;
}

static const Descent *search(const Symbol *symbol, Solver *solver) {
  Descent *descent = descent_new(symbol, solver ? is_valid : NULL, solver);
  g_autoptr(GPtrArray) guesses = g_ptr_array_new();
  FOR_EACH(const Symbol, member, symbol_cycle(symbol))
    list_add(guesses, guess_measures(member));
  while (!descent_ends(descent) && settle_some_call(descent, guesses))
    continue;
  return descent;
}

const Descent *recursion_plain_descent(const Symbol *symbol) {
  return search(symbol, NULL);
}

const Descent *recursion_descent(const Symbol *symbol) {
  const Descent *descent = recursion_plain_descent(symbol);
  if (descent_ends(descent))
    return descent;
  Solver *solver = solver_new_encoded(symbol->sort->terms, (Encoding){.bits = BITS_ABSTRACT});
  descent = search(symbol, solver);
  solver_free(solver);
  return descent;
}
