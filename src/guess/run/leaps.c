// Many turns of a loop at once. One round of the body shows what it adds to each variable. A second
// runs on lines (lines.h), and so finds exactly how many rounds take the same way, meet every check
// and add the same again. All but the last of those are skipped; that one runs as usual.
#include "run/lines.h"
#include "run/machine.h"

enum { MOST_VARIABLES = 48, LONGEST_ROUND = 10, FEWEST_ROUNDS = 8, STEPS_OF_A_TRY = 20000 };
#define MOST_ROUNDS ((Wide)1 << 33)

typedef struct {
  Line values[MOST_VARIABLES];
  uint64_t set; // a bit for each
} Store;

typedef struct {
  Machine *machine;
  const Variable *variables[MOST_VARIABLES];
  unsigned count;
  Store store;
  Stretch stretch;
  unsigned depth; // how many leaps are being tried
  long fuel;
  const Stmt *leaving;
  const Expr *returned;
  Line result;
} Leaper;

// MOST_VARIABLES if it is not followed.
static unsigned index_of(const Leaper *leaper, const Variable *variable) {
  for (unsigned i = 0; i < leaper->count; i++)
    if (leaper->variables[i] == variable)
      return i;
  return MOST_VARIABLES;
}

static bool is_set(const Store *store, unsigned index) {
  return index < MOST_VARIABLES && (store->set >> index & 1);
}

static bool assign(Leaper *leaper, const Variable *variable, const Line *value) {
  unsigned index = index_of(leaper, variable);
  if (index == MOST_VARIABLES)
    return !value;
  leaper->store.set &= ~((uint64_t)1 << index);
  leaper->store.set |= (uint64_t)(value != NULL) << index;
  leaper->store.values[index] = value ? *value : (Line){0};
  return true;
}

static bool compute(Leaper *leaper, const Expr *expr, Line *value);

static bool decide(Leaper *leaper, const Expr *expr, bool *truth) {
  Line value;
  bool is_known = compute(leaper, expr, &value);
  *truth = is_known && line_test(&leaper->stretch, value);
  return is_known;
}

static bool connect(Leaper *leaper, const Expr *expr, Line *value) {
  bool truth = false, decisive = expr->kind != EXPR_AND;
  if (!decide(leaper, expr->operands[0], &truth))
    return false;
  truth ^= expr->kind == EXPR_NOT || expr->kind == EXPR_IMPLIES;
  for (unsigned i = 1; i < expr->count && truth != decisive; i++)
    if (!decide(leaper, expr->operands[i], &truth))
      return false;
  *value = (Line){truth, {0}};
  return true;
}

static bool compute(Leaper *leaper, const Expr *expr, Line *value) {
  Line a, b;
  bool truth = false;
  leaper->fuel--;
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_BOOLEAN: {
    Concrete number = concrete_from_mpz(leaper->machine->arena, expr->integer);
    *value = (Line){number.number, {0}};
    return number.kind == CONCRETE_INTEGER;
  }
  case EXPR_VARIABLE: {
    unsigned index = index_of(leaper, expr->variable);
    if (is_set(&leaper->store, index))
      *value = leaper->store.values[index];
    return is_set(&leaper->store, index);
  }
  case EXPR_IS_SET: *value = (Line){true, {0}}; return compute(leaper, expr->operands[0], &a);
  case EXPR_NOT:
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES: return connect(leaper, expr, value);
  case EXPR_CONDITIONAL:
    return decide(leaper, expr->operands[0], &truth) &&
           compute(leaper, expr->operands[truth ? 1 : 2], value);
  default:
    if (expr->count == 0 || expr->count > 2 || !expr->operands[0] ||
        !expr->operands[expr->count - 1] || !compute(leaper, expr->operands[0], &a))
      return false;
    b = a;
    return (expr->count == 1 || compute(leaper, expr->operands[1], &b)) &&
           line_operate(&leaper->stretch, expr, a, b, value);
  }
}

// FLOW_OVER stands for whatever a leap cannot pass.
static Flow follow(Leaper *leaper, const Stmt *stmt);

static Flow unless_stuck(bool goes_on) {
  return goes_on ? FLOW_NEXT : FLOW_OVER;
}

static bool go_round(Leaper *leaper, const Stmt *loop, unsigned turns) {
  for (unsigned i = 0; i < turns; i++)
    if (follow(leaper, loop->body) != FLOW_NEXT)
      return false;
  return true;
}

// Returns how many rounds of that many turns it has skipped.
static Wide leap_by(Leaper *leaper, const Stmt *loop, unsigned turns) {
  const Store start = leaper->store;
  const Stretch whole = leaper->stretch;
  unsigned own = leaper->depth++;
  bool is_even = go_round(leaper, loop, turns), moves = false;
  Store moving = start;
  moving.set &= leaper->store.set;
  for (unsigned i = 0; i < leaper->count && is_even; i++) {
    if (!is_set(&moving, i))
      continue;
    is_even = line_steps_equal(start.values[i], leaper->store.values[i]);
    moving.values[i].step[own] = leaper->store.values[i].base - start.values[i].base;
    moves |= moving.values[i].step[own] != 0;
  }
  leaper->store = moving;
  leaper->stretch.turns[own] = MOST_ROUNDS;
  is_even = is_even && moves && go_round(leaper, loop, turns);
  for (unsigned i = 0; i < leaper->count && is_even; i++)
    is_even = !is_set(&moving, i) || (is_set(&leaper->store, i) &&
                                      line_steps_equal(moving.values[i], leaper->store.values[i]));
  Wide rounds = is_even ? leaper->stretch.turns[own] - 1 : 0;
  leaper->depth--;
  leaper->store = start;
  if (rounds < FEWEST_ROUNDS) {
    leaper->stretch = whole;
    return 0;
  }
  for (unsigned i = 0; i < leaper->count; i++)
    leaper->store.values[i].base += rounds * moving.values[i].step[own];
  return rounds;
}

static bool is_bare(const Stmt *loop) {
  const LoopContract *contract = &loop->loop->contract;
  return list_length(contract->invariants) + list_length(contract->assigns) == 0 &&
         !contract->variant;
}

static Flow follow_loop(Leaper *leaper, const Stmt *loop) {
  for (unsigned turn = 1; is_bare(loop); turn++) {
    Flow flow = follow(leaper, loop->body);
    if (flow != FLOW_NEXT)
      return flow == FLOW_LEAVE && leaper->leaving == loop ? FLOW_NEXT : flow;
    if (turn % (2 * FEWEST_ROUNDS) == 0 && leaper->depth < MOST_NESTED_LEAPS)
      leap_by(leaper, loop, 1);
  }
  return FLOW_OVER;
}

static Flow follow_block(Leaper *leaper, const Stmt *block) {
  FOR_EACH(const Variable, local, block->locals)
    assign(leaper, local, NULL);
  Flow flow = FLOW_NEXT;
  for (unsigned i = 0; i < list_length(block->statements) && flow == FLOW_NEXT; i++)
    flow = follow(leaper, block->statements->pdata[i]);
  FOR_EACH(const Variable, local, block->locals)
    assign(leaper, local, NULL);
  return flow == FLOW_LEAVE && leaper->leaving == block ? FLOW_NEXT : flow;
}

static bool can_enter(const Stmt *call) {
  const Function *callee = call->callee;
  return function_is_inlined(callee) && !function_is_opaque(callee) &&
         list_length(call->arguments) == list_length(callee->parameters);
}

static bool follow_call(Leaper *leaper, const Stmt *call) {
  const GPtrArray *parameters = call->callee->parameters;
  if (!can_enter(call))
    return false;
  for (unsigned i = 0; i < list_length(parameters); i++) {
    Line argument;
    if (!compute(leaper, call->arguments->pdata[i], &argument) ||
        !assign(leaper, parameters->pdata[i], &argument))
      return false;
  }
  Flow flow = follow(leaper, call->callee->body);
  FOR_EACH(const Variable, parameter, parameters)
    assign(leaper, parameter, NULL);
  return flow != FLOW_OVER &&
         (!call->target || (flow == FLOW_RETURN && leaper->returned &&
                            assign(leaper, call->target->variable, &leaper->result)));
}

static Flow follow(Leaper *leaper, const Stmt *stmt) {
  Line value = {0};
  bool truth = false;
  if (--leaper->fuel < 0)
    return FLOW_OVER;
  switch (stmt->kind) {
  case STMT_BLOCK: return follow_block(leaper, stmt);
  case STMT_LOOP: return follow_loop(leaper, stmt);
  case STMT_CALL: return unless_stuck(follow_call(leaper, stmt));
  case STMT_UNSET: return unless_stuck(assign(leaper, stmt->target->variable, NULL));
  case STMT_ASSIGN:
    return unless_stuck(stmt->target->kind == EXPR_VARIABLE &&
                        compute(leaper, stmt->value, &value) &&
                        assign(leaper, stmt->target->variable, &value));
  case STMT_INPUT:
    if (!input_is_steady(leaper->machine, stmt))
      return FLOW_OVER;
    value.base = cycle_value(leaper->machine, stmt->target->type).number;
    return unless_stuck(assign(leaper, stmt->target->variable, &value));
  case STMT_ASSUME: return unless_stuck(decide(leaper, stmt->value, &truth) && truth);
  case STMT_ASSERT: return unless_stuck(decide(leaper, stmt->clause->predicate, &truth) && truth);
  case STMT_IF: {
    if (!decide(leaper, stmt->value, &truth))
      return FLOW_OVER;
    const Stmt *side = truth ? stmt->body : stmt->otherwise;
    return side ? follow(leaper, side) : FLOW_NEXT;
  }
  case STMT_LEAVE: leaper->leaving = stmt->leaves; return FLOW_LEAVE;
  case STMT_RETURN:
    leaper->returned = stmt->value;
    return !stmt->value || compute(leaper, stmt->value, &leaper->result) ? FLOW_RETURN : FLOW_OVER;
  default: return FLOW_OVER;
  }
}

// A value that is still to come from the inputs is left there.
static void take_variable(Leaper *leaper, const Variable *variable) {
  if ((!type_is_integral(variable->type) && variable->type->kind != TYPE_BOOLEAN) ||
      variable->kind == VARIABLE_BOUND || leaper->count == MOST_VARIABLES ||
      index_of(leaper, variable) != MOST_VARIABLES)
    return;
  leaper->variables[leaper->count++] = variable;
  Machine *machine = leaper->machine;
  const History *slot = g_hash_table_lookup(
      variable->kind == VARIABLE_GLOBAL ? machine->globals : machine->activation->slots, variable);
  const Concrete *held = slot ? history_read(slot, TIME_NOW, sizeof *held) : NULL;
  if (!held)
    return;
  Snapshot present = machine_present(machine);
  Concrete value = variable->in_memory && held->kind == CONCRETE_POINTER && !held->object->garbage
                       ? memory_load(&present, *held, variable->type, NULL)
                       : *held;
  if (value.kind == CONCRETE_INTEGER)
    assign(leaper, variable, &(Line){value.number, {0}});
}

static bool take_mentioned(const Expr *expr, void *leaper) {
  if (expr->kind == EXPR_VARIABLE)
    take_variable(leaper, expr->variable);
  return true;
}

static bool take_callees(const Stmt *stmt, void *data) {
  Leaper *leaper = data;
  if (--leaper->fuel < 0 || stmt->kind != STMT_CALL || !can_enter(stmt))
    return leaper->fuel >= 0;
  FOR_EACH(const Variable, parameter, stmt->callee->parameters)
    take_variable(leaper, parameter);
  stmt_walk_exprs(stmt->callee->body, take_mentioned, leaper);
  stmt_walk(stmt->callee->body, take_callees, leaper);
  return true;
}

Wide loop_leap(Machine *machine, const Stmt *loop) {
  if (!is_bare(loop))
    return 0;
  g_autofree Leaper *leaper = g_new0(Leaper, 1);
  leaper->machine = machine;
  leaper->stretch.arena = machine->arena;
  leaper->fuel = STEPS_OF_A_TRY;
  stmt_walk_exprs(loop, take_mentioned, leaper);
  stmt_walk(loop, take_callees, leaper);
  const Store start = leaper->store;
  Wide skipped = 0;
  for (unsigned turns = 1; turns <= LONGEST_ROUND && skipped == 0; turns++)
    skipped = turns * leap_by(leaper, loop, turns);
  for (unsigned i = 0; i < leaper->count; i++)
    if (leaper->store.values[i].base != start.values[i].base)
      variable_write(machine, leaper->variables[i], concrete_integer(leaper->store.values[i].base));
  machine_spend(machine, STEPS_OF_A_TRY - leaper->fuel);
  return skipped;
}
