// Measures, and the rule that what must terminate calls only what does.
#include "prove/depths.h"
#include "prove/walk.h"

static Term truth(const Walk *walk, bool value) {
  return term_bool(walk->terms, value);
}

static bool is_total(const Walk *walk) {
  return walk->options->settings && walk->options->settings->total;
}

// Ghost code that never ended would make the real code after it prove anything.
Term termination_requirement(Walk *walk, const Activation *activation) {
  const Clause *clause = activation->contract ? activation->contract->terminates : NULL;
  if (is_total(walk) || (activation->function->is_ghost && !clause))
    return truth(walk, true);
  return clause ? encode_term(walk->encoder, activation->scope, clause->predicate)
                : truth(walk, false);
}

static Term relation_holds(Walk *walk, const Measure *measure, Value old, Value next, Scope after) {
  const LogicFunction *relation = measure->relation;
  walk_note_assumption(
      walk, measure->clause->range,
      arena_printf(walk->arena, "the relation %s is well-founded", relation->name));
  const Expr *operands[2];
  Value values[] = {old, next};
  for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++) {
    const Variable *variable =
        variable_new(walk->arena, "measure", values[i].type, VARIABLE_BOUND, (Range){0});
    after = scope_with_value(walk->encoder, after, variable, values[i]);
    operands[i] = expr_variable(walk->arena, variable);
  }
  Expr *apply =
      expr_new(walk->arena, EXPR_APPLY, type_boolean(), measure->clause->range, 2, operands);
  apply->logic_function = relation;
  apply->labels = ARENA_ARRAY(walk->arena, const Label *, list_length(relation->labels) + 1);
  for (unsigned i = 0; i < list_length(relation->labels); i++)
    apply->labels[i] = label_here();
  return encode_term(walk->encoder, after, apply);
}

Term measure_falls(Walk *walk, const Measure *measure, Scope before, const Measure *next,
                   Scope after) {
  if (measure->relation != next->relation)
    return truth(walk, false);
  Term falls = truth(walk, false), stays = truth(walk, true);
  for (unsigned i = 0; i < MIN(measure->components->len, next->components->len); i++) {
    Value old = encode_in(walk->encoder, before, measure->components->pdata[i]);
    Value new = encode_in(walk->encoder, after, next->components->pdata[i]);
    if (measure->relation)
      return relation_holds(walk, measure, old, new, after);
    if (!type_is_integral(old.type) || !type_is_integral(new.type)) {
      walk_refuse(walk, (Unsupported){"a measure that is not an integer", measure->clause->range});
      return falls;
    }
    Term here = term_less(new.parts[0], old.parts[0]);
    if (!measure->may_be_negative)
      here = term_and(term_less_equal(term_small(walk->terms, 0), old.parts[0]), here);
    falls = term_or(falls, term_and(stays, here));
    stays = term_and(stays, term_equal(new.parts[0], old.parts[0]));
  }
  return falls;
}

static Term requirement_at(const Walk *walk, const Stmt *stmt) {
  bool is_ghost = stmt->is_ghost;
  for (const Activation *each = walk->activation; each->caller; each = each->caller)
    is_ghost |= each->function->is_ghost;
  return is_ghost ? truth(walk, true) : walk->must_terminate;
}

// `depth` may be NULL.
static Term depth_falls(Walk *walk, const Measure *depth, Scope before, Scope after) {
  return depth ? measure_falls(walk, depth, before, depth, after) : truth(walk, false);
}

void termination_check_loop(Walk *walk, const State *top, Path back, const Stmt *loop) {
  Term must = requirement_at(walk, loop);
  if (must->kind == TERM_FALSE || walk->options->ignores_annotations)
    return;
  const Measure *depth = depth_of_loop(walk->program, walk->activation->function, loop);
  walk_oblige(walk, back, (Goal){.kind = GOAL_TERMINATES, .statement = loop},
              term_implies(must, depth_falls(walk, depth, scope_of(top), scope_of(back.state))),
              false);
}

static bool is_true(const Clause *clause) {
  return clause->predicate->kind == EXPR_BOOLEAN && mpz_sgn(clause->predicate->integer) != 0;
}

static bool find_bare_loop(const Stmt *stmt, void *found) {
  *(bool *)found |= stmt->kind == STMT_LOOP && !stmt->loop->contract.variant;
  return true;
}

static void note_assumed_to_terminate(Walk *walk, const Function *function) {
  if (!function->is_library)
    walk_note_assumption(
        walk, function->range,
        arena_printf(walk->arena, "%s, which has no body, terminates", function->name));
}

// Whether the measures written in it and in its callees, each checked in its own proof, show that
// it always ends.
static bool ends_by_its_measures(Walk *walk, const Function *function, GHashTable *seen) {
  const Contract *contract = walk_contract_of(walk, function);
  if (contract && contract->terminates)
    return is_true(contract->terminates);
  if (function->unsupported.what)
    return false;
  if (!function->body || function->is_library) {
    note_assumed_to_terminate(walk, function);
    return true;
  }
  if (function->is_ghost || !g_hash_table_add(seen, (void *)function))
    return true;
  bool has_bare_loop = false;
  stmt_walk(function->body, find_bare_loop, &has_bare_loop);
  if (has_bare_loop || (function->is_recursive && !(contract && contract->decreases)))
    return false;
  FOR_EACH(const Function, callee, function->callees) {
    if (!ends_by_its_measures(walk, callee, seen))
      return false;
  }
  return true;
}

static Term callee_terminates(Walk *walk, const Function *callee, Scope scope) {
  const Contract *contract = walk_contract_of(walk, callee);
  if (contract && contract->terminates)
    return encode_term(walk->encoder, scope, contract->terminates->predicate);
  // Under --total its own proof shows it, and this one relies on that proof.
  if (is_total(walk) && callee->body)
    return truth(walk, true);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  return truth(walk, ends_by_its_measures(walk, callee, seen));
}

// The running function, if the callee can call it again.
static const Activation *recursive_caller(const Walk *walk, const Function *callee) {
  const Activation *caller = walk->activation;
  return callee->is_recursive && caller->function->component == callee->component ? caller : NULL;
}

static bool calls_only_itself(const Walk *walk, const Function *function) {
  FOR_EACH(const Function, callee, function->callees)
    if (callee != function && callee->component == function->component)
      return false;
  return walk->activation->function == function;
}

void termination_check_call(Walk *walk, Path path, const Stmt *call, Scope callee, bool is_run) {
  const Activation *caller = recursive_caller(walk, call->callee);
  const Measure *own =
      caller ? interface_decreases(walk->options->additions, caller->function) : NULL;
  const Measure *next = own ? interface_decreases(walk->options->additions, call->callee) : NULL;
  Term must = requirement_at(walk, call);
  walk_focus(walk, path, call->range);
  if (own) {
    walk_oblige(walk, path, (Goal){GOAL_DECREASES, own->clause, call, NULL},
                next ? measure_falls(walk, own, caller->scope, next, callee) : truth(walk, false),
                false);
  } else if (caller && must->kind != TERM_FALSE && !is_run) {
    const Measure *depth = is_total(walk) && calls_only_itself(walk, call->callee)
                               ? depth_of_recursion(walk->program, call->callee)
                               : NULL;
    walk_oblige(walk, path, (Goal){.kind = GOAL_TERMINATES, .statement = call},
                term_implies(must, depth_falls(walk, depth, caller->scope, callee)), false);
    return;
  }
  const Contract *contract = walk_contract_of(walk, call->callee);
  if (must->kind == TERM_FALSE || (is_run && !(contract && contract->terminates)))
    return;
  Term ends = callee_terminates(walk, call->callee, callee);
  if (ends->kind != TERM_TRUE)
    walk_oblige(walk, path, (Goal){.kind = GOAL_TERMINATES, .statement = call},
                term_implies(must, ends), false);
}
