// Operands whose order of evaluation C leaves open. The first pass takes them from left to right
// and keeps a record. If interference.c then finds that some disturb each other, the next pass
// gives each order of those a path of its own, or has schedule.c interleave them.
#include "front/c/lower/order.h"

#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/places.h"
#include "front/c/lower/schedule.h"
#include "front/c/lower/sequence.h"
#include "front/c/lower/values.h"

void lower_operand(Lowering *lowering, Operand *operand) {
  operand->result = operand->is_place ? lower_place(lowering, operand->node, false)
                                      : lower_value(lowering, operand->node);
}

// The same place, with the pointers and indices in it saved.
static const Expr *snapshot_place(Lowering *lowering, const Expr *place) {
  if (place->kind != EXPR_FIELD && place->kind != EXPR_INDEX && place->kind != EXPR_DEREF)
    return place;
  Expr *copy = arena_copy(lowering->arena, place, sizeof *place);
  copy->operands = arena_copy(lowering->arena, place->operands, place->count * sizeof(Expr *));
  for (unsigned i = 0; i < place->count; i++) {
    const Expr *operand = place->operands[i];
    copy->operands[i] = type_is_aggregate(operand->type)
                            ? snapshot_place(lowering, operand)
                            : c_snapshot(lowering, operand, operand->type);
  }
  return copy;
}

static void append(Lowering *lowering, const GPtrArray *statements) {
  FOR_EACH(const Stmt, stmt, statements)
    list_add(lowering->out, stmt);
}

// Runs `taken`, which starts with the operand at `range`, or else what has been captured since
// `outer`.
static void emit_either(Lowering *lowering, GPtrArray *outer, GPtrArray *taken, Range range) {
  GPtrArray *others = end_capture(lowering, outer);
  const Expr *is_later = emit_input(
      lowering, c_basic_type(lowering->loader, "_Bool"),
      arena_printf(lowering->arena, "%s is evaluated later", range_text(lowering->arena, range)),
      range);
  emit_if(lowering, c_as_condition(lowering, is_later), others, taken, range);
}

static void emit_orders(Lowering *lowering, const Operand *operands, uint64_t left, unsigned from);

// Operand `first` of those `left`, and then the others in any order.
static GPtrArray *order_starting_with(Lowering *lowering, const Operand *operands, uint64_t left,
                                      unsigned first) {
  GPtrArray *outer = begin_capture(lowering);
  append(lowering, operands[first].statements);
  emit_orders(lowering, operands, left & ~(1ULL << first), 0);
  return end_capture(lowering, outer);
}

// Any order of those `left` that starts with one from `from` on.
static void emit_orders(Lowering *lowering, const Operand *operands, uint64_t left, unsigned from) {
  if (!left)
    return;
  unsigned first = from + __builtin_ctzll(left >> from);
  GPtrArray *taken = order_starting_with(lowering, operands, left, first);
  if (left >> first == 1) {
    append(lowering, taken);
    return;
  }
  GPtrArray *outer = begin_capture(lowering);
  emit_orders(lowering, operands, left, first + 1);
  emit_either(lowering, outer, taken, operands[first].node->range);
}

static void append_all(Lowering *lowering, const Operand *operands, uint64_t which) {
  for (; which; which &= which - 1)
    append(lowering, operands[__builtin_ctzll(which)].statements);
}

// The `stopping` operands disturb nothing, but each may keep the others from running. So it is
// enough that each of those `left`, and the `interfering` ones together, come first in some order.
static void emit_starts(Lowering *lowering, const Operand *operands, uint64_t stopping,
                        uint64_t interfering, uint64_t left) {
  uint64_t first = left & -left;
  GPtrArray *outer = begin_capture(lowering);
  append_all(lowering, operands, first ? stopping & first : 0);
  emit_orders(lowering, operands, interfering, 0);
  append_all(lowering, operands, stopping & ~first);
  GPtrArray *taken = end_capture(lowering, outer);
  if (!left || (left == first && !interfering)) {
    append(lowering, taken);
    return;
  }
  outer = begin_capture(lowering);
  emit_starts(lowering, operands, stopping, interfering, left & ~first);
  emit_either(lowering, outer, taken, operands[__builtin_ctzll(first)].node->range);
}

Unordered *record_unordered(Lowering *lowering, const Node *parent, const Operand *operands,
                            unsigned count) {
  Unordered *record = ARENA_NEW(lowering->arena, Unordered);
  *record =
      (Unordered){.function = lowering->function,
                  .node = (Node *)parent,
                  .count = count,
                  .operands = arena_copy(lowering->arena, operands, count * sizeof *operands)};
  list_add(lowering->loader->unordered, record);
  return record;
}

// Whole operands in any order, for more of them than each order can have a path of its own.
static void lower_in_turns(Lowering *lowering, const Node *parent, Operand *operands,
                           unsigned count) {
  enum { MOST_TURNS = 8 };
  Range range = parent->range;
  const Type *flag = c_basic_type(lowering->loader, "_Bool");
  g_autoptr(GPtrArray) movers = g_ptr_array_new(), is_done = g_ptr_array_new();
  for (unsigned i = 0; i < count; i++) {
    Operand *operand = &operands[i];
    if (!(parent->interfering >> i % 64 & 1)) {
      lower_operand(lowering, operand);
      continue;
    }
    GPtrArray *outer = begin_capture(lowering);
    lower_operand(lowering, operand);
    operand->result = c_snapshot(lowering, operand->result, c_type_of(lowering, operand->node));
    operand->statements = end_capture(lowering, outer);
    list_add(movers, operand);
    list_add(is_done, c_temporary(lowering, flag, range));
    emit_assign(lowering, is_done->pdata[movers->len - 1], c_small_at(lowering, 0, range), range);
  }
  if (movers->len > MOST_TURNS) {
    c_mark_unsupported(lowering, range, TOO_MANY_ORDERS);
    return;
  }
  // In each turn any of those left may run, and in the last all do.
  for (unsigned turn = 1; turn <= movers->len; turn++)
    for (unsigned i = 0; i < movers->len; i++) {
      const Operand *operand = movers->pdata[i];
      const Expr *runs = c_negation(lowering, c_as_condition(lowering, is_done->pdata[i]));
      const char *name = arena_printf(lowering->arena, "%s waits in turn %u",
                                      range_text(lowering->arena, operand->node->range), turn);
      if (turn < movers->len)
        runs =
            c_both(lowering, runs,
                   c_negation(lowering,
                              c_as_condition(lowering, emit_input(lowering, flag, name, range))));
      GPtrArray *outer = begin_capture(lowering);
      append(lowering, operand->statements);
      emit_assign(lowering, is_done->pdata[i], c_small_at(lowering, 1, range), range);
      emit_if(lowering, runs, end_capture(lowering, outer), NULL, range);
    }
}

void lower_operands(Lowering *lowering, const Node *parent, Operand *operands, unsigned count) {
  if (count > 1 && parent->interleaves && parent->kind == CXCursor_InitListExpr) {
    lower_in_turns(lowering, parent, operands, count);
    return;
  }
  unsigned start = lowering->out->len;
  if (count > 1 && (parent->interleaves || is_scheduling(lowering))) {
    schedule_operands(lowering, parent, operands, count);
    check_sequenced(lowering, parent, operands, count, start);
    return;
  }
  if (!parent->has_effects || count < 2 || !lowering->function) {
    for (unsigned i = 0; i < count; i++)
      lower_operand(lowering, &operands[i]);
    return;
  }
  uint64_t stopping = parent->stopping & ~parent->interfering;
  if (stopping && count > 64)
    c_mark_unsupported(lowering, parent->range, TOO_MANY_ORDERS);
  for (unsigned i = 0; i < count; i++) {
    Operand *operand = &operands[i];
    bool interferes = i < 64 && parent->interfering >> i & 1;
    GPtrArray *outer = begin_capture(lowering);
    lower_operand(lowering, operand);
    if (interferes && operand->is_place)
      operand->result = snapshot_place(lowering, operand->result);
    else if (interferes)
      operand->result = c_snapshot(lowering, operand->result, c_type_of(lowering, operand->node));
    operand->statements = end_capture(lowering, outer);
    if (!interferes && !(i < 64 && stopping >> i & 1))
      append(lowering, operand->statements);
  }
  emit_starts(lowering, operands, stopping, parent->interfering, stopping);
  if (parent->interfering)
    check_sequenced(lowering, parent, operands, count, start);
  record_unordered(lowering, parent, operands, count);
}
