#include "export/trace.h"

#include "derive/formula.h"
#include "export/export.h"

Term trace_number(const Trace *trace, long value) {
  return term_small(trace->query->terms, value);
}

static Term value_at(const Trace *trace, unsigned variable, Term iteration) {
  if (trace->stride[variable])
    return term_add(trace->initial[variable], term_multiply(trace->stride[variable], iteration));
  return iteration == trace_number(trace, 0) ? trace->initial[variable]
                                             : term_apply(trace->functions[variable], &iteration);
}

static Term substitute_state(const Trace *trace, Term term, Term iteration,
                             const GPtrArray *reads) {
  const Transition *transition = &trace->transition;
  g_autoptr(GPtrArray) from = g_ptr_array_new();
  g_autoptr(GPtrArray) to = g_ptr_array_new();
  FOR_EACH(const struct TermNode, read, reads) {
    list_add(from, read);
    list_add(to,
             term_select(substitute_state(trace, read->arguments[0], trace_number(trace, 0), NULL),
                         substitute_state(trace, read->arguments[1], iteration, NULL)));
  }
  for (unsigned i = 0; i < transition->count; i++) {
    list_add(from, transition->now[i]);
    list_add(to, value_at(trace, i, iteration));
  }
  return term_substitute(term, from->len, (const Term *)from->pdata, (const Term *)to->pdata);
}

Term trace_at(const Trace *trace, Term term, Term iteration) {
  return substitute_state(trace, term, iteration, trace->unwritten);
}

Term trace_is_past(const Trace *trace) {
  return term_and(term_less_equal(trace_number(trace, 0), trace->step),
                  term_less(trace->step, trace->last));
}

static Term close_over(const Trace *trace, Term formula) {
  Term all[] = {trace->step, trace->later, trace->place, trace->last}, mentioned[G_N_ELEMENTS(all)];
  if (trace->is_any && term_contains(formula, trace->last))
    formula = term_implies(term_less_equal(trace_number(trace, 0), trace->last), formula);
  unsigned count = 0;
  for (unsigned i = 0; i < G_N_ELEMENTS(all) - !trace->is_any; i++)
    if (term_contains(formula, all[i]))
      mentioned[count++] = all[i];
  return count ? term_forall(count, mentioned, formula) : formula;
}

void trace_state(const Trace *trace, unsigned variable, const char *name, Term premise,
                 Term conclusion) {
  g_autofree char *label =
      g_strdup_printf("%s_%s", trace->transition.variables[variable]->name, name);
  query_assume(trace->query, label,
               close_over(trace, premise ? term_implies(premise, conclusion) : conclusion));
}

Term trace_change(const Trace *trace, const Turn *turn, Term term) {
  if (term->sort->kind != SORT_INT)
    return NULL;
  Term change = term_subtract(transition_after(&trace->transition, turn, term), term);
  return change->kind == TERM_INTEGER ? change : NULL;
}

static Term stride_of(const Trace *trace, Term term) {
  Term stride = NULL;
  FOR_EACH(const Turn, turn, trace->transition.turns) {
    Term change = trace_change(trace, turn, term);
    if (!change || (stride && change != stride))
      return NULL;
    stride = change;
  }
  return stride;
}

static Term literal_given(Term precondition, Term constant) {
  if (precondition->kind == TERM_EQUAL)
    for (unsigned side = 0; side < 2; side++)
      if (precondition->arguments[side] == constant &&
          precondition->arguments[1 - side]->kind == TERM_INTEGER)
        return precondition->arguments[1 - side];
  Term literal = NULL;
  for (unsigned i = 0; precondition->kind == TERM_AND && !literal && i < precondition->count; i++)
    literal = literal_given(precondition->arguments[i], constant);
  return literal;
}

static Term term_of_clauses(const Trace *trace, const GPtrArray *clauses) {
  const Expr *formula = formula_of_clauses(terms_arena(trace->query->terms), clauses);
  return formula ? abstraction_term(trace->transition.abstraction, formula)
                 : term_bool(trace->query->terms, true);
}

// The start has constants of its own, which symbol elimination keeps.
static void name_variables(Trace *trace, Term precondition) {
  Arena *arena = terms_arena(trace->query->terms);
  const Transition *transition = &trace->transition;
  const Sort *integer = trace->last->sort;
  trace->functions = ARENA_ARRAY(arena, const Symbol *, transition->count + 1);
  trace->initial = ARENA_ARRAY(arena, Term, transition->count + 1);
  trace->stride = ARENA_ARRAY(arena, Term, transition->count + 1);
  for (unsigned i = 0; i < transition->count; i++) {
    Term now = transition->now[i], literal = literal_given(precondition, now);
    const char *name = transition->variables[i]->name;
    Symbol *function = symbol_new(arena_printf(arena, "%s_at", name), 1, &integer, now->sort);
    trace->initial[i] =
        literal ? literal : term_fresh(arena_printf(arena, "%s_old", name), now->sort);
    trace->stride[i] = stride_of(trace, now);
    trace->functions[i] = function;
    if (trace->stride[i]) {
      function->parameters = arena_copy(arena, (const void *)&trace->step, sizeof(Term));
      function->body = value_at(trace, i, trace->step);
    }
  }
}

static void describe_variables(Trace *trace) {
  const Transition *transition = &trace->transition;
  for (unsigned i = 0; i < transition->count; i++)
    if (transition->now[i]->sort->kind == SORT_ARRAY)
      trace_study_array(trace, i);
  for (unsigned i = 0; i < transition->count; i++) {
    Term zero = trace_number(trace, 0);
    trace_state(trace, i, "starts", NULL,
                term_equal(term_apply(trace->functions[i], &zero), trace->initial[i]));
    if (transition->now[i]->sort->kind == SORT_ARRAY)
      trace_describe_array(trace, i);
    else if (!trace->stride[i])
      trace_describe_scalar(trace, i);
  }
}

// The loop has made `last` turns.
static void describe_run(const Trace *trace) {
  Term zero = trace_number(trace, 0), goes_on = trace->transition.goes_on;
  Term previous = term_subtract(trace->last, trace_number(trace, 1));
  query_assume(trace->query, "turns_are_counted", term_less_equal(zero, trace->last));
  query_assume(
      trace->query, "earlier_turns_ran",
      close_over(trace, term_implies(trace_is_past(trace), trace_at(trace, goes_on, trace->step))));
  query_assume(trace->query, "last_turn_ran",
               term_or(term_equal(trace->last, zero), trace_at(trace, goes_on, previous)));
}

static Term postcondition_at_end(const Trace *trace, const Contract *contract) {
  const Transition *transition = &trace->transition;
  Abstraction *abstraction = transition->abstraction;
  for (unsigned i = 0; i < transition->count; i++)
    g_hash_table_insert(abstraction->old_values, (void *)transition->variables[i],
                        (void *)trace->initial[i]);
  return trace_at(trace, term_of_clauses(trace, contract->ensures), trace->last);
}

static void mark_for_elimination(const Trace *trace) {
  const Transition *transition = &trace->transition;
  list_add(trace->query->eliminated, trace->last->symbol);
  for (unsigned i = 0; i < transition->count; i++) {
    list_add(trace->query->eliminated, trace->functions[i]);
    trace_state(trace, i, "now", NULL,
                term_equal(transition->now[i], value_at(trace, i, trace->last)));
  }
}

Query *export_loop(Terms *terms, const Function *function, ExportMode mode) {
  Arena *arena = terms_arena(terms);
  const Stmt *loop = function->body->statements->pdata[0];
  const Sort *integer = sort_int(terms);
  Trace trace = {.query = query_new(terms),
                 .transition = transition_of(terms, loop),
                 .step = term_fresh("s", integer),
                 .later = term_fresh("u", integer),
                 .place = term_fresh("p", integer),
                 .last = term_fresh("turns", integer),
                 .is_any = mode == MODE_TERMINATION,
                 .unwritten = arena_list(arena)};
  Abstraction *abstraction = trace.transition.abstraction;
  FOR_EACH(const Variable, variable, loop->loop->visible)
    g_hash_table_insert(abstraction->old_values, (void *)variable,
                        (void *)abstraction_term(abstraction, expr_variable(arena, variable)));
  Term precondition = term_of_clauses(&trace, function->contract->requires);
  name_variables(&trace, precondition);
  query_assume(trace.query, "precondition",
               trace_at(&trace, precondition, trace_number(&trace, 0)));
  describe_variables(&trace);
  Term ends = term_not(trace_at(&trace, trace.transition.goes_on, trace.last));
  if (mode == MODE_TERMINATION) {
    trace.query->conjecture = term_exists(
        1, &trace.last, term_and(term_less_equal(trace_number(&trace, 0), trace.last), ends));
    return trace.query;
  }
  describe_run(&trace);
  if (mode == MODE_INVARIANTS) {
    mark_for_elimination(&trace);
  } else {
    query_assume(trace.query, "loop_ends", ends);
    trace.query->conjecture = postcondition_at_end(&trace, function->contract);
  }
  return trace.query;
}
