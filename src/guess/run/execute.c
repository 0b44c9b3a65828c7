// Statements, but for loops and calls.
#include "run/machine.h"

enum { MOST_SNAPSHOTS = 1200000 };

static Flow stop(Machine *machine, const Stmt *stmt, const char *reason) {
  machine_end(machine, RUN_STOPPED, stmt, reason);
  return FLOW_OVER;
}

static Flow stop_at_value(Machine *machine, const Stmt *stmt) {
  return stop(machine, stmt, "a value could not be computed");
}

static Flow unless_invalid(Machine *machine, const Stmt *stmt, bool is_done) {
  return is_done ? FLOW_NEXT : stop(machine, stmt, "memory is used outside its object");
}

// Where initialization is not checked, what an unset local holds is an input.
static Garbage *garbage_of(Machine *machine, const Variable *local, Decision decision) {
  return machine->program->checks_initialization
             ? NULL
             : garbage_new(machine, local, decision.choice, decision.occasion);
}

static Decision take_garbage(Machine *machine, const Stmt *stmt) {
  return machine->program->checks_initialization ? (Decision){0} : decision_take(machine, stmt);
}

static Flow execute_block(Machine *machine, const Stmt *block) {
  Decision decision = list_length(block->locals) ? take_garbage(machine, block) : (Decision){0};
  FOR_EACH(const Variable, local, block->locals)
    variable_create(machine, local, garbage_of(machine, local, decision));
  Flow flow = FLOW_NEXT;
  for (unsigned i = 0; i < list_length(block->statements) && flow == FLOW_NEXT; i++)
    flow = execute(machine, block->statements->pdata[i]);
  if (flow == FLOW_OVER)
    return flow;
  FOR_EACH(const Variable, local, block->locals)
    variable_destroy(machine, local);
  return flow == FLOW_LEAVE && machine->leaving == block ? FLOW_NEXT : flow;
}

static Flow execute_assignment(Machine *machine, const Scope *scope, const Stmt *stmt) {
  const Expr *target = stmt->target;
  Move move = {.statement = stmt, .value = evaluate(scope, stmt->value)};
  if (move.value.kind == CONCRETE_UNKNOWN)
    return stop_at_value(machine, stmt);
  if (target->kind == EXPR_VARIABLE && !target->variable->in_memory) {
    variable_write(machine, target->variable, move.value);
    trace_add(machine, move);
    return FLOW_NEXT;
  }
  move.place = locate(scope, target);
  trace_add(machine, move);
  bool is_done =
      memory_store(machine, move.place, target->type, lvalue_bit_field(target), move.value);
  if (is_done && target->is_typed)
    object_take_type(scope, target, move.place);
  return unless_invalid(machine, stmt, is_done);
}

static Flow execute_branch(Machine *machine, const Scope *scope, const Stmt *stmt) {
  Concrete condition = evaluate(scope, stmt->value);
  if (condition.kind != CONCRETE_INTEGER)
    return stop_at_value(machine, stmt);
  trace_add(machine, (Move){.statement = stmt, .value = condition});
  const RunOptions *options = &machine->options;
  if (options->on_branch && !options->on_branch(stmt, condition.number != 0, options->data))
    return stop(machine, stmt, "it was asked to stop");
  const Stmt *side = condition.number ? stmt->body : stmt->otherwise;
  return side ? execute(machine, side) : FLOW_NEXT;
}

static Flow execute_allocation(Machine *machine, const Scope *scope, const Stmt *stmt) {
  Concrete size = evaluate(scope, stmt->value);
  if (size.kind != CONCRETE_INTEGER || size.number < 0 || size.number > UINT64_MAX)
    return stop_at_value(machine, stmt);
  Object *object = object_new(machine, (uint64_t)size.number, NULL);
  list_add(machine->allocations, object);
  object->allocation = machine->allocations->len;
  object->is_allocated = !stmt->is_automatic;
  const Variable *array = stmt_declared_array(stmt);
  object->array = array ? type_array(machine->arena, array->type->element, -1) : NULL;
  Concrete alignment = stmt->arguments ? evaluate(scope, stmt->arguments->pdata[0]) : size;
  if (stmt->arguments && alignment.kind == CONCRETE_INTEGER) {
    object->alignment = (uint64_t)alignment.number;
    object_place(machine, object, object->alignment);
  }
  Activation *running = machine->activation;
  if (stmt->ends_at_return) {
    running->stack = running->stack ? running->stack : arena_list(machine->arena);
    list_add(running->stack, object);
  }
  object->is_zeroed = !machine->program->checks_initialization;
  machine->effects++;
  variable_write(machine, stmt->target->variable, concrete_pointer(object, 0));
  return FLOW_NEXT;
}

static Flow execute_free(Machine *machine, const Scope *scope, const Stmt *stmt) {
  Concrete pointer = evaluate(scope, stmt->value);
  if (pointer.kind != CONCRETE_POINTER)
    return stop_at_value(machine, stmt);
  pointer.object->died = MIN(pointer.object->died, machine->clock);
  machine->effects += pointer.object != machine->absolute;
  return FLOW_NEXT;
}

static Flow execute_bytes(Machine *machine, const Scope *scope, const Stmt *stmt) {
  const Expr *to = stmt->arguments->pdata[0], *from = stmt->arguments->pdata[1];
  Concrete target = evaluate(scope, to), source = evaluate(scope, from);
  Concrete count = evaluate(scope, stmt->arguments->pdata[2]);
  if (count.kind != CONCRETE_INTEGER || !concrete_is_known(source))
    return stop_at_value(machine, stmt);
  return unless_invalid(
      machine, stmt,
      stmt->kind == STMT_COPY
          ? memory_copy(machine, target, to->type->element, source, from->type->element,
                        count.number)
          : memory_fill(machine, target, to->type->element, (uint8_t)source.number, count.number));
}

static Concrete take_input(Machine *machine, const Stmt *stmt) {
  Decision decision = decision_take(machine, stmt);
  machine->orders += statement_chooses_order(stmt);
  if (decision.choice || !statement_is_nondet(stmt))
    return decision_value(machine, decision, stmt->target->type);
  Concrete value = cycle_value(machine, stmt->target->type);
  machine->cycle_position =
      (machine->cycle_position + 1) % MAX(list_length(machine->inputs->cycle), 1);
  machine->cycle_reads++;
  return value;
}

static Flow execute_input(Machine *machine, const Stmt *stmt) {
  Concrete value = take_input(machine, stmt);
  variable_write(machine, stmt->target->variable, value);
  trace_add(machine, (Move){.statement = stmt, .value = value});
  return FLOW_NEXT;
}

static Flow execute_ending(Machine *machine, const Scope *scope, const Stmt *stmt) {
  Concrete value = stmt->value ? evaluate(scope, stmt->value) : concrete_undefined(NULL);
  if (value.kind == CONCRETE_UNKNOWN)
    return stop_at_value(machine, stmt);
  trace_add(machine, (Move){.statement = stmt, .value = value});
  if (stmt->kind == STMT_EXIT)
    return execute_exit(machine, stmt, value);
  machine->returned = value;
  return FLOW_RETURN;
}

static Flow unless_over(bool goes_on) {
  return goes_on ? FLOW_NEXT : FLOW_OVER;
}

Flow execute_contract(Machine *machine, const Stmt *stmt) {
  const Contract *contract = stmt->contract;
  const Snapshot *before = machine_snapshot(machine);
  if (contract->old)
    label_mark(machine, contract->old, before);
  if (!goals_check(machine, contract->requires, stmt, before) ||
      !goals_check(machine, contract->coverage, stmt, before))
    return FLOW_OVER;
  FrameCheck frames = {contract->assigns, stmt, before, before, before, NULL};
  Snapshot present = machine_present(machine);
  Decision decision = decision_take(machine, stmt);
  if (stmt->body && !decision.choice) {
    Flow flow = execute(machine, stmt->body);
    if (flow != FLOW_NEXT)
      return flow;
    return unless_over(goals_check(machine, contract->ensures, stmt, &present) &&
                       frames_check(machine, &frames));
  }
  frames.reason = "the statement's contract does not allow the chosen outcome";
  decision_apply(machine, decision, contract->assigns, before);
  trace_add(machine, (Move){.statement = stmt, .choice = decision.choice});
  return unless_over(goals_assume(machine, contract->ensures, stmt, &present, frames.reason) &&
                     frames_check(machine, &frames));
}

Flow execute(Machine *machine, const Stmt *stmt) {
  // Each snapshot keeps what is written after it.
  if (machine->clock > MOST_SNAPSHOTS)
    machine->fuel = 0;
  if (--machine->fuel < 0)
    return stop(machine, stmt, NULL);
  if (machine->program->checks_leaks)
    leaks_note(machine, stmt);
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(&present);
  if (machine->fence && !run_fences_check_statement(&scope, stmt))
    return FLOW_OVER;
  if (machine->doubt && !goal_doubt_dangling(&scope, stmt))
    return FLOW_OVER;
  switch (stmt->kind) {
  case STMT_BLOCK: return execute_block(machine, stmt);
  case STMT_ASSIGN: return execute_assignment(machine, &scope, stmt);
  case STMT_UNSET:
    variable_unset(machine, stmt->target->variable,
                   garbage_of(machine, stmt->target->variable, take_garbage(machine, stmt)));
    return FLOW_NEXT;
  case STMT_INPUT: return execute_input(machine, stmt);
  case STMT_ASSUME:
    return unless_over(
        truth_assume(machine, evaluate(&scope, stmt->value), stmt, "an assumption is false"));
  case STMT_ASSERT:
    return unless_over((machine->options.skips_assertions && stmt->clause->kind == GOAL_ASSERT) ||
                       goal_check(machine, stmt->clause->kind, stmt->clause, stmt, &present));
  case STMT_CALL: return execute_call(machine, stmt);
  case STMT_IF: return execute_branch(machine, &scope, stmt);
  case STMT_LOOP: return execute_loop(machine, stmt);
  case STMT_LEAVE: machine->leaving = stmt->leaves; return FLOW_LEAVE;
  case STMT_RETURN:
  case STMT_EXIT: return execute_ending(machine, &scope, stmt);
  case STMT_MARK: label_mark(machine, stmt->label, machine_snapshot(machine)); return FLOW_NEXT;
  case STMT_CONTRACT: return execute_contract(machine, stmt);
  case STMT_ALLOCATE: return execute_allocation(machine, &scope, stmt);
  case STMT_FREE: return execute_free(machine, &scope, stmt);
  case STMT_COPY:
  case STMT_FILL: return execute_bytes(machine, &scope, stmt);
  }
  return stop_at_value(machine, stmt);
}
