// Functions: the verified one, its callees, and the contracts that stand in for them.
#include "analysis/implicit.h"
#include "core/visits.h"
#include "run/machine.h"

enum { DEEPEST_CALL = 2000, ANCESTORS_COMPARED = 8 };

static const Contract *contract_of(const Function *function) {
  static const Contract none = {0};
  return function->contract ? function->contract : &none;
}

// `snapshot` as the function's contract sees it.
static Snapshot *for_contract(Machine *machine, const Snapshot *snapshot, Activation *activation) {
  Snapshot *view = arena_copy(machine->arena, snapshot, sizeof *snapshot);
  view->activation = activation;
  view->bindings = activation->arguments;
  return view;
}

static Activation *enter(Machine *machine, const Function *function, const Stmt *call,
                         const Concrete *arguments) {
  const Activation *caller = machine->activation;
  Activation *activation = activation_new(machine, function);
  if (call) {
    activation->site = caller->site ? caller->site : call;
    activation->is_foreign = caller->is_foreign || (function->contract && !function->presumed) ||
                             function->is_recursive || function->is_too_large;
  }
  for (unsigned i = 0; i < list_length(function->parameters); i++) {
    const Variable *parameter = function->parameters->pdata[i];
    activation->arguments = binding_new(machine, parameter, arguments[i], activation->arguments);
    variable_create(machine, parameter, NULL);
    variable_write(machine, parameter, arguments[i]);
  }
  activation->entry = machine_snapshot(machine);
  return activation;
}

static Snapshot *exit_view(Machine *machine, Activation *activation, const Variable *result,
                           Concrete value) {
  Snapshot *view = for_contract(machine, machine_snapshot(machine), activation);
  if (result)
    view->bindings = binding_new(machine, result, value, view->bindings);
  return view;
}

static FrameCheck own_frames(Machine *machine, Activation *activation, const Snapshot *exit) {
  Snapshot *entry = for_contract(machine, activation->entry, activation);
  entry->bindings = exit->bindings;
  return (FrameCheck){
      contract_of(activation->function)->assigns, NULL, activation->before, entry, entry, NULL};
}

static bool check_lifetimes(Machine *machine, Activation *activation, const Snapshot *exit) {
  const Contract *contract = contract_of(activation->function);
  if (list_length(contract->allocations) + list_length(contract->deallocations) == 0)
    return true;
  Goal goal = {GOAL_ASSIGNS, lifetimes_clause(machine->program, contract, contract->range), NULL,
               NULL};
  return lifetimes_check(
      machine, &(LifetimeCheck){contract->allocations, contract->deallocations, goal,
                                for_contract(machine, activation->entry, activation), exit});
}

static bool run_body(Machine *machine, Activation *activation, const Stmt *call, Concrete *result) {
  const Function *function = activation->function;
  const RunOptions *options = &machine->options;
  if (!function->body || function->unsupported.what)
    return machine_end(machine, RUN_STOPPED, call, "a function has no body that can be run");
  if (activation->depth > DEEPEST_CALL)
    return machine_end(machine, RUN_STOPPED, call, "calls are nested too deeply");
  if (options->on_entry && !options->on_entry(function, call, activation->entry, options->data))
    return machine_end(machine, RUN_STOPPED, call, "it was asked to stop");
  visits_note(machine->program, function);
  machine->run->deepest_call = MAX(machine->run->deepest_call, activation->depth);
  Fence *outer =
      list_length(contract_of(function)->assigns)
          ? run_fences_enter(machine, function->contract->assigns, NULL, activation->before,
                             for_contract(machine, activation->entry, activation))
          : machine->fence;
  Flow flow = execute(machine, function->body);
  run_fences_leave(machine, outer);
  if (flow == FLOW_OVER)
    return false;
  FOR_EACH(Object, object, activation->stack)
    object->died = MIN(object->died, machine->clock);
  *result = flow == FLOW_RETURN ? machine->returned : concrete_undefined(NULL);
  if (call && options->on_return)
    options->on_return(function, exit_view(machine, activation, function->result, *result),
                       options->data);
  if (call && !function->contract)
    return true;

  const Snapshot *exit = exit_view(machine, activation, function->result, *result);
  if (!call) {
    machine->run->end = exit;
    if (function->result)
      machine->run->result = concrete_to_datum(machine, *result, function->result->type);
  }
  FrameCheck frames = own_frames(machine, activation, exit);
  return (call && function->is_library) ||
         (goals_check(machine, contract_of(function)->ensures, NULL, exit) &&
          frames_check(machine, &frames) && check_lifetimes(machine, activation, exit) &&
          (call || leaks_check(machine, exit, *result)));
}

static bool run_or_recall(Machine *machine, Activation *activation, const Stmt *call,
                          const Concrete *arguments, Concrete *result) {
  if (answer_recall(machine, call->callee, arguments, result))
    return true;
  // With no effects, one order of evaluation gives what the others do.
  unsigned long inputs = machine->effects - machine->orders + machine->cycle_reads;
  if (!run_body(machine, activation, call, result))
    return false;
  if (inputs == machine->effects - machine->orders + machine->cycle_reads)
    answer_keep(machine, call->callee, arguments, *result);
  return true;
}

static bool stand_in(Machine *machine, Activation *activation, const Stmt *call, Decision decision,
                     Concrete *result) {
  const Function *function = activation->function;
  if (function->is_noreturn)
    return machine_end(machine, RUN_EXITED, call, NULL);
  g_autoptr(GPtrArray) assigned = g_ptr_array_new();
  if (decision.occasion) {
    if (!machine->frames)
      machine->frames = frames_new(machine->arena, machine->program);
    list_add(assigned, frames_of_function(machine->frames, function));
    FOR_EACH(const Frame, frame, contract_of(function)->assigns) {
      Frame whole = {.locations = frame->objects};
      if (whole.locations)
        list_add(assigned, arena_copy(machine->arena, &whole, sizeof whole));
    }
  }
  // What the callee chooses belongs to the caller's world: its parameters are not to be seen.
  const Snapshot *entry = for_contract(machine, activation->entry, activation);
  machine->activation = activation->caller;
  const Frame *promised = frames_unconditional(contract_of(function)->assigns);
  Scope scope = scope_at(entry);
  // That it may write there is a weakness of its contract, and so no failure of a plain run.
  if (promised && machine->options.suspect && !run_fences_check_callee(&scope, promised, call))
    return false;
  *result = function->result ? decision_value(machine, decision, function->result->type)
                             : concrete_undefined(NULL);
  decision_apply(machine, decision, assigned, entry);
  trace_add(machine, (Move){.statement = call,
                            .value = *result,
                            .choice = decision.choice,
                            .arguments = activation->arguments});
  const Snapshot *exit = exit_view(machine, activation, function->result, *result);
  FrameCheck frames = own_frames(machine, activation, exit);
  frames.statement = call;
  frames.reason = arena_printf(
      machine->arena, "the contract of %s does not allow the chosen outcome", function->name);
  bool is_allowed =
      goals_assume(machine, contract_of(function)->ensures, call, exit, frames.reason) &&
      frames_check(machine, &frames);
  machine->activation = activation;
  return is_allowed;
}

static bool same_call(Machine *machine, const Activation *inner, const Activation *outer) {
  if (inner->function != outer->function || inner->effects != outer->effects ||
      inner->cycle_position != outer->cycle_position)
    return false;
  for (const Binding *a = inner->arguments, *b = outer->arguments; a; a = a->next, b = b->next) {
    const Variable *parameter = a->name;
    if (!concrete_is(concrete_equal(machine, parameter->type, a->value, b->value), true))
      return false;
  }
  Change change;
  return concrete_is(changes_within(machine, outer->before, NULL, NULL, &change), true);
}

static bool repeats(Machine *machine, const Activation *activation) {
  const Activation *outer = activation->function->is_recursive ? activation->caller : NULL;
  for (unsigned i = 0; outer && i < ANCESTORS_COMPARED; i++, outer = outer->caller)
    if (same_call(machine, activation, outer))
      return true;
  return false;
}

// The goals of a call are the caller's, so it is the one running.
static bool check_call(Machine *machine, Activation *activation, const Stmt *call) {
  Activation *caller = activation->caller;
  const Contract *contract = contract_of(activation->function);
  const Snapshot *entry = for_contract(machine, activation->entry, activation);
  if (!goals_check(machine, contract->requires, call, entry))
    return false;
  const Measure *own = contract_of(caller->function)->decreases;
  return !own || !contract->decreases ||
         caller->function->component != activation->function->component ||
         measure_check(machine, (Goal){GOAL_DECREASES, own->clause, call, NULL}, own,
                       for_contract(machine, caller->entry, caller), contract->decreases, entry);
}

static bool check_ending(Machine *machine, Activation *activation, const Stmt *call) {
  const Function *callee = activation->function;
  const Clause *terminates = contract_of(callee)->terminates;
  if (!machine->options.suspect)
    return true;
  if (callee->is_recursive && callee->component == machine->activation->function->component &&
      !contract_of(callee)->decreases)
    return goal_doubt_ending(machine, call, "no measure limits how deeply it recurses");
  if (!terminates)
    return goal_doubt_ending(machine, call, "nothing says that the call ends");
  Scope scope = scope_at(for_contract(machine, activation->entry, activation));
  return !concrete_is(evaluate(&scope, terminates->predicate), false) ||
         goal_doubt_ending(machine, call, "the condition under which it terminates is false");
}

static bool is_given(const Activation *callee, const Object *object) {
  for (const Binding *argument = callee->arguments; argument; argument = argument->next)
    if (argument->value.kind == CONCRETE_POINTER && argument->value.object == object)
      return true;
  return false;
}

static void end_before_call(Machine *machine, const Activation *callee, const Stmt *call) {
  while (machine->activation->caller)
    machine->activation = machine->activation->caller;
  Activation *top = machine->activation;
  FrameCheck check = own_frames(machine, top, for_contract(machine, top->entry, top));
  Scope scope = scope_at(check.at);
  bool may_be_undone = callee->function->contract != NULL;
  FOR_EACH(const Frame, frame, check.frames) {
    Change change = {0};
    changes_within(machine, check.since, frame, &scope, &change);
    may_be_undone |=
        change.history && change.history->object && is_given(callee, change.history->object);
  }
  if (may_be_undone || frames_check(machine, &check))
    machine_end(machine, RUN_STOPPED, call, "it was asked to stop");
}

Flow execute_call(Machine *machine, const Stmt *stmt) {
  const Function *callee = stmt->callee;
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(&present);
  unsigned count = list_length(callee->parameters);
  g_autofree Concrete *arguments = g_new0(Concrete, count + 1);
  for (unsigned i = 0; i < MIN(count, list_length(stmt->arguments)); i++)
    arguments[i] = evaluate(&scope, stmt->arguments->pdata[i]);

  Activation *activation = enter(machine, callee, stmt, arguments);
  machine->activation = activation->caller;
  if (!check_call(machine, activation, stmt))
    return FLOW_OVER;
  // Code that is not modelled, and promises nothing, may never come back.
  bool is_unread = callee->unsupported.what && !callee->contract;
  Decision decision = is_unread ? (Decision){0} : decision_take(machine, stmt);
  bool is_real = !decision.choice && (callee->body || callee->unsupported.what);
  if (!is_real && machine->options.ends_at_unknown_call) {
    end_before_call(machine, activation, stmt);
    return FLOW_OVER;
  }
  if (!is_real && !check_ending(machine, activation, stmt))
    return FLOW_OVER;
  if (is_real)
    trace_add(machine, (Move){.statement = stmt, .arguments = activation->arguments});
  if (is_real && repeats(machine, activation)) {
    machine_end(machine, RUN_REPEATS, stmt, NULL);
    return FLOW_OVER;
  }
  machine->activation = activation;
  Concrete result = concrete_unknown();
  if (!(is_real ? run_or_recall(machine, activation, stmt, arguments, &result)
                : stand_in(machine, activation, stmt, decision, &result)))
    return FLOW_OVER;
  FOR_EACH(const Variable, parameter, callee->parameters)
    variable_destroy(machine, parameter);
  machine->activation = activation->caller;
  if (stmt->target)
    variable_write(machine, stmt->target->variable, result);
  return FLOW_NEXT;
}

Flow execute_exit(Machine *machine, const Stmt *stmt, Concrete status) {
  machine->run->result = concrete_to_datum(machine, status, type_integer());
  for (Activation *activation = machine->activation; activation; activation = activation->caller) {
    machine->activation = activation;
    const Snapshot *exit = exit_view(machine, activation, machine->program->exit_status, status);
    if (!goals_check(machine, contract_of(activation->function)->exits, NULL, exit))
      return FLOW_OVER;
  }
  machine_end(machine, RUN_EXITED, stmt, NULL);
  return FLOW_OVER;
}

static Run *finish(Machine *machine) {
  machine_end(machine, RUN_RETURNED, NULL, NULL);
  machine->run->steps_taken = machine->options.step_limit - (unsigned long)MAX(machine->fuel, 0);
  machine->options.supplier = NULL;
  machine->run->reads_cycle = machine->cycle_reads > 0;
  trace_finish(machine);
  return machine->run;
}

Run *run_function(Arena *arena, const Program *program, Inputs *inputs, const RunOptions *options) {
  Machine *machine = machine_new(arena, program, inputs, options);
  const Function *function = inputs->function;
  g_autofree Concrete *arguments = g_new0(Concrete, list_length(function->parameters) + 1);
  for (unsigned i = 0; i < list_length(function->parameters); i++)
    arguments[i] = variable_input(machine, function->parameters->pdata[i], 0);
  machine->activation = NULL;
  Activation *activation = enter(machine, function, NULL, arguments);
  const Snapshot *entry = for_contract(machine, activation->entry, activation);
  machine->run->entry = entry;

  const Contract *contract = contract_of(function);
  machine->is_in_precondition = true;
  bool counts =
      goals_assume(machine, contract->requires, NULL, entry, "the precondition is false") &&
      goals_assume(machine, function->presumed, NULL, entry, "the arguments are not known");
  machine->is_in_precondition = false;
  Concrete result;
  if (counts && goals_check(machine, contract->coverage, NULL, entry))
    run_body(machine, activation, NULL, &result);
  return finish(machine);
}

static bool has_input(const Inputs *inputs, const Variable *variable) {
  FOR_EACH(const InputVariable, input, inputs->variables) {
    if (input->variable == variable)
      return true;
  }
  return false;
}

Run *run_lemma(Arena *arena, const Program *program, const Lemma *lemma, Inputs *inputs,
               const RunOptions *options) {
  Machine *machine = machine_new(arena, program, inputs, options);
  Snapshot *first = machine_snapshot(machine);
  for (unsigned i = 0; i < list_length(lemma->labels); i++) {
    Snapshot *state = i == 0 ? first : machine_snapshot(machine);
    state->state = i;
    first->bindings =
        binding_new(machine, lemma->labels->pdata[i],
                    (Concrete){.kind = CONCRETE_MOMENT, .handle = state}, first->bindings);
  }
  const Expr *body = lemma->clause->predicate;
  for (; body->kind == EXPR_FORALL; body = body->operands[0]) {
    if (!machine->options.supplier && !has_input(inputs, body->binders->pdata[0]))
      break;
    FOR_EACH(const Variable, variable, body->binders)
      first->bindings =
          binding_new(machine, variable, variable_input(machine, variable, 0), first->bindings);
  }
  machine->run->entry = first;
  Scope scope = scope_at(first);
  goal_settle(machine, (Goal){.kind = GOAL_LEMMA, .clause = lemma->clause}, evaluate(&scope, body),
              first, NULL);
  return finish(machine);
}
