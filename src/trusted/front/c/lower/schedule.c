// Operands whose steps can interleave, as in `t->items[t->count] = make()`. Each read, write and
// call becomes a step, and an input gives each step a round, no earlier than those it depends on.
// The code goes through the rounds, and runs in each the steps that belong to it.
#include "front/c/lower/schedule.h"

#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/order.h"
#include "front/c/lower/values.h"

enum { MOST_STEPS = 64, MOST_BRANCHES = 400 };

struct Schedule {
  const Node *node;
  GPtrArray *out; // the step being gathered; parts with a control flow of their own go elsewhere
  GArray *steps;  // Operand
  uint64_t after; // the steps that the next one depends on
  uint64_t free;  // those whose round is an input
  unsigned writers;
};

bool is_scheduling(const Lowering *lowering) {
  return lowering->schedule && lowering->schedule->out == lowering->out;
}

static void end_step(Lowering *lowering, bool is_free) {
  Schedule *schedule = lowering->schedule;
  if (schedule->out->len == 0)
    return;
  uint64_t bit = 1ULL << schedule->steps->len % MOST_STEPS;
  // The list stays the same one, since callers hold on to it.
  Operand step = {
      .node = schedule->node, .statements = arena_list(lowering->arena), .after = schedule->after};
  g_ptr_array_extend(step.statements, schedule->out, NULL, NULL);
  g_ptr_array_set_size(schedule->out, 0);
  g_array_append_val(schedule->steps, step);
  schedule->after |= bit;
  schedule->free |= is_free ? bit : 0;
}

typedef struct {
  bool reads, is_shared, writes;
} Touch;

static bool find_touches(const Expr *expr, void *data) {
  Touch *touch = data;
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable ? variable->kind == VARIABLE_TEMPORARY || variable->read_only
               : expr->kind != EXPR_DEREF && expr->kind != EXPR_INDEX)
    return true;
  touch->reads = true;
  touch->is_shared |= !variable || variable->in_memory || variable->kind == VARIABLE_GLOBAL;
  return true;
}

static bool find_writes(const Stmt *stmt, void *data) {
  Touch *touch = data;
  touch->writes |= stmt->kind != STMT_ASSERT && stmt->kind != STMT_ASSUME &&
                   stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK && !stmt->is_synthetic;
  expr_walk(stmt->value, find_touches, touch);
  return true;
}

// Ends the step if it touches what other steps might.
static void end_visible_step(Lowering *lowering, bool always) {
  Touch touch = {0};
  FOR_EACH(const Stmt, stmt, lowering->out)
    stmt_walk(stmt, find_writes, &touch);
  lowering->schedule->writers += touch.writes;
  if (always || touch.writes || touch.is_shared)
    end_step(lowering, touch.writes || touch.is_shared);
}

const Expr *schedule_value(Lowering *lowering, const Node *node, const Expr *value) {
  Touch touch = {0};
  expr_walk(value, find_touches, &touch);
  if (touch.reads)
    value = c_snapshot(lowering, value, c_type_of(lowering, node));
  end_visible_step(lowering, false);
  return value;
}

static void gather(Lowering *lowering, Operand *operands, unsigned count) {
  Schedule *schedule = lowering->schedule;
  end_visible_step(lowering, true);
  uint64_t before = schedule->after, all = before;
  for (unsigned i = 0; i < count; i++) {
    unsigned first = schedule->steps->len;
    schedule->after = before;
    lower_operand(lowering, &operands[i]);
    end_visible_step(lowering, true);
    all |= schedule->after;
    operands[i].statements = arena_list(lowering->arena);
    for (unsigned k = first; k < schedule->steps->len; k++)
      g_ptr_array_extend(operands[i].statements,
                         g_array_index(schedule->steps, Operand, k).statements, NULL, NULL);
  }
  schedule->after = all;
}

static const Expr *round_of(Lowering *lowering, const Schedule *schedule, unsigned index,
                            const Expr *const *rounds, unsigned count) {
  const Operand *step = &g_array_index(schedule->steps, Operand, index);
  Range range = ((const Stmt *)step->statements->pdata[step->statements->len - 1])->range;
  const Expr *round = c_small_at(lowering, 0, range);
  if (schedule->free >> index & 1) {
    const char *name =
        arena_printf(lowering->arena, "the turn of %s", range_text(lowering->arena, range));
    round = c_make(lowering, EXPR_MIN, type_integer(), range,
                   emit_input(lowering, type_byte(), name, range),
                   c_small_at(lowering, count - 1, range));
  }
  for (unsigned i = 0; i < index; i++)
    if (step->after >> i & 1)
      round = c_make(lowering, EXPR_MAX, type_integer(), range, round, rounds[i]);
  return c_snapshot(lowering, round, type_byte());
}

static void emit_rounds(Lowering *lowering, const Schedule *schedule) {
  const Operand *steps = (const Operand *)schedule->steps->data;
  unsigned length = schedule->steps->len;
  // One round for each step that writes, and one for what is read between two of them.
  unsigned count = MIN(2 * schedule->writers + 1, (unsigned)__builtin_popcountll(schedule->free));
  count = MAX(count, 1);
  if (length > MOST_STEPS || length * count > MOST_BRANCHES) {
    c_mark_unsupported(lowering, schedule->node->range, TOO_MANY_ORDERS);
    return;
  }
  const Expr *rounds[MOST_STEPS];
  for (unsigned i = 0; i < length; i++)
    rounds[i] = round_of(lowering, schedule, i, rounds, count);
  for (unsigned round = 0; round < count; round++)
    for (unsigned i = 0; i < length; i++)
      emit_if(
          lowering,
          c_compare(lowering, EXPR_EQUAL, rounds[i], c_small_at(lowering, round, rounds[i]->range)),
          steps[i].statements, NULL, rounds[i]->range);
  record_unordered(lowering, schedule->node, steps, length)->are_steps = true;
}

void schedule_operands(Lowering *lowering, const Node *parent, Operand *operands, unsigned count) {
  if (is_scheduling(lowering)) {
    gather(lowering, operands, count);
    return;
  }
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Operand));
  GPtrArray *outer = begin_capture(lowering);
  Schedule schedule = {.node = parent, .out = lowering->out, .steps = steps};
  Schedule *enclosing = lowering->schedule;
  lowering->schedule = &schedule;
  gather(lowering, operands, count);
  lowering->schedule = enclosing;
  lowering->out = outer;
  emit_rounds(lowering, &schedule);
}
