// Functions and statement contracts: entering, returning, and standing in for a body.
#include "analysis/implicit.h"
#include "core/visits.h"
#include "prove/walk.h"

static Scope contract_scope(Walk *walk, const Function *function, const GPtrArray *arguments,
                            const State *state) {
  Scope scope = scope_with_label(walk->encoder, scope_of(state), label_pre(), state);
  for (unsigned i = 0; i < function->parameters->len; i++) {
    const Variable *parameter = function->parameters->pdata[i];
    Value value = *(const Value *)arguments->pdata[i];
    value.type = parameter->type;
    scope = scope_with_value(walk->encoder, scope, parameter, value);
  }
  return scope;
}

Path walk_enter(Walk *walk, Path path, Activation *activation, const GPtrArray *arguments) {
  const Function *function = activation->function;
  activation->labels = arena_list(walk->arena);
  walk->activation = activation;
  walk_focus(walk, path, (Range){0});
  const State *outside = path.state;
  for (unsigned i = 0; i < function->parameters->len; i++) {
    const Variable *parameter = function->parameters->pdata[i];
    if (parameter->in_memory)
      path.state = state_declare(walk->encoder, path.state, parameter, true);
    path.state =
        state_write(walk->encoder, path.state, parameter, *(const Value *)arguments->pdata[i]);
  }
  path.state = walk_mark(walk, path.state, label_pre());
  activation->scope = contract_scope(walk, function, arguments, outside);
  return path;
}

static Value missing_result(Walk *walk, const Function *function) {
  return function->result ? value_unset(walk->encoder, function->result->type, "\\result")
                          : (Value){0};
}

void walk_body(Walk *walk, Path path, GArray *returns) {
  const Activation *activation = walk->activation;
  const Function *function = activation->function;
  unsigned first_exit = walk->exits->len, first_block = list_length(walk->stack);
  visits_note(walk->program, function);
  walk_note_gaps(walk, function);
  Fence *outer = fences_enter(walk, activation->contract ? activation->contract->assigns : NULL,
                              NULL, activation->scope);
  path = walk_statement(walk, path, function->body);
  walk->fence = outer;
  walk->losses -= walk->exits->len - first_exit;
  g_array_append_vals(returns, &g_array_index(walk->exits, Exit, first_exit),
                      walk->exits->len - first_exit);
  g_array_set_size(walk->exits, first_exit);
  if (path.state)
    g_array_append_val(returns, ((Exit){.path = path}));
  for (unsigned i = 0; i < returns->len; i++) {
    Exit *exit = &g_array_index(returns, Exit, i);
    if (!exit->result.type || !function->result)
      exit->result = missing_result(walk, function);
    exit->path.state = stack_end_blocks(walk, exit->path.state, first_block);
    FOR_EACH(const Variable, parameter, function->parameters) {
      if (parameter->in_memory || activation->caller)
        exit->path.state =
            state_undeclare(walk->encoder, exit->path.state, parameter, activation->scope.state);
    }
  }
  if (walk->stack)
    g_ptr_array_set_size(walk->stack, (int)first_block);
}

static Scope scope_after(Walk *walk, const Function *function, Scope before, const State *after,
                         Value result) {
  Scope scope = scope_moved(before, after);
  if (!function->result || !result.type)
    return scope;
  result.type = function->result->type;
  return scope_with_value(walk->encoder, scope, function->result, result);
}

// `stmt` is NULL for a function's contract.
static void check_frames(Walk *walk, Path path, const Contract *contract, Scope before, Scope after,
                         const Stmt *stmt) {
  FOR_EACH(const Frame, frame, contract->assigns) {
    Goal goal = {GOAL_ASSIGNS, frame->clause, stmt, NULL};
    if (!walk_wants_frame(walk, goal))
      continue;
    Change change = {.frame = frame, .scope = after};
    walk_focus(walk, path, frame->clause->range);
    walk_oblige(walk, path, goal,
                frame->is_strict ? term_bool(walk->terms, true) : // each write has raised it
                    frame_holds(walk->encoder, before.state, path.state, &change, stmt != NULL),
                false);
  }
  if (list_length(contract->allocations) + list_length(contract->deallocations) > 0)
    walk_oblige(walk, path,
                (Goal){GOAL_ASSIGNS, lifetimes_clause(walk->program, contract, contract->range),
                       stmt, NULL},
                allocation_holds(walk->encoder, before, after, contract->allocations,
                                 contract->deallocations),
                false);
}

static void check_outcome(Walk *walk, Path path, const Contract *contract, Scope before,
                          Scope after, const Stmt *stmt) {
  FOR_EACH(const Clause, clause, contract->ensures)
    walk_clause(walk, path, (Goal){clause->kind, clause, stmt, NULL}, after);
  check_frames(walk, path, contract, before, after, stmt);
}

void walk_postcondition(Walk *walk, Path path, Value result) {
  const Activation *activation = walk->activation;
  Scope after = scope_after(walk, activation->function, activation->scope, path.state, result);
  if (activation->contract && !walk->options->ignores_annotations &&
      !activation->function->is_library)
    check_outcome(walk, path, activation->contract, activation->scope, after, NULL);
  if (activation == walk->top)
    leaks_check_return(walk, path, result);
  if (walk->options->trial && activation == walk->top)
    set_bits_end_trial(walk, path, after);
}

Path walk_inlined(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments,
                  Value *result) {
  const Function *callee = call->callee;
  const Activation *caller = walk->activation;
  const Stmt *site = walk->site;
  const State *outside = path.state;
  Term guard = path.guard;
  unsigned losses = walk->losses;
  Activation activation = {.function = callee,
                           .contract = walk_contract_of(walk, callee),
                           .is_foreign = caller->is_foreign ||
                                         !(function_is_inlined(callee) || callee->presumed),
                           .caller = caller};
  walk->site = site ? site : call;
  path = walk_enter(walk, path, &activation, arguments);
  g_autoptr(GArray) returns = g_array_new(false, false, sizeof(Exit));
  walk_body(walk, path, returns);
  Exit joined = exits_join(walk, returns);
  path = joined.path;
  if (path.state) {
    if (walk->losses == losses)
      path.guard = guard;
    walk_postcondition(walk, path, joined.result);
    FOR_EACH(const Label, label, activation.labels)
      path.state = state_with_label(walk->encoder, path.state, label,
                                    state_label(walk->encoder, outside, label));
  }
  walk->activation = caller;
  walk->site = site;
  *result = joined.result;
  return path;
}

// --- Contracts in the place of bodies ---

// The state after code that keeps to the change's frame, and to the contract's others.
static const State *forget_effects(Walk *walk, Path path, const Contract *contract, Effects effects,
                                   Change change) {
  Encoder *encoder = walk->encoder;
  const Frame *frame = change.frame;
  const State *state = state_havoc(encoder, path.state, &change);
  if (effects.allocates || effects.frees)
    state = state_havoc_blocks(encoder, state, true, effects.frees,
                               contract ? contract->deallocations : NULL,
                               scope_moved(change.scope, path.state), walk_is_search(walk));
  FOR_EACH(const Frame, other, contract ? contract->assigns : NULL) {
    change.frame = other;
    if (other != frame)
      walk_assume(walk, path, frame_holds(encoder, path.state, state, &change, true));
  }
  return state;
}

// The call may end the program instead. Returns the path on which it does not.
static Path split_exit(Walk *walk, Path path, const Stmt *call, Scope after) {
  const Contract *own = walk->top->contract, *contract = walk_contract_of(walk, call->callee);
  if (!own || list_length(own->exits) == 0 || !call->callee->interface->effects.exits)
    return path;
  Term exits = term_fresh("exits", sort_bool(walk->terms));
  Value status = value_fresh(walk->encoder, walk->program->exit_status->type, "status", BOUNDS_ANY);
  Path leaving = path_where(walk, path, exits);
  // An `assigns` clause is proved of returns only.
  Frame anything = {.locations = arena_list(walk->arena)};
  list_add(anything.locations,
           expr_new(walk->arena, EXPR_ANYWHERE, type_void(), call->range, 0, NULL));
  FOR_EACH(const Variable, global, walk->program->globals) {
    if (!global->in_memory && !global->read_only)
      list_add(anything.locations, expr_variable(walk->arena, global));
  }
  walk_focus(walk, leaving, call->range);
  if (call->callee->body && !call->callee->is_library)
    leaving.state =
        state_havoc(walk->encoder, path.state, &(Change){.frame = &anything, .scope = after});
  walk_assume_clauses(walk, leaving, contract ? contract->exits : NULL,
                      scope_with_value(walk->encoder, scope_moved(after, leaving.state),
                                       walk->program->exit_status, status));
  walk_exit(walk, leaving, call, status);
  path_lost(walk);
  return path_where(walk, path, term_not(exits));
}

// The proof of `main` starts from the initial values of the globals, which a call cannot promise.
static void check_initial_values(Walk *walk, Path path, const Stmt *call) {
  static const char memo_key;
  const Footprint *reads = &call->callee->interface->effects.reads;
  if (!call->callee->is_main || (!reads->globals && !reads->everything))
    return;
  const Clause *clause = implicit_clause(walk->program, &memo_key, call, GOAL_REQUIRES, call->range,
                                         "the globals still have their initial values");
  walk_oblige(walk, path, (Goal){GOAL_REQUIRES, clause, call, NULL}, term_bool(walk->terms, false),
              false);
}

static Path through_contract(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments,
                             Scope before, Value *result) {
  const Function *callee = call->callee;
  const Contract *contract = walk_contract_of(walk, callee);
  const Frame *frame = contract ? frames_unconditional(contract->assigns) : NULL;
  frame = frame ? frame : frames_of_function(walk->frames, callee);
  if (!walk->conditions->is_abridged || !function_is_inlined(callee))
    grounds_add_callee(walk->arena, walk->conditions->grounds, callee);
  walk_note_inferred(walk, callee->range, contract ? contract->requires : NULL);
  walk_note_inferred(walk, callee->range, contract ? contract->ensures : NULL);
  check_initial_values(walk, path, call);
  CallBits bits = set_bits_enter_call(walk, &path, call, arguments, before, frame);
  *result = callee->result
                ? value_fresh(walk->encoder, callee->result->type, callee->name, BOUNDS_ANY)
                : (Value){0};
  if (bits.initialization && result->type && type_is_aggregate(result->type))
    *result = value_with_any_set_bits(walk->encoder, *result);
  Scope after = scope_after(walk, callee, before, path.state, *result);
  fences_check_frame(walk, path, frame, after, true);
  path = split_exit(walk, path, call, after);
  const State *entry = path.state;
  walk_focus(walk, path, call->range);
  Effects effects = callee->interface->effects;
  if (scratch_is_unseen(walk, callee, frame))
    effects.allocates = effects.frees = false;
  path.state = forget_effects(walk, path, contract, effects,
                              (Change){frame, after, .set_bits = bits.change,
                                       .is_outside = !callee->body || callee->is_library,
                                       .retypes = call->retypes});
  path.state = objects_forget(walk, path.state, frame, scope_moved(after, entry));
  path = set_bits_leave_call(walk, path, bits, scope_moved(after, path.state));
  after = scope_moved(after, path.state);
  if (contract && contract->allocations && !function_is_opaque(callee))
    walk_assume(walk, path,
                allocation_holds(walk->encoder, before, after, contract->allocations, NULL));
  leaks_note_call(walk, path, call, frame, arguments, *result);
  result_keep_provenance(walk->encoder, *result, arguments);
  walk_assume_clauses(walk, path, contract ? contract->ensures : NULL, after);
  walk_event(walk, path, (Event){EVENT_CALL, call, .before = entry, .after = path.state, *result});
  return callee->is_noreturn && function_is_opaque(callee) && !callee->unsupported.what
             ? path_lost(walk)
             : path;
}

static unsigned depth_in(const Walk *walk, const Function *function) {
  unsigned depth = 0;
  for (const Activation *each = walk->activation; each; each = each->caller)
    depth += each->function == function;
  return depth;
}

static GPtrArray *evaluate_arguments(Walk *walk, Path path, const Stmt *call) {
  GPtrArray *arguments = arena_list(walk->arena);
  const GPtrArray *parameters = call->callee->parameters;
  for (unsigned i = 0; i < parameters->len; i++) {
    const Variable *parameter = parameters->pdata[i];
    Value value = i < list_length(call->arguments)
                      ? encode_copy(walk->encoder, scope_of(path.state), call->arguments->pdata[i])
                      : value_fresh(walk->encoder, parameter->type, parameter->name, BOUNDS_ANY);
    value.type = parameter->type;
    list_add(arguments, arena_copy(walk->arena, &value, sizeof value));
  }
  return arguments;
}

Path walk_call(Walk *walk, Path path, const Stmt *call) {
  const Function *callee = call->callee;
  const Contract *contract = walk_contract_of(walk, callee);
  bool is_inlined = function_is_inlined(callee) && !contract && !function_is_gap(callee) &&
                    (callee->is_library || !walk->conditions->is_abridged);
  if (function_is_gap(callee)) {
    Conditions *conditions = walk->conditions;
    conditions->first_past_gap = MIN(conditions->first_past_gap, conditions->obligations->len);
    if (walk_is_search(walk)) // no run gets past it
      return path_lost(walk);
  }
  walk_refuse(walk, is_inlined ? callee->unsupported : callee->unsupported_contract);
  walk_refuse(walk, callee->unsupported_contract);
  if (callee->unsupported_contract.what || (is_inlined && callee->unsupported.what))
    return path_lost(walk);
  bool takes_list = callee->presumed && callee->body;
  if (takes_list && callee->is_recursive) {
    walk_refuse(walk, (Unsupported){"variable arguments in a recursion", call->range});
    return path_lost(walk);
  }
  const GPtrArray *arguments = evaluate_arguments(walk, path, call);
  Scope before = contract_scope(walk, callee, arguments, path.state);
  bool is_run = is_inlined || takes_list ||
                (callee->body && !callee->unsupported.what && walk_runs_for_real(walk, call));
  if (!is_inlined)
    unwritten_check_call(walk, path, call, is_run);
  if (!walk->options->ignores_annotations || !callee->body || callee->is_library) {
    FOR_EACH(const Clause, clause, contract ? contract->requires : NULL)
      walk_clause(walk, path, (Goal){GOAL_REQUIRES, clause, call, NULL}, before);
  }
  if (!is_inlined && !walk->options->ignores_annotations)
    termination_check_call(walk, path, call, before, is_run);
  if (is_run && callee->is_recursive && depth_in(walk, callee) > walk->options->call_depth)
    return path_cut(walk, path, call);
  if (is_inlined && callee->is_library && !walk->activation->function->is_library)
    grounds_add_callee(walk->arena, walk->conditions->grounds, callee);
  Value result = {0};
  path = is_run ? walk_inlined(walk, path, call, arguments, &result)
                : through_contract(walk, path, call, arguments, before, &result);
  if (path.state && call->target) {
    const Variable *target = call->target->variable;
    walk_focus(walk, path, call->range);
    path.state = state_write(walk->encoder, path.state, target,
                             result.type ? result : value_unset(walk->encoder, target->type, NULL));
  }
  return path;
}

Path walk_statement_contract(Walk *walk, Path path, const Stmt *stmt) {
  const Contract *contract = stmt->contract;
  if (stmt->body && walk->options->ignores_annotations)
    return walk_statement(walk, path, stmt->body);
  if (contract->old)
    path.state = walk_mark(walk, path.state, contract->old);
  Scope before = scope_of(path.state);
  FOR_EACH(const Clause, clause, contract->requires)
    walk_clause(walk, path, (Goal){clause->kind, clause, stmt, NULL}, before);
  FOR_EACH(const Clause, clause, contract->coverage)
    walk_oblige(walk, path, (Goal){clause->kind, clause, stmt, NULL},
                encode_term(walk->encoder, before, clause->predicate), false);
  if (list_length(contract->exits) > 0 &&
      effects_of_statement(walk->arena, walk->program, stmt).exits)
    walk_refuse(walk,
                (Unsupported){"`exits` on a statement that may end the program", contract->range});
  if (stmt->body) {
    unsigned first_exit = walk->exits->len;
    path = walk_statement(walk, path, stmt->body);
    // The frames also hold of the paths that jump out.
    for (unsigned i = first_exit; i < walk->exits->len; i++) {
      Path leaving = g_array_index(walk->exits, Exit, i).path;
      check_frames(walk, leaving, contract, before, scope_of(leaving.state), stmt);
    }
    if (path.state)
      check_outcome(walk, path, contract, before, scope_of(path.state), stmt);
    return path;
  }
  const Frame *frame = frames_unconditional(contract->assigns);
  if (!frame) {
    walk_refuse(walk, (Unsupported){"inline assembly whose contract has no assigns", stmt->range});
    return path_lost(walk);
  }
  walk_note_assumption(walk, stmt->range, "the contract of this inline assembly");
  fences_check_frame(walk, path, frame, before, false);
  path.state =
      forget_effects(walk, path, contract, effects_of_statement(walk->arena, walk->program, stmt),
                     (Change){frame, before, .set_bits = SET_BITS_SET, .is_outside = true});
  walk_assume_clauses(walk, path, contract->ensures, scope_of(path.state));
  walk_event(walk, path, (Event){EVENT_CALL, stmt, .before = before.state, .after = path.state});
  return path;
}
