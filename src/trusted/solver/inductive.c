// What follows from an inductive predicate being the least one that meets its cases.
#include "logic/definition.h"
#include "solver/session.h"

enum { INVERSION_WEIGHT = 4 };

// Whether the case gives that argument at least what one of its own premises has there.
static bool never_lowers(const Case *known, unsigned place) {
  g_autoptr(GPtrArray) premises = g_ptr_array_new();
  term_conjuncts(known->premise, premises);
  FOR_EACH(TermNode, premise, premises) {
    if (premise->kind != TERM_APPLY || premise->symbol != known->conclusion->symbol)
      continue;
    Term step = term_subtract(known->conclusion->arguments[place], premise->arguments[place]);
    if (step->kind == TERM_INTEGER && mpz_sgn(step->integer) >= 0)
      return true;
  }
  return false;
}

// The least value of an argument that starts at literals and only rises. NULL if it is not so.
static Term floor_of(const Symbol *symbol, unsigned place) {
  Term least = NULL;
  FOR_EACH(const Case, known, symbol_cases(symbol)) {
    Term argument = known->conclusion->arguments[place];
    if (argument->kind == TERM_INTEGER)
      least = least && mpz_cmp(least->integer, argument->integer) < 0 ? least : argument;
    else if (argument->sort->kind != SORT_INT || !never_lowers(known, place))
      return NULL;
  }
  return least;
}

static void assert_inversion(Solver *solver, const Symbol *symbol) {
  Rule *rule = rule_for_symbol(solver, symbol, INVERSION_WEIGHT);
  Term application = rule->triggers->pdata[0];
  Term consequence = symbol_some_case(symbol, application->arguments);
  for (unsigned i = 0; i < symbol->arity; i++) {
    Term least = floor_of(symbol, i);
    if (least)
      consequence = term_and(consequence, term_less_equal(least, application->arguments[i]));
  }
  rule->body = term_implies(application, consequence);
  rule_assert(solver, rule);
}

typedef struct {
  const Symbol *from, *to;
  GPtrArray *ranges; // Term: that an array parameter is within its type, which is taken out
} Renaming;

static Term rename_symbol(Term term, void *data) {
  const Renaming *renaming = data;
  if (term_is_binder(term)) {
    Term constants[term->binders->count];
    Term body = rename_symbol(term_open(term, constants), data);
    return term_close(term->kind, term->binders->count, constants, body);
  }
  for (unsigned i = 0; term->kind == TERM_ARRAY_WITHIN && i < renaming->to->arity; i++)
    if (term->arguments[0] == renaming->to->parameters[i]) {
      list_add(renaming->ranges, term);
      return term_bool(term_table(term), true);
    }
  term = term_map(term, rename_symbol, data);
  return term->kind == TERM_APPLY && term->symbol == renaming->from
             ? term_apply(renaming->to, term->arguments)
             : term;
}

// Read backwards, the cases are a recursion. If that ends it has one solution, which must be the
// predicate, and the frame facts of recursive functions carry over.
static void assert_recursion(Solver *solver, const Symbol *symbol) {
  Symbol *twin = symbol_new(symbol->name, symbol->arity, symbol->domain, symbol->sort);
  Term *parameters = ARENA_ARRAY(terms_arena(solver->terms), Term, symbol->arity + 1);
  bool reads_memory = false;
  for (unsigned i = 0; i < symbol->arity; i++) {
    parameters[i] = term_fresh("x", symbol->domain[i]);
    reads_memory |= symbol->domain[i]->kind == SORT_ARRAY;
  }
  if (!reads_memory)
    return;
  twin->parameters = parameters;
  g_autoptr(GPtrArray) ranges = g_ptr_array_new();
  twin->body =
      rename_symbol(symbol_some_case(symbol, parameters), &(Renaming){symbol, twin, ranges});
  if (!frames_are_known(twin))
    return;
  Term is_typed = term_all(solver->terms, ranges->len, terms_in(ranges));
  FOR_EACH(const Use, use, symbol_recursive_calls(twin))
    if (term_at_call(is_typed, use->call) != is_typed)
      return;
  Rule *rule = rule_for_symbol(solver, symbol, 0);
  Term application = rule->triggers->pdata[0], other = term_apply(twin, application->arguments);
  rule->body = term_implies(term_at_call(is_typed, other), term_equal(application, other));
  rule_assert(solver, rule);
}

void inductive_assert(Solver *solver, const Symbol *symbol) {
  assert_inversion(solver, symbol);
  if (solver->engine)
    assert_recursion(solver, symbol);
}
