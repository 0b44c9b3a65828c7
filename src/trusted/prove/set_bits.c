// What calls and entries do about cells that may be unset.
#include "analysis/accesses.h"
#include "analysis/unset.h"
#include "prove/walk.h"

Path set_bits_assume(Walk *walk, Path path, Scope scope, const Expr *predicate, bool asks_reads) {
  const State *knowing =
      state_knowing_set(walk->encoder, scope_moved(scope, path.state), predicate, asks_reads);
  if (!knowing)
    walk_assume(walk, path,
                (asks_reads ? encode_as_reads : encode_term)(walk->encoder, scope, predicate));
  return (Path){path.guard, knowing ? knowing : path.state};
}

// --- Calls ---

// Whether it can come by a pointer that memory or a global holds.
static bool loads_pointers(const Walk *walk, const Function *callee) {
  const Interface *interface = callee->interface;
  const Effects *effects = &interface->effects;
  bool loads = interface->views.bytes_in_search ||
               (function_is_opaque(callee) ? !callee->contract : effects->reads.everything) ||
               ((effects->reads.pointees || effects->writes.pointees) && effects->reads.globals);
  FOR_EACH(const Leaf, leaf, interface->views.leaves)
    loads |= leaf->type->kind == TYPE_POINTER;
  FOR_EACH(const Variable, parameter, callee->parameters)
    loads |=
        type_is_aggregate(parameter->type) && type_holds_pointer(walk->program, parameter->type);
  return loads;
}

static bool may_pass_unset(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments) {
  Encoder *encoder = walk->encoder;
  const Effects *effects = &call->callee->interface->effects;
  if (call->reaches_only_set && walk->options->given != GIVEN_ANYTHING)
    return false;
  FOR_EACH(const Value, argument, arguments) {
    if (!value_is_all_set(*argument) || (argument->type->kind == TYPE_POINTER &&
                                         state_may_reach_unset(encoder, path.state, argument)))
      return true;
  }
  bool loads = loads_pointers(walk, call->callee);
  if ((loads || effects->reads.names_reachable) &&
      state_may_hold_unset_received(encoder, path.state))
    return true;
  return (effects->makes_pointers || (loads && state_may_hold_own_address(encoder, path.state))) &&
         state_may_reach_unset(encoder, path.state, NULL);
}

static void oblige_reads(Walk *walk, Path path, const Stmt *call, const Clause *need, Term reads,
                         bool is_assumed) {
  // A trial tells the needs apart, to learn which of them are its own.
  Goal goal = {GOAL_INITIALIZED, walk->options->trial ? need : NULL, call, NULL};
  walk_oblige(walk, path, goal, reads, is_assumed);
}

// The library's preconditions announce its reads. Other code with no body is taken on trust.
static SetBits enter_opaque(Walk *walk, Path path, const Stmt *call, Scope scope,
                            bool passes_unset) {
  const Function *callee = call->callee;
  const Contract *contract = walk_contract_of(walk, callee);
  FOR_EACH(const Clause, clause,
           passes_unset && contract && callee->is_library ? contract->requires : NULL) {
    Term reads = encode_as_reads(walk->encoder, scope, clause->predicate);
    if (reads != encode_term(walk->encoder, scope, clause->predicate))
      oblige_reads(walk, path, call, clause, reads, true);
  }
  if (passes_unset && !callee->is_library)
    walk_note_assumption(
        walk, callee->range,
        arena_printf(walk->arena,
                     "%s reads no uninitialized memory, and initializes what it may assign",
                     callee->name));
  FOR_EACH(const Clause, clause, contract ? contract->ensures : NULL) {
    if (expr_asks_initialized(clause->predicate))
      return SET_BITS_GROW;
  }
  return SET_BITS_SET;
}

// Such a frame takes in more than the callee can reach.
static bool is_boundless(const Frame *frame) {
  FOR_EACH(const Expr, location, frame->locations) {
    if (expr_contains(location, EXPR_ANYWHERE))
      return true;
  }
  return false;
}

static bool may_leave_unset(const Function *callee, const Frame *frame) {
  bool returns_number = !callee->result || type_is_integral(callee->result->type);
  return interface_makes_unset(callee) && (frame->locations->len > 0 || !returns_number);
}

CallBits set_bits_enter_call(Walk *walk, Path *path, const Stmt *call, const GPtrArray *arguments,
                             Scope scope, const Frame *frame) {
  const Function *callee = call->callee;
  const Initializations *source = &walk->options->initializations;
  bool is_checked = walk->program->checks_initialization && !walk_is_search(walk);
  bool passes_unset = is_checked && may_pass_unset(walk, *path, call, arguments);
  walk_focus(walk, *path, call->range);
  if (is_checked && function_is_opaque(callee)) {
    SetBits change = enter_opaque(walk, *path, call, scope, passes_unset);
    bool may_not_set = function_is_gap(callee) || (!passes_unset && is_boundless(frame));
    return (CallBits){may_not_set ? SET_BITS_GROW : change, NULL};
  }
  if (!is_checked || !source->of || (!passes_unset && !may_leave_unset(callee, frame)))
    return (CallBits){is_checked || is_boundless(frame) ? SET_BITS_GROW : SET_BITS_SET, NULL};
  const Initialization *initialization = source->of(
      callee, passes_unset ? MAX(walk->options->given, GIVEN_DOUBTED) : GIVEN_SET, source->data);
  FOR_EACH(const Clause, need, initialization->needs) {
    oblige_reads(walk, *path, call, need, encode_as_reads(walk->encoder, scope, need->predicate),
                 false);
    *path = set_bits_assume(walk, *path, scope, need->predicate, true);
  }
  return (CallBits){initialization->keeps ? SET_BITS_GROW : SET_BITS_ANY, initialization};
}

Path set_bits_leave_call(Walk *walk, Path path, CallBits bits, Scope after) {
  FOR_EACH(const Clause, clause, bits.initialization ? bits.initialization->sets : NULL)
    path = set_bits_assume(walk, path, after, clause->predicate, false);
  return path;
}

// The call that the check belongs to, or NULL.
static const Stmt *call_after(const Stmt *block, const Stmt *check) {
  unsigned next = 0;
  g_ptr_array_find(block->statements, check, &next);
  const Stmt *stmt = check;
  while (stmt->kind == STMT_ASSERT && ++next < block->statements->len)
    stmt = block->statements->pdata[next];
  return stmt->kind == STMT_CALL && stmt->range.file == check->range.file &&
                 stmt->range.start == check->range.start && stmt->range.end == check->range.end
             ? stmt
             : NULL;
}

// Whether all that the callee needs set lies behind other parameters of the same type.
static bool needs_only_others(const Function *callee, const Initialization *initialization,
                              const Variable *own) {
  FOR_EACH(const Clause, need, initialization->needs) {
    bool is_placed = false;
    FOR_EACH(const Variable, parameter, callee->parameters) {
      if (parameter->type->kind != TYPE_POINTER || !expr_mentions(need->predicate, parameter))
        continue;
      if (parameter == own || !type_equal(parameter->type, own->type))
        return false;
      is_placed = true;
    }
    if (!is_placed)
      return false;
  }
  return true;
}

bool set_bits_excuse(Walk *walk, Path path, const Stmt *block, const Stmt *check) {
  const Initializations *source = &walk->options->initializations;
  const Expr *rule = check->kind == STMT_ASSERT ? check->clause->predicate : NULL;
  if (!rule || rule->kind != EXPR_FITS_TYPE || !rule->is_typed || !check->clause->is_cautious ||
      !source->of || walk_is_search(walk) || !walk->program->checks_initialization)
    return false;
  const Stmt *call = call_after(block, check);
  const Function *callee = call ? call->callee : NULL;
  if (!callee || function_is_opaque(callee) || function_is_inlined(callee) ||
      callee->is_recursive || callee->interface->effects.copies || loads_pointers(walk, callee))
    return false;
  walk_focus(walk, path, check->range);
  if (encode_predicate(walk->encoder, path.state, rule)->kind == TERM_TRUE)
    return false;
  bool is_argument = false;
  for (unsigned i = 0; i < callee->parameters->len && i < call->arguments->len; i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    if (!expr_equal(call->arguments->pdata[i], rule->operands[0]))
      continue;
    // Otherwise its trial would not check the reads through it.
    if (!parameter->may_be_unset ||
        !needs_only_others(callee, source->of(callee, GIVEN_DOUBTED, source->data), parameter))
      return false;
    is_argument = true;
  }
  return is_argument;
}

// --- The verified function ---

ReceivedBits set_bits_received(const Walk *walk, const Contract *contract) {
  if (walk->options->trial && walk->options->given != GIVEN_SET)
    return RECEIVED_ANY;
  return walk->program->checks_initialization && !walk_is_search(walk) && !walk->options->trial &&
                 contract_asks_initialized(contract)
             ? RECEIVED_READABLE
             : RECEIVED_SET;
}

Path set_bits_begin_trial(Walk *walk, Path path) {
  // A claim may be about cells of a type that the function never touches.
  FOR_EACH(const Clause, clause, walk->options->trial->sets)
    encoder_meet_heaps(walk->encoder, clause->predicate);
  FOR_EACH(const Clause, need, walk->options->trial->needs)
    path = set_bits_assume(walk, path, walk->top->scope, need->predicate, true);
  return path;
}

void set_bits_end_trial(Walk *walk, Path path, Scope after) {
  const Initialization *trial = walk->options->trial;
  FOR_EACH(const Clause, clause, trial->sets)
    walk_clause(walk, path, (Goal){.kind = GOAL_INITIALIZED, .clause = clause}, after);
  // Only a copy can take a value away from a cell.
  if (trial->keeps && walk->top->function->interface->effects.copies)
    walk_oblige(walk, path, (Goal){.kind = GOAL_INITIALIZED, .clause = trial->keeps},
                set_bits_are_kept(walk->encoder, walk->top->scope.state, path.state, true), false);
}

bool set_bits_concern(const Walk *walk, const Goal *goal) {
  if (goal->kind == GOAL_INITIALIZED && !goal->statement)
    return true;
  if (walk->options->given == GIVEN_SET)
    return false;
  if (goal->kind != GOAL_INITIALIZED)
    return goal->clause && expr_asks_initialized(goal->clause->predicate);
  // Whether it sets its own locals is a matter for its own proof, unless it copies into them.
  const Expr *place = checked_place(goal->statement);
  const Variable *variable = place ? place_variable(place) : NULL;
  return !variable || variable->kind == VARIABLE_GLOBAL || variable->kind == VARIABLE_PARAMETER ||
         (walk->top->function->interface->effects.copies &&
          (variable->in_memory || type_is_aggregate(variable->type)));
}
