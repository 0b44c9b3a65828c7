// What symbols promise: bounds, definitions, the cases of inductive predicates, and axioms.
#include "logic/definition.h"
#include "solver/session.h"

enum { DEFINITION_WEIGHT = 1, RECURSION_WEIGHT = 3, NEXT_STEP_WEIGHT = 5 };
enum { FEW_UNFOLDINGS = 8, MOST_UNFOLDINGS = 2000 };

static Term unfold(const Solver *solver, Term term) {
  return term_unfold(term, solver->encoding.keeps_predicates);
}

Rule *rule_for_symbol(Solver *solver, const Symbol *symbol, unsigned weight) {
  Rule *rule = rule_new(solver, NULL, weight);
  for (unsigned i = 0; i < symbol->arity; i++)
    list_add(rule->variables, session_variable(solver, "x", symbol->domain[i]));
  list_add(rule->triggers, term_apply(symbol, terms_in(rule->variables)));
  return rule;
}

static void assert_bounds(Solver *solver, const Symbol *symbol) {
  Rule *rule = rule_for_symbol(solver, symbol, 0);
  Term value = rule->triggers->pdata[0];
  while (value->sort->kind == SORT_ARRAY) {
    list_add(rule->variables, session_variable(solver, "i", sort_int(solver->terms)));
    value = term_select(value, rule->variables->pdata[rule->variables->len - 1]);
  }
  if (value->sort->kind != SORT_INT)
    return;
  rule->triggers->pdata[0] = (void *)value;
  // As a term this would simplify to true.
  Z3_ast body = session_between(solver, symbol->least, translate(solver, value), symbol->greatest);
  session_side_fact(solver, rule_quantify(solver, rule, body));
}

static bool is_cell(Term term, G_GNUC_UNUSED const void *data) {
  return term->kind == TERM_SELECT && term->sort->kind != SORT_ARRAY;
}

// Where the parts of one step are at hand, as a sum so far and the next cell, so is its result.
static void assert_next_step(Solver *solver, const Rule *definition) {
  Term application = definition->triggers->pdata[0];
  Rule *rule = rule_new(solver, definition->body, NEXT_STEP_WEIGHT);
  g_ptr_array_extend(rule->variables, definition->variables, NULL, NULL);
  const GPtrArray *parts[] = {symbol_recursive_calls(application->symbol),
                              symbol_uses(application->symbol, is_cell, NULL)};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    FOR_EACH(const Use, use, parts[i]) {
      if (use->is_quantified)
        return;
      list_add(rule->triggers, term_at_call(use->call, application));
    }
  rule_assert(solver, rule);
}

static void assert_definition(Solver *solver, const Symbol *symbol) {
  bool is_recursive = symbol_is_recursive(symbol);
  Rule *rule = rule_for_symbol(solver, symbol, is_recursive ? RECURSION_WEIGHT : DEFINITION_WEIGHT);
  Term application = rule->triggers->pdata[0];
  rule->body = term_equal(application, term_at_call(unfold(solver, symbol->body), application));
  rule_assert(solver, rule);
  if (is_recursive)
    frames_assert(solver, symbol);
  if (is_recursive && solver->engine && solver->encoding.is_liberal)
    assert_next_step(solver, rule);
}

static void assert_formulas(Solver *solver, const GPtrArray *formulas) {
  FOR_EACH(TermNode, formula, formulas)
    session_assume(solver, unfold(solver, formula));
}

static void assert_promises(Solver *solver, const Symbol *symbol) {
  if (solver->encoding.drops_quantifiers ||
      (solver->encoding.drops_recursion && symbol_is_recursive(symbol))) {
    solver->is_approximate |= symbol->body || symbol->cases || symbol->axioms;
    return;
  }
  if (symbol->arity > 0 && (symbol->least || symbol->greatest) && solver->encoding.bounds_all_cells)
    assert_bounds(solver, symbol);
  // The engine unfolds each application of a plain definition as it meets it.
  if (symbol->body && (!solver->engine || symbol_is_recursive(symbol)))
    assert_definition(solver, symbol);
  assert_formulas(solver, symbol->axioms);
  assert_formulas(solver, symbol->cases);
  if (symbol_cases(symbol))
    inductive_assert(solver, symbol);
  solver->is_approximate |= symbol->cases != NULL;
}

// Whether the call brings some large literal argument hardly any nearer to zero.
static bool creeps(Term application, Term call) {
  for (unsigned i = 0; call->symbol == application->symbol && i < call->count; i++) {
    Term before = application->arguments[i], after = call->arguments[i];
    if (before == after || before->kind != TERM_INTEGER || after->kind != TERM_INTEGER)
      continue;
    Term most = term_small(term_table(call), MOST_UNFOLDINGS);
    if (mpz_cmpabs(before->integer, term_multiply(most, term_subtract(before, after))->integer) > 0)
      return true;
  }
  return false;
}

// Where the arguments alone decide which calls are made, as in fibonacci(20), unfolding ends.
static void unfold_if_decided(Solver *solver, Term application) {
  const Symbol *symbol = application->symbol;
  if (solver->encoding.drops_recursion || !symbol_is_recursive(symbol) ||
      !is_ground(solver, application) || solver->unfolding_count >= MOST_UNFOLDINGS)
    return;
  FOR_EACH(const Use, use, symbol_recursive_calls(symbol)) {
    Term condition = term_at_call(unfold(solver, use->condition), application);
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    term_conjuncts(use->condition, conjuncts);
    bool is_decided = term_is_literal(condition);
    FOR_EACH(TermNode, conjunct, conjuncts)
      is_decided |= term_is_literal(term_at_call(conjunct, application)) &&
                    term_at_call(conjunct, use->call) != conjunct;
    if (!is_decided || (solver->unfolding_count >= FEW_UNFOLDINGS &&
                        creeps(application, term_at_call(use->call, application))))
      return;
  }
  solver->unfolding_count++;
  Term equation = term_equal(application, term_at_call(unfold(solver, symbol->body), application));
  session_assume(solver, equation);
}

void axioms_flush(Solver *solver) {
  FOR_EACH(TermNode, application, solver->pending) {
    // The memory of translations is keyed by terms, so the symbol's first application stands for
    // it.
    Term first = g_hash_table_lookup(solver->first_uses, application->symbol);
    if (!first) {
      first = application;
      g_hash_table_insert(solver->first_uses, (void *)first->symbol, (void *)first);
    }
    if (!session_recall(solver, first, MEMO_DEFINED)) {
      session_remember(solver, first, MEMO_DEFINED, Z3_mk_true(solver->z3));
      assert_promises(solver, application->symbol);
    }
    unfold_if_decided(solver, application);
  }
  g_ptr_array_set_size(solver->pending, 0);
}
