// Checking goals, and assuming what a run must meet to count.
#include "core/print.h"
#include "core/traits.h"
#include "run/machine.h"

static bool is_annotation(GoalKind kind) {
  return kind < GOAL_OVERFLOW;
}

static void note_once(Machine *machine, GPtrArray *breaches, const Breach *breach) {
  FOR_EACH(const Breach, earlier, breaches) {
    if (goal_equal(&earlier->goal, &breach->goal))
      return;
  }
  list_add(breaches, arena_copy(machine->arena, breach, sizeof *breach));
}

static bool break_doubt(Machine *machine) {
  machine->run->breach = *machine->doubt;
  return machine_end(machine, RUN_BROKEN, machine->doubt->goal.statement, NULL);
}

// A cautious check that failed is broken once the run breaks the rule that it guards.
static bool settle_doubt(Machine *machine) {
  return !machine->doubt || !machine->breaks_restrict || break_doubt(machine);
}

static bool is_dangling(const Scope *scope, const Expr *value) {
  Arena *arena = scope->machine->arena;
  return value->type->kind == TYPE_POINTER &&
         concrete_is(evaluate(scope, expr_unary(arena, EXPR_HAS_DIED, type_boolean(), value)),
                     true);
}

// Only the operands that C evaluates count.
static bool tests_dangling(const Scope *scope, const Expr *expr) {
  bool is_test =
      expr_is(expr, TRAIT_COMPARISON) || (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT);
  bool is_choice = expr->kind == EXPR_CONDITIONAL;
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *operand = expr->operands[i];
    if (i > 0 && (is_choice || expr->kind == EXPR_AND || expr->kind == EXPR_OR) &&
        !concrete_is(evaluate(scope, expr->operands[0]),
                     is_choice ? i == 1 : expr->kind == EXPR_AND))
      continue;
    if (tests_dangling(scope, operand) || (is_test && is_dangling(scope, operand)))
      return true;
  }
  return false;
}

// The callee's own checks are gone, since it takes for granted that what it receives is alive.
bool goal_doubt_dangling(const Scope *scope, const Stmt *statement) {
  StmtKind kind = statement->kind;
  const Expr *value = statement->value;
  if (scope->machine->doubt->goal.clause->check != CHECK_DANGLING || !value ||
      (kind != STMT_IF && kind != STMT_ASSIGN && kind != STMT_RETURN) || statement->is_ghost ||
      statement->is_synthetic || !statement->range.file || statement->range.file->is_library)
    return true;
  bool breaks = tests_dangling(scope, value) || (kind == STMT_RETURN && is_dangling(scope, value));
  return !breaks || break_doubt(scope->machine);
}

bool goal_settle(Machine *machine, Goal goal, Concrete truth, const Snapshot *at,
                 const char *because) {
  if (concrete_is(truth, true))
    return settle_doubt(machine);
  if (machine->fuel < 0)
    return machine_end(machine, RUN_STOPPED, goal.statement, NULL);
  Snapshot *kept = machine_snapshot(machine);
  kept->bindings = at->bindings;
  kept->activation = at->activation;
  goal.site = machine->activation->site;
  Breach breach = {.goal = goal,
                   .is_foreign = machine->activation->is_foreign,
                   .at = at->time == TIME_NOW ? kept : at,
                   .iteration = machine->run->breach.iteration,
                   .because = because};
  if (goal.clause && goal.clause->is_cautious) {
    note_once(machine, machine->run->undecided, &breach);
    if (!machine->doubt ||
        (machine->options.suspect && goal_equal(machine->options.suspect, &goal)))
      machine->doubt = arena_copy(machine->arena, &breach, sizeof breach);
    return settle_doubt(machine);
  }
  const Goal *suspect = machine->options.suspect;
  if (truth.kind == CONCRETE_UNDEFINED && truth.culprit && suspect && goal_equal(suspect, &goal)) {
    breach.is_undefined = true;
    breach.because =
        arena_printf(machine->arena, "%s has no defined value",
                     expr_print_in(machine->arena, truth.culprit, machine->program->language));
  } else if (!concrete_is(truth, false)) {
    note_once(machine, machine->run->undecided, &breach);
    return is_annotation(goal.kind) ||
           machine_end(machine, RUN_STOPPED, goal.statement, "a run-time check has no known value");
  }
  if ((goal.clause && goal.clause->role == CLAUSE_CHECK) ||
      (machine->options.passes_annotations && is_annotation(goal.kind))) {
    note_once(machine, machine->run->failed_checks, &breach);
    return true;
  }
  machine->run->breach = breach;
  return machine_end(machine, RUN_BROKEN, goal.statement, NULL);
}

bool goal_doubt_ending(Machine *machine, const Stmt *statement, const char *because) {
  const Goal *suspect = machine->options.suspect;
  if (!suspect || suspect->statement != statement || suspect->site != machine->activation->site)
    return true;
  const Contract *contract = statement->callee ? statement->callee->contract : NULL;
  bool lacks_measure = suspect->kind == GOAL_DECREASES && !(contract && contract->decreases);
  Snapshot present = machine_present(machine);
  return (suspect->kind != GOAL_TERMINATES && !lacks_measure) ||
         goal_settle(machine, *suspect, concrete_integer(false), &present, because);
}

bool truth_assume(Machine *machine, Concrete truth, const Stmt *statement, const char *reason) {
  if (concrete_is(truth, false))
    return machine_end(machine, RUN_EXCLUDED, statement, reason);
  machine->run->is_uncertain |= !concrete_is(truth, true);
  return machine->fuel >= 0 || machine_end(machine, RUN_STOPPED, statement, NULL);
}

bool goal_check(Machine *machine, GoalKind kind, const Clause *clause, const Stmt *statement,
                const Snapshot *at) {
  Scope scope = scope_at(at);
  bool is_essential =
      statement &&
      (statement->kind == STMT_ASSERT ||
       (statement->callee && (statement->callee->is_library || !statement->callee->body)));
  if (!clause->predicate || (machine->options.ignores_annotations && !is_essential))
    return true;
  Concrete truth = evaluate(&scope, clause->predicate);
  if (concrete_is(truth, false) && may_be_aligned_by_hand(&scope, clause))
    truth = concrete_unknown();
  if (clause->role == CLAUSE_ADMIT)
    return clause->is_cautious ||
           truth_assume(machine, truth, statement, "an admitted clause is false");
  return goal_settle(machine, (Goal){kind, clause, statement, NULL}, truth, at, NULL);
}

bool goals_check(Machine *machine, const GPtrArray *clauses, const Stmt *statement,
                 const Snapshot *at) {
  FOR_EACH(const Clause, clause, clauses) {
    if (!goal_check(machine, clause->kind, clause, statement, at))
      return false;
  }
  return true;
}

bool goals_assume(Machine *machine, const GPtrArray *clauses, const Stmt *statement,
                  const Snapshot *at, const char *reason) {
  Scope scope = scope_at(at);
  FOR_EACH(const Clause, clause, clauses) {
    if (clause->role != CLAUSE_CHECK && clause->predicate &&
        !truth_assume(machine, evaluate(&scope, clause->predicate), statement, reason))
      return false;
  }
  return true;
}

bool frames_check(Machine *machine, const FrameCheck *check) {
  if (!check->reason && machine->options.ignores_annotations)
    return true;
  Snapshot present = machine_present(machine);
  Scope start = scope_at(check->start), scope = scope_at(check->at);
  Binding post = {label_post(), {.kind = CONCRETE_MOMENT, .handle = &present}, scope.bindings};
  scope.bindings = &post;
  FOR_EACH(const Frame, frame, check->frames) {
    Concrete applies = frame->condition ? evaluate(&start, frame->condition) : concrete_integer(1);
    if (!frame->clause || concrete_is(applies, false))
      continue;
    Change change = {0};
    // A call that stands in for its callee may change the whole objects.
    Frame wide = *frame;
    if (check->reason && frame->objects) {
      wide.locations = arena_list(machine->arena);
      g_ptr_array_extend(wide.locations, frame->locations, NULL, NULL);
      g_ptr_array_extend(wide.locations, frame->objects, NULL, NULL);
    }
    Concrete truth = concrete_or(
        concrete_not(applies),
        changes_within(machine, check->since, &wide, frame->is_strict ? &start : &scope, &change));
    if (check->reason || frame->clause->role == CLAUSE_ADMIT) {
      if (!truth_assume(machine, truth, check->statement, check->reason))
        return false;
      continue;
    }
    bool is_loop = check->statement && check->statement->kind == STMT_LOOP;
    Goal goal = {is_loop ? GOAL_LOOP_ASSIGNS : GOAL_ASSIGNS, frame->clause, check->statement, NULL};
    const char *because =
        concrete_is(truth, false) ? change_print(machine, &change, check->since) : NULL;
    if (!goal_settle(machine, goal, truth, check->at, because))
      return false;
  }
  return true;
}

static const char *measure_print(Machine *machine, const Measure *measure, const Snapshot *at) {
  Scope scope = scope_at(at);
  const char *text = NULL;
  FOR_EACH(const Expr, component, measure->components) {
    const char *value = concrete_print(machine, evaluate(&scope, component), component->type);
    text = text ? arena_printf(machine->arena, "%s, %s", text, value) : value;
  }
  return list_length(measure->components) == 1
             ? text
             : arena_printf(machine->arena, "(%s)", text ? text : "");
}

static Concrete measure_falls(const Measure *old, const Scope *before, const Measure *new,
                              const Scope *after, bool *is_negative) {
  Machine *machine = before->machine;
  unsigned count = MIN(list_length(old->components), list_length(new->components));
  Concrete falls = concrete_integer(false), same_so_far = concrete_integer(true);
  for (unsigned i = 0; i < count; i++) {
    const Expr *component = old->components->pdata[i];
    Concrete from = evaluate(before, component), to = evaluate(after, new->components->pdata[i]);
    if (old->relation) {
      Concrete values[] = {from, to, {.kind = CONCRETE_MOMENT, .handle = (void *)after->now}};
      return list_length(old->relation->labels) > 1
                 ? concrete_unknown()
                 : definition_apply(after, old->relation, values);
    }
    Concrete is_natural = old->may_be_negative
                              ? concrete_integer(true)
                              : number_compare(EXPR_GREATER_EQUAL, from, concrete_integer(0));
    Concrete is_less = concrete_and(same_so_far, number_compare(EXPR_LESS, to, from));
    *is_negative |= concrete_is(is_less, true) && concrete_is(is_natural, false);
    falls = concrete_or(falls, concrete_and(is_less, is_natural));
    same_so_far = concrete_and(same_so_far, concrete_equal(machine, component->type, from, to));
  }
  return falls;
}

bool measure_check(Machine *machine, Goal goal, const Measure *old, const Snapshot *before,
                   const Measure *new, const Snapshot *after) {
  if (machine->options.ignores_annotations || list_length(old->components) == 0 ||
      list_length(new->components) == 0)
    return true;
  Scope old_scope = scope_at(before), new_scope = scope_at(after);
  bool is_negative = false;
  Concrete falls = measure_falls(old, &old_scope, new, &new_scope, &is_negative);
  const char *because = NULL;
  if (concrete_is(falls, false))
    because = arena_printf(machine->arena, "the measure goes from %s to %s, and %s",
                           measure_print(machine, old, before), measure_print(machine, new, after),
                           old->relation ? arena_printf(machine->arena, "%s does not hold of them",
                                                        old->relation->name)
                           : is_negative ? "must not start below zero"
                                         : "must fall");
  return goal_settle(machine, goal, falls, after, because);
}
