#include "prove/vacuity.h"

#include "encode/effects.h"

enum { LAST_INSTANCE = 65 }; // by then what doubles has outgrown any C type

// Lemmas are left out: a false one is reported as such, and is no fault of the code that meets it.
static Problem with_axioms_only(const Problem *problem) {
  GPtrArray *axioms = arena_list(terms_arena(problem->terms));
  FOR_EACH(const Premise, premise, problem->premises) {
    if (((const Lemma *)premise->origin)->is_axiom)
      list_add(axioms, premise);
  }
  return (Problem){problem->terms, problem->settings, problem->facts, axioms};
}

static const Lemma *first_own_axiom(const Problem *axioms) {
  FOR_EACH(const Premise, premise, axioms->premises) {
    if (!((const Lemma *)premise->origin)->is_library)
      return premise->origin;
  }
  return NULL;
}

// The axioms about all integers, at the first few. A chain of them is too long for the solver.
static Problem small_instances(const Problem *axioms) {
  Arena *arena = terms_arena(axioms->terms);
  GPtrArray *instances = arena_list(arena);
  FOR_EACH(const Premise, premise, axioms->premises) {
    Term formula = premise->formula, variable;
    if (!formula->has_quantifier)
      list_add(instances, formula);
    if (((const Lemma *)premise->origin)->is_library || formula->kind != TERM_FORALL ||
        formula->binders->count != 1)
      continue;
    Term body = term_open(formula, &variable);
    for (long number = -1; variable->sort->kind == SORT_INT && number <= LAST_INSTANCE; number++) {
      Term value = term_small(axioms->terms, number);
      list_add(instances, term_substitute(body, 1, &variable, &value));
    }
  }
  return (Problem){axioms->terms, axioms->settings, instances, arena_list(arena)};
}

static bool are_contradictory(const Problem *axioms) {
  Problem instances = small_instances(axioms);
  return tactic_is_contradictory(axioms, 0) ||
         tactic_is_contradictory(&instances, instances.facts->len);
}

static void set_vacuous(Judgement *judgement, Range range, const char *warning,
                        const char *message) {
  Diagnostic diagnostic = {SEVERITY_WARNING, "vacuous", warning, range};
  list_add(judgement->warnings, arena_copy(judgement->arena, &diagnostic, sizeof diagnostic));
  judgement->verdict = VERDICT_UNKNOWN;
  judgement->message = message;
}

bool vacuity_check_axioms(Judgement *judgement, const Problem *problem) {
  Problem axioms = with_axioms_only(problem);
  const Lemma *first = first_own_axiom(&axioms);
  if (!first || !are_contradictory(&axioms))
    return false;
  set_vacuous(judgement, first->range,
              "the axioms contradict each other, so they would prove anything",
              "its proof rests on contradictory axioms");
  return true;
}

static bool is_written_false(const Clause *clause) {
  const Expr *predicate = clause->predicate;
  while (predicate->kind == EXPR_CAST)
    predicate = predicate->operands[0];
  return (predicate->kind == EXPR_BOOLEAN || predicate->kind == EXPR_INTEGER) &&
         mpz_sgn(predicate->integer) == 0;
}

void vacuity_check_precondition(Judgement *judgement, const Proof *proof) {
  const Contract *contract = proof->function->contract;
  if (!contract || list_length(contract->requires) == 0)
    return;
  FOR_EACH(const Clause, clause, contract->requires) {
    if (is_written_false(clause))
      return;
  }
  Problem axioms = with_axioms_only(&proof->problem);
  if (!tactic_is_contradictory(&axioms, proof->conditions->entry_facts))
    return;
  Arena *arena = terms_arena(axioms.terms);
  set_vacuous(judgement, ((const Clause *)contract->requires->pdata[0])->range,
              arena_printf(arena, "no input meets the precondition of %s", proof->function->name),
              "no input meets its precondition, so its proof says nothing");
}

// Looks for a contradiction in the definition at small arguments, and at any.
static bool contradicts_itself(const Problem *axioms, const Symbol *symbol) {
  Arena *arena = terms_arena(axioms->terms);
  GPtrArray *facts = arena_list(arena);
  Term *arguments = ARENA_ARRAY(arena, Term, symbol->arity + 1);
  for (long value = -1; value <= 3; value++) {
    for (unsigned i = 0; i < symbol->arity; i++)
      arguments[i] = symbol->domain[i]->kind == SORT_INT && value < 3
                         ? term_small(axioms->terms, value)
                         : term_fresh("any", symbol->domain[i]);
    list_add(facts, term_equal(term_apply(symbol, arguments),
                               term_substitute(symbol->body, symbol->arity, symbol->parameters,
                                               arguments)));
  }
  Problem instances = {axioms->terms, axioms->settings, facts, axioms->premises};
  return tactic_is_contradictory(&instances, facts->len);
}

void vacuity_check_definitions(Judgement *judgement, const Prover *prover, const Problem *problem,
                               Encoder *encoder) {
  // PVL's reader guards each recursive call by the measure.
  if (prover->program->language == LANGUAGE_PVL)
    return;
  Problem axioms = with_axioms_only(problem);
  Arena *arena = terms_arena(problem->terms);
  FOR_EACH(const Symbol, symbol, encoder_recursive_symbols(encoder)) {
    const LogicFunction *function = symbol->origin;
    if (function->is_library || tactic_is_well_founded(&axioms, symbol))
      continue;
    if (contradicts_itself(&axioms, symbol)) {
      const char *what = arena_printf(
          arena, "the definition of %s, whose recursion contradicts itself", function->name);
      judgement->verdict = VERDICT_UNSUPPORTED;
      judgement->unsupported = (Unsupported){what, function->range};
      return;
    }
    const char *text = arena_printf(
        arena, "the definition of %s is consistent: its recursion is not proved to end",
        function->name);
    grounds_assume(judgement->arena, judgement->grounds, function->range, text);
  }
}
