// What calls and entries do about cells that may be unset.
#include "analysis/accesses.h"
#include "analysis/unset.h"
#include "prove/walk.h"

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

static void oblige_reads(Walk *walk, Path path, const Stmt *call, const Clause *need, Term reads) {
  // A trial tells the needs apart, to learn which of them are its own.
  Goal goal = {GOAL_INITIALIZED, walk->options->trial ? need : NULL, call, NULL};
  walk_oblige(walk, path, goal, reads, true);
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
      oblige_reads(walk, path, call, clause, reads);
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

CallBits set_bits_enter_call(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments,
                             Scope scope, const Frame *frame) {
  const Function *callee = call->callee;
  const Initializations *source = &walk->options->initializations;
  bool is_checked = walk->program->checks_initialization && !walk_is_search(walk);
  bool passes_unset = is_checked && may_pass_unset(walk, path, call, arguments);
  walk_focus(walk, path, call->range);
  if (is_checked && function_is_opaque(callee)) {
    SetBits change = enter_opaque(walk, path, call, scope, passes_unset);
    bool may_not_set = function_is_gap(callee) || (!passes_unset && is_boundless(frame));
    return (CallBits){may_not_set ? SET_BITS_GROW : change, NULL};
  }
  if (!is_checked || !source->of || (!passes_unset && !interface_makes_unset(callee)))
    return (CallBits){is_checked || is_boundless(frame) ? SET_BITS_GROW : SET_BITS_SET, NULL};
  const Initialization *initialization = source->of(
      callee, passes_unset ? MAX(walk->options->given, GIVEN_DOUBTED) : GIVEN_SET, source->data);
  FOR_EACH(const Clause, need, initialization->needs)
    oblige_reads(walk, path, call, need, encode_as_reads(walk->encoder, scope, need->predicate));
  return (CallBits){initialization->keeps ? SET_BITS_GROW : SET_BITS_ANY, initialization};
}

void set_bits_leave_call(Walk *walk, Path path, CallBits bits, Scope after) {
  FOR_EACH(const Clause, clause, bits.initialization ? bits.initialization->sets : NULL)
    walk_assume(walk, path, encode_term(walk->encoder, after, clause->predicate));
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

void set_bits_begin_trial(Walk *walk, Path path) {
  // A claim may be about cells of a type that the function never touches.
  FOR_EACH(const Clause, clause, walk->options->trial->sets)
    encoder_meet_heaps(walk->encoder, clause->predicate);
  FOR_EACH(const Clause, need, walk->options->trial->needs)
    walk_assume(walk, path, encode_as_reads(walk->encoder, walk->top->scope, need->predicate));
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
