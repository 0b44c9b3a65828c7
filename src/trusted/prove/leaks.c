// The goal that no block is lost, at returns and through the contracts of loops and callees.
// encode/ledger.h has the argument.
#include "analysis/implicit.h"
#include "analysis/liveness.h"
#include "prove/walk.h"

void leaks_begin(Walk *walk, Path path, const GPtrArray *arguments) {
  if (walk->program->checks_leaks && !walk->options->trial && path.state)
    walk->ledger = ledger_new(walk->encoder, arguments);
}

static bool moves_links(const Walk *walk, const Frame *frame) {
  FOR_EACH(const Expr, location, frame->locations) {
    const Type *type = expr_member_type(location);
    const Variable *variable = location->kind == EXPR_VARIABLE ? location->variable : NULL;
    bool is_plain_local = variable && !variable->in_memory && variable->kind != VARIABLE_GLOBAL;
    if (!is_plain_local && (type->kind == TYPE_VOID || type_holds_pointer(walk->program, type) ||
                            (encoder_has_byte_view(walk->encoder) && !variable)))
      return true;
  }
  return false;
}

static void owe_all(Walk *walk, Path path, const GPtrArray *values) {
  FOR_EACH(const Value, value, values)
    ledger_owe(walk->ledger, path.guard, *value);
}

// The callee's own goal leaves each block in reach of its result, its arguments or a global.
void leaks_note_call(Walk *walk, Path path, const Stmt *call, const Frame *frame,
                     const GPtrArray *arguments, Value result) {
  if (!walk->ledger)
    return;
  const Function *callee = call->callee;
  Effects effects = callee->interface->effects;
  bool moves = moves_links(walk, frame) || effects.frees;
  if (moves && function_is_opaque(callee) && !callee->is_library)
    walk_note_assumption(walk, callee->range,
                         arena_printf(walk->arena, "%s loses no block", callee->name));
  if (moves || (effects.allocates && !callee->is_library))
    owe_all(walk, path, ledger_note_stranger(walk->ledger, path.guard, path.state));
  if (moves)
    owe_all(walk, path, arguments);
  if (moves || effects.allocates)
    ledger_owe(walk->ledger, path.guard, result);
}

static bool is_eventful(Walk *walk, const Stmt *loop) {
  Effects effects = effects_of_statement(walk->arena, walk->program, loop);
  return effects.allocates || effects.frees ||
         moves_links(walk, frames_of_loop(walk->frames, loop));
}

// Value: the variables that may carry a block from one iteration into the next.
static GPtrArray *carriers(Walk *walk, const State *state, const Stmt *loop) {
  GPtrArray *values = ledger_locals(walk->ledger, state);
  FOR_EACH(const Expr, location, frames_of_loop(walk->frames, loop)->locations) {
    const Variable *variable = location->kind == EXPR_VARIABLE ? location->variable : NULL;
    if (!variable || variable->in_memory || !state_holds(walk->encoder, state, variable) ||
        !variable_is_live(walk->program, walk->activation->function, loop, variable))
      continue;
    Value value = state_variable(walk->encoder, state, variable);
    list_add(values, arena_copy(walk->arena, &value, sizeof value));
  }
  return values;
}

// The books of the iterations so far are replaced by what their carriers hold.
unsigned leaks_enter_loop(Walk *walk, Path top, const Stmt *loop) {
  if (!walk->ledger || !is_eventful(walk, loop))
    return UINT_MAX;
  unsigned mark = ledger_mark(walk->ledger);
  ledger_note_stranger(walk->ledger, top.guard, top.state);
  owe_all(walk, top, carriers(walk, top.state, loop));
  return mark;
}

static void oblige(Walk *walk, Path path, unsigned mark, const GPtrArray *holders) {
  Term balances = ledger_balances(walk->ledger, path.state, mark, holders);
  if (!balances)
    return;
  // It is the verified function's goal, whichever callee holds the loop.
  const Stmt *site = g_steal_pointer(&walk->site);
  walk_oblige(walk, path, leak_goal(walk->program, walk->top->function), balances, false);
  walk->site = site;
  if (ledger_trusts_types(walk->ledger))
    walk_note_assumption(walk, (Range){walk->top->function->range.file, 0, 0},
                         "a block that is freed holds pointers only where its pointer's type says");
}

void leaks_check_iteration(Walk *walk, Path back, const Stmt *loop, unsigned mark) {
  if (mark != UINT_MAX)
    oblige(walk, back, mark, carriers(walk, back.state, loop));
}

void leaks_check_return(Walk *walk, Path path, Value result) {
  if (!walk->ledger)
    return;
  g_autoptr(GPtrArray) holders = g_ptr_array_new();
  list_add(holders, &result);
  oblige(walk, path, 0, holders);
}
