// The rules of the strongest postcondition. What they need of the state becomes a side condition.
#include "base/json.h"
#include "derive/derivation.h"

// Where control may go other than on, and what is known of the ways that went there.
typedef struct Exit {
  const Stmt *left;
  bool is_return;
  const Variable *result;
  const Expr *arrivals; // NULL for none
  struct Exit *outer;
  const GPtrArray *measures; // of a loop
} Exit;

typedef struct {
  Derivation *derivation;
  Arena *arena;
  const Expr *side_conditions; // NULL for none
  GPtrArray *annotations;      // Expr: all that can name an earlier state
} Forwards;

static const Expr *sp_of(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits);

static const Expr *both(const Forwards *run, const Expr *a, const Expr *b) {
  return formula_join(run->arena, EXPR_AND, a, b);
}

// Returns whether `known` is seen to imply `claim`.
static bool require(Forwards *run, json_t *step, const Expr *known, const Expr *claim) {
  json_object_set_new(step, "is_side_condition", json_true());
  const Expr *rest =
      derivation_conclude(run->derivation, step, expr_test(run->arena, EXPR_IMPLIES, known, claim));
  bool is_settled = formula_is(rest, true);
  if (!run->side_conditions || formula_is(run->side_conditions, true))
    run->side_conditions = rest;
  else if (!is_settled)
    run->side_conditions = both(run, run->side_conditions, rest);
  return is_settled;
}

typedef struct {
  Arena *arena;
  const Label *label;
  GPtrArray *found; // Expr
} Snapshots;

static bool find_snapshots(const Expr *expr, void *data) {
  Snapshots *snapshots = data;
  if (expr->kind != EXPR_AT || expr->label != snapshots->label)
    return true;
  FOR_EACH(const Expr, earlier, snapshots->found) {
    if (expr_equal(earlier, expr))
      return true;
  }
  list_add(snapshots->found, expr);
  return true;
}

// `pre`, and that what `formulas` read at `label` has its current value there.
static const Expr *mark(const Forwards *run, const Expr *pre, const Label *label,
                        const GPtrArray *formulas) {
  Snapshots snapshots = {run->arena, label, arena_list(run->arena)};
  FOR_EACH(const Expr, formula, formulas)
    expr_walk(formula, find_snapshots, &snapshots);
  FOR_EACH(const Expr, snapshot, snapshots.found) {
    GPtrArray *variables = arena_list(run->arena), *bound = arena_list(run->arena);
    formula_variables(snapshot, variables);
    FOR_EACH(const Variable, variable, variables) {
      if (variable->kind == VARIABLE_BOUND || variable->kind == VARIABLE_RESULT)
        list_add(bound, variable);
    }
    const Expr *same =
        expr_test(run->arena, EXPR_EQUAL, formula_arrive(run->arena, snapshot, label), snapshot);
    pre = both(run, pre, formula_bind(run->arena, EXPR_FORALL, bound, same));
  }
  return pre;
}

static const Expr *replace_snapshot(const Expr *expr, void *data) {
  const Expr *const *pair = data;
  return expr_equal(expr, pair[0]) ? pair[1] : NULL;
}

// `formula` without the variables' values at `label`, which nothing names any more.
static const Expr *forget(const Forwards *run, const Expr *formula, const Label *label) {
  Snapshots snapshots = {run->arena, label, arena_list(run->arena)};
  expr_walk(formula, find_snapshots, &snapshots);
  GPtrArray *variables = arena_list(run->arena);
  FOR_EACH(const Expr, snapshot, snapshots.found) {
    if (snapshot->operands[0]->kind != EXPR_VARIABLE)
      continue;
    const Variable *earlier = variable_new(run->arena, snapshot->operands[0]->variable->name,
                                           snapshot->type, VARIABLE_TEMPORARY, snapshot->range);
    list_add(variables, earlier);
    formula = expr_rewrite(run->arena, formula, replace_snapshot,
                           (const Expr *[]){snapshot, expr_variable(run->arena, earlier)});
  }
  return formula_bind(run->arena, EXPR_EXISTS, variables, formula);
}

// `formula` without what only the inside of a loop can name.
static const Expr *past(const Forwards *run, const Exit *exit, const Expr *formula) {
  if (!exit->measures)
    return formula;
  const Loop *loop = exit->left->loop;
  formula = forget(run, forget(run, formula, loop->current), loop->entry);
  return formula_bind(run->arena, EXPR_EXISTS, exit->measures, formula);
}

// What stays known whatever `effect` does.
static const Expr *despite(Effect *effect, const Expr *formula) {
  return formula_bind(effect->derivation->arena, EXPR_EXISTS, effect->variables,
                      effect_on_memory(effect, formula));
}

static const Expr *sp_of_list(Forwards *run, const GPtrArray *statements, const Expr *pre,
                              Exit *exits) {
  if (statements->len > 1 && run->derivation->program->language == LANGUAGE_IMP)
    derivation_step(run->derivation, "sequence", NULL,
                    "sequence rule: from the first of %u statements", statements->len);
  FOR_EACH(const Stmt, stmt, statements)
    pre = sp_of(run, stmt, pre, exits);
  return pre;
}

static const Expr *sp_of_body(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  GPtrArray *statements = arena_list(run->arena);
  derivation_flatten(run->derivation, stmt, statements);
  return sp_of_list(run, statements, pre, exits);
}

static const Expr *sp_of_change(Forwards *run, const Stmt *stmt, const Expr *pre) {
  Derivation *derivation = run->derivation;
  Effect effect = effect_of(derivation, stmt, "before");
  json_t *step = stmt->kind == STMT_INPUT
                     ? derivation_step(derivation, "input", stmt, "input rule: any value may come")
                     : derivation_step(derivation, "memory", stmt, "memory changes as a whole");
  return derivation_conclude(derivation, step, despite(&effect, pre));
}

static const Expr *new_value(const Forwards *run, const char *name, const Type *type,
                             GPtrArray *olds) {
  const Variable *variable = variable_new(run->arena, name, type, VARIABLE_TEMPORARY, (Range){0});
  list_add(olds, variable);
  return expr_variable(run->arena, variable);
}

// exists x0. P[x := x0] and x = e[x := x0]. Of an array only the one element is quantified.
static const Expr *assigned(const Forwards *run, json_t *step, const Expr *pre, const Expr *target,
                            const Expr *value) {
  Arena *arena = run->arena;
  const Variable *variable = target->variable;
  GPtrArray *olds = arena_list(arena);
  const char *name = arena_printf(arena, "%s0", variable->name + (variable->name[0] == '\\'));
  bool is_element = value->kind == EXPR_WITH_INDEX && expr_equal(value->operands[0], target) &&
                    !expr_mentions(value->operands[1], variable);
  const Expr *old = new_value(run, name, is_element ? target->type->element : target->type, olds);
  if (is_element) {
    const Expr *index = value->operands[1];
    old = expr_new(arena, EXPR_WITH_INDEX, target->type, target->range, 3,
                   (const Expr *[]){target, index, old});
    target = expr_binary(arena, EXPR_INDEX, target->type->element, target, index);
    value = value->operands[2];
  }
  if (step)
    json_object_set_new(step, "substitution",
                        json_text(arena_printf(arena, "%s := %s", variable->name,
                                               derivation_print(run->derivation, old))));
  const Expr *same =
      expr_test(arena, EXPR_EQUAL, target, formula_substitute(arena, value, variable, old));
  return formula_bind(arena, EXPR_EXISTS, olds,
                      both(run, formula_substitute(arena, pre, variable, old), same));
}

static const Expr *sp_of_write(const Forwards *run, const Stmt *stmt, const Expr *pre) {
  Arena *arena = run->arena;
  Effect effect = effect_of(run->derivation, stmt, "before");
  GPtrArray *olds = arena_list(arena);
  const Expr *target = formula_of(arena, stmt->target), *value = formula_of(arena, stmt->value);
  const Expr *old = new_value(run, "before", target->type, olds);
  // The cell is named through reads that the write itself may change.
  const Type *pointer = type_pointer(arena, &run->derivation->program->target, target->type);
  const Expr *address = expr_unary(arena, EXPR_ADDRESS, pointer, target), *named = NULL;
  if (!expr_equal(address, effect_of_write(&effect, address, target, old))) {
    const Expr *cell = new_value(run, "cell", pointer, olds);
    target = expr_unary(arena, EXPR_DEREF, target->type, cell);
    named = expr_test(arena, EXPR_EQUAL, cell, address);
  }
  const Expr *same =
      expr_test(arena, EXPR_EQUAL, target, effect_of_write(&effect, value, target, old));
  return formula_bind(
      arena, EXPR_EXISTS, olds,
      both(run, effect_of_write(&effect, both(run, pre, named), target, old), same));
}

static const Expr *sp_of_assignment(Forwards *run, const Stmt *stmt, const Expr *pre) {
  bool is_plain = !formula_reads_memory(stmt->target);
  if (!is_plain && !derivation_writes_cell(run->derivation, stmt))
    return sp_of_change(run, stmt, pre);
  json_t *step = derivation_step(run->derivation, "assignment", stmt, "assignment rule");
  return derivation_conclude(
      run->derivation, step,
      is_plain ? assigned(run, step, pre, stmt->target, formula_of(run->arena, stmt->value))
               : sp_of_write(run, stmt, pre));
}

static const Expr *sp_of_branch(Forwards *run, const char *name, const Stmt *branch,
                                const Expr *pre, Exit *exits) {
  pre = derivation_conclude(
      run->derivation, derivation_step(run->derivation, name, NULL, "the %s branch", name), pre);
  run->derivation->depth++;
  pre = sp_of_body(run, branch, pre, exits);
  run->derivation->depth--;
  return pre;
}

// a or b, with the conjuncts that they share in front.
static const Expr *either(const Forwards *run, const Expr *a, const Expr *b) {
  if (!a || !b)
    return a ? a : b;
  if (formula_is(a, false) || formula_is(b, false))
    return formula_is(a, false) ? b : a;
  GPtrArray *first = arena_list(run->arena), *second = arena_list(run->arena);
  formula_flatten(a, EXPR_AND, first);
  formula_flatten(b, EXPR_AND, second);
  const Expr *shared = NULL, *own = NULL;
  FOR_EACH(const Expr, part, first) {
    unsigned i = 0;
    while (i < second->len && !expr_equal(second->pdata[i], part))
      i++;
    const Expr **side = i < second->len ? &shared : &own;
    *side = both(run, *side, part);
    if (i < second->len)
      g_ptr_array_remove_index(second, i);
  }
  if (!own || second->len == 0)
    return shared;
  return both(run, shared,
              expr_test(run->arena, EXPR_OR, own, formula_join_all(run->arena, EXPR_AND, second)));
}

static const Expr *sp_of_if(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  Derivation *derivation = run->derivation;
  derivation_step(derivation, "conditional", stmt, "conditional rule");
  derivation->depth++;
  const Expr *condition = formula_of(run->arena, stmt->value);
  const Expr *then = sp_of_branch(run, "then", stmt->body, both(run, pre, condition), exits);
  const Expr *otherwise = sp_of_branch(run, "else", stmt->otherwise,
                                       both(run, pre, expr_not(run->arena, condition)), exits);
  const Expr *result = derivation_conclude(
      derivation, derivation_step(derivation, "conditional-result", NULL, "either branch"),
      either(run, then, otherwise));
  derivation->depth--;
  return result;
}

static const Expr *sp_of_loop(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  Derivation *derivation = run->derivation;
  Arena *arena = run->arena;
  LoopShape loop = derivation_loop(derivation, stmt);
  loop.invariant = formula_arrive(arena, loop.invariant, stmt->loop->current);
  Effect effect = effect_of(derivation, stmt, "before");
  json_object_set_new(
      derivation_step(derivation, "loop", stmt, "loop rule, with %s", loop.description),
      "invariant", json_text(derivation_print(derivation, loop.invariant)));
  derivation->depth++;
  require(run,
          derivation_step(derivation, "loop-entry", NULL, "1. the invariant must hold on entry"),
          pre, formula_arrive(arena, loop.invariant, stmt->loop->entry));
  const Expr *kept = both(run, loop.invariant, loop.progress);
  list_add(run->annotations, kept);
  const Expr *top = derivation_conclude(
      derivation,
      derivation_step(derivation, "loop-top", NULL,
                      "before any turn: it, and what the loop leaves alone"),
      both(run, despite(&effect, mark(run, pre, stmt->loop->entry, run->annotations)),
           loop.invariant));
  Exit exit = {.left = stmt, .outer = exits, .measures = loop.measures};
  top = sp_of_list(run, loop.checks, top, &exit);
  const Expr *start = both(run, top, loop.condition);
  for (unsigned i = 0; i < loop.measures->len; i++)
    start = both(run, start,
                 expr_test(arena, EXPR_EQUAL, loop.components->pdata[i],
                           expr_variable(arena, loop.measures->pdata[i])));
  const Expr *turn = derivation_conclude(
      derivation, derivation_step(derivation, "loop-body", NULL, "the body, on from there"),
      mark(run, start, stmt->loop->current, run->annotations));
  derivation->depth++;
  turn = sp_of_list(run, loop.body, turn, &exit);
  derivation->depth--;
  require(run, derivation_step(derivation, "loop-step", NULL, "2. every turn must preserve it"),
          turn, kept);
  const Expr *end = either(run, both(run, top, expr_not(arena, loop.condition)), exit.arrivals);
  end =
      derivation_conclude(derivation, derivation_step(derivation, "loop-exit", NULL, "3. on exit"),
                          past(run, &exit, end));
  derivation->depth--;
  return end;
}

static bool collect_locals(const Stmt *stmt, void *variables) {
  FOR_EACH(const Variable, local, stmt->locals) {
    if (!local->in_memory)
      list_add(variables, local);
  }
  return true;
}

// What is known at any end of `function`, without its locals and the last values of its parameters.
static const Expr *at_end(const Forwards *run, const Function *function, const Expr *formula,
                          bool keeps_parameters) {
  GPtrArray *dead = arena_list(run->arena);
  stmt_walk(function->body, collect_locals, dead);
  Effect effect = effect_of(run->derivation, function->body, "before");
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (!parameter->in_memory &&
        (!keeps_parameters || g_ptr_array_find(effect.variables, parameter, NULL)))
      list_add(dead, parameter);
  }
  return formula_bind(run->arena, EXPR_EXISTS, dead, formula);
}

static const Expr *sp_of_inlined(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  Derivation *derivation = run->derivation;
  const Function *callee = stmt->callee;
  derivation->unsupported = callee->unsupported;
  for (unsigned i = 0; i < callee->parameters->len && i < list_length(stmt->arguments); i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    if (parameter->in_memory)
      derivation->unsupported =
          (Unsupported){"an inlined callee's parameter in memory", parameter->range};
    pre = assigned(run, NULL, pre, expr_variable(run->arena, parameter),
                   formula_of(run->arena, stmt->arguments->pdata[i]));
  }
  if (derivation->unsupported.what)
    return pre;
  pre = derivation_conclude(
      derivation,
      derivation_step(derivation, "inline", stmt, "the callee has no contract, so its body counts"),
      pre);
  derivation->depth++;
  Exit exit = {.left = stmt,
               .is_return = true,
               .result = stmt->target ? stmt->target->variable : NULL,
               .outer = exits};
  pre = sp_of_body(run, callee->body, pre, &exit);
  pre = derivation_conclude(derivation,
                            derivation_step(derivation, "end", NULL, "back in the caller"),
                            at_end(run, callee, either(run, exit.arrivals, pre), false));
  derivation->depth--;
  return pre;
}

static const Expr *sp_of_call(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  Derivation *derivation = run->derivation;
  if (function_is_inlined(stmt->callee))
    return sp_of_inlined(run, stmt, pre, exits);
  CallContract contract = derivation_call(derivation, stmt);
  if (!formula_is(contract.requires, true))
    require(run,
            derivation_step(derivation, "requires", stmt, "the callee's precondition must hold"),
            pre, contract.requires);
  Effect effect = effect_of(derivation, stmt, "before");
  GPtrArray *promised = arena_list(run->arena), *unused = arena_list(run->arena);
  list_add(promised, contract.ensures);
  const Expr *after =
      both(run, despite(&effect, mark(run, pre, contract.before, promised)), contract.ensures);
  if (contract.result && stmt->target)
    after = formula_substitute(run->arena, after, contract.result, stmt->target);
  else if (contract.result)
    list_add(unused, contract.result);
  return derivation_conclude(
      derivation, derivation_step(derivation, "call", stmt, "call rule, by the callee's contract"),
      forget(run, formula_bind(run->arena, EXPR_EXISTS, unused, after), contract.before));
}

static const Expr *sp_of_jump(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exit) {
  bool returns = stmt->kind == STMT_RETURN;
  for (; returns ? !exit->is_return : exit->left != stmt->leaves; exit = exit->outer)
    pre = past(run, exit, pre);
  json_t *step = returns ? derivation_step(run->derivation, "return", stmt, "return rule")
                         : derivation_step(run->derivation, "break", stmt,
                                           "break rule: this holds where it goes");
  if (returns && exit->result && stmt->value)
    pre = assigned(run, NULL, pre, expr_variable(run->arena, exit->result),
                   formula_of(run->arena, stmt->value));
  exit->arrivals = either(run, exit->arrivals, derivation_conclude(run->derivation, step, pre));
  return expr_boolean(run->arena, false);
}

static const Expr *sp_of_claim(Forwards *run, const Stmt *stmt, const Expr *pre) {
  Derivation *derivation = run->derivation;
  const Expr *claim =
      formula_of(run->arena, stmt->kind == STMT_ASSUME ? stmt->value : stmt->clause->predicate);
  if (stmt->kind == STMT_ASSUME || stmt->clause->role == CLAUSE_ADMIT)
    return derivation_conclude(derivation,
                               derivation_step(derivation, "assume", stmt, "assume rule"),
                               both(run, pre, claim));
  json_t *step = derivation_step(derivation, "assert", stmt, "assert rule: it must hold here");
  bool adds_nothing = require(run, step, pre, claim);
  return adds_nothing || stmt->clause->role == CLAUSE_CHECK ? pre : both(run, pre, claim);
}

static const Expr *sp_of_block(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  Derivation *derivation = run->derivation;
  if (stmt->statements->len == 0)
    return derivation_conclude(derivation, derivation_step(derivation, "skip", stmt, "skip rule"),
                               pre);
  GPtrArray *statements = arena_list(run->arena);
  FOR_EACH(const Stmt, inner, stmt->statements)
    derivation_flatten(derivation, inner, statements);
  Exit exit = {.left = stmt, .outer = exits};
  pre = sp_of_list(run, statements, pre, &exit);
  return derivation_conclude(derivation,
                             derivation_step(derivation, "join", NULL, "by a jump or from above"),
                             either(run, exit.arrivals, pre));
}

static const Expr *sp_of(Forwards *run, const Stmt *stmt, const Expr *pre, Exit *exits) {
  if (run->derivation->unsupported.what)
    return pre;
  switch (stmt->kind) {
  case STMT_BLOCK: return sp_of_block(run, stmt, pre, exits);
  case STMT_ASSIGN: return sp_of_assignment(run, stmt, pre);
  case STMT_ASSUME:
  case STMT_ASSERT: return sp_of_claim(run, stmt, pre);
  case STMT_CALL: return sp_of_call(run, stmt, pre, exits);
  case STMT_IF: return sp_of_if(run, stmt, pre, exits);
  case STMT_LOOP: return sp_of_loop(run, stmt, pre, exits);
  case STMT_LEAVE:
  case STMT_RETURN: return sp_of_jump(run, stmt, pre, exits);
  case STMT_EXIT:
    return derivation_conclude(
        run->derivation, derivation_step(run->derivation, "exit", stmt, "nothing comes after"),
        expr_boolean(run->arena, false));
  case STMT_MARK: return mark(run, pre, stmt->label, run->annotations);
  case STMT_CONTRACT:
    run->derivation->unsupported = (Unsupported){"a statement contract", stmt->range};
    return pre;
  default: return sp_of_change(run, stmt, pre);
  }
}

static bool collect_annotation(const Expr *expr, void *data) {
  const Forwards *run = data;
  if (expr_contains(expr, EXPR_AT))
    list_add(run->annotations, formula_of(run->arena, expr));
  return false;
}

static bool collect_inferred(const Stmt *stmt, void *data) {
  const Forwards *run = data;
  const Additions *additions = run->derivation->additions;
  const GPtrArray *clauses =
      additions && additions->invariants ? g_hash_table_lookup(additions->invariants, stmt) : NULL;
  FOR_EACH(const Clause, clause, clauses)
    collect_annotation(clause->predicate, data);
  return true;
}

static const Expr *as_passed(const Expr *expr, void *data) {
  (void)data;
  const Expr *inner =
      expr->kind == EXPR_AT && expr->label == label_pre() ? expr->operands[0] : NULL;
  return inner && inner->kind == EXPR_VARIABLE && inner->variable->kind == VARIABLE_PARAMETER &&
                 !inner->variable->in_memory
             ? inner
             : NULL;
}

const Expr *derive_forwards(Derivation *derivation, const Expr **condition) {
  Arena *arena = derivation->arena;
  const Function *function = derivation->function;
  Forwards run = {.derivation = derivation, .arena = arena, .annotations = arena_list(arena)};
  const Expr *post = derivation_postcondition(derivation);
  if (post)
    list_add(run.annotations, post);
  Effect effect = effect_of(derivation, function->body, "before");
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (g_ptr_array_find(effect.variables, parameter, NULL))
      list_add(run.annotations, expr_at(arena, expr_variable(arena, parameter), label_pre()));
  }
  stmt_walk_exprs(function->body, collect_annotation, &run);
  stmt_walk(function->body, collect_inferred, &run);
  const Expr *written =
      function->contract ? formula_of_clauses(arena, function->contract->requires) : NULL;
  const Expr *pre =
      mark(&run, formula_arrive(arena, written, label_pre()), label_pre(), run.annotations);
  Exit exit = {.is_return = true, .result = function->result};
  const Expr *result =
      sp_of_body(&run, function->body, pre ? pre : expr_boolean(arena, true), &exit);
  const Expr *last = expr_rewrite(
      arena, at_end(&run, function, either(&run, exit.arrivals, result), true), as_passed, NULL);
  if (!expr_equal(last, result))
    result = derivation_conclude(
        derivation, derivation_step(derivation, "end", NULL, "at the end, without the locals"),
        last);
  if (post)
    post = expr_test(arena, EXPR_IMPLIES, result, expr_rewrite(arena, post, as_passed, NULL));
  bool is_settled = post && run.side_conditions && formula_is(run.side_conditions, true);
  *condition = both(&run, is_settled ? NULL : run.side_conditions, post);
  return result;
}
