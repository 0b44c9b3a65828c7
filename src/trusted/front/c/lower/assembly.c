#include "front/c/lower/assembly.h"

#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/places.h"

static void check_operand(Lowering *lowering, const Node *operand) {
  const Expr *place = lower_place(lowering, operand, false);
  if (!c_is_place(operand))
    return;
  if (!operand->constraint) {
    c_mark_unsupported(lowering, operand->range, "this operand of inline assembly");
    return;
  }
  if (operand->constraint[0] == '+')
    read_place(lowering, place, operand);
  if (operand->constraint[0] == '+' || operand->constraint[0] == '=')
    check_writable(lowering, place, operand);
}

// The contract stands for the instructions, but the operands are C.
static void lower_promised(Lowering *lowering, const Node *node, const Contract *contract) {
  if (node->has_effects || !node->has_no_labels)
    c_mark_unsupported(lowering, node->range, "inline assembly with jumps or side effects");
  if (!list_length(contract->assigns))
    c_mark_unsupported(lowering, node->range,
                       "inline assembly whose contract has no assigns clause");
  for (unsigned i = 0; i < node->count; i++)
    check_operand(lowering, node->children[i]);
  c_emit(lowering, STMT_CONTRACT, node->range)->contract = contract;
}

// A copy of the input that shares the output's register. NULL if there is none.
static const Expr *tied_input(Lowering *lowering, const Node *node, unsigned output) {
  g_autofree char *number = g_strdup_printf("%u", output);
  const Type *type = c_type_of(lowering, node->children[output]);
  for (unsigned i = 0; i < node->count; i++) {
    const Node *input = node->children[i];
    if (g_str_equal(input->constraint, number) && type_equal(c_type_of(lowering, input), type))
      return c_snapshot(lowering, lower_value(lowering, input), type);
  }
  return NULL;
}

// With no instructions, each operand leaves as it came, and an output alone has any value.
static void lower_barrier(Lowering *lowering, const Node *node) {
  g_autofree const Expr **places = g_new0(const Expr *, node->count + 1);
  g_autofree const Expr **values = g_new0(const Expr *, node->count + 1);
  for (unsigned i = 0; i < node->count; i++) {
    const Node *operand = node->children[i];
    places[i] = lower_place(lowering, operand, false);
    if (operand->constraint[0] == '+' && !type_is_aggregate(places[i]->type))
      values[i] = c_snapshot(lowering, read_place(lowering, places[i], operand), places[i]->type);
    if (operand->constraint[0] != '=')
      continue;
    if (type_is_aggregate(places[i]->type) || places[i]->type->kind == TYPE_OPAQUE) {
      c_mark_unsupported(lowering, operand->range, "this output of inline assembly");
      return;
    }
    values[i] = tied_input(lowering, node, i);
    if (!values[i])
      values[i] = emit_input(lowering, places[i]->type,
                             arena_printf(lowering->arena, "%s after the assembly",
                                          range_text(lowering->arena, operand->range)),
                             operand->range);
  }
  for (unsigned i = 0; i < node->count; i++)
    if (values[i])
      write_place(lowering, places[i], values[i], node->children[i], node->range);
}

void lower_assembly(Lowering *lowering, const Node *node, const Contract *contract) {
  if (contract)
    lower_promised(lowering, node, contract);
  else if (node->is_barrier && !node->has_effects)
    lower_barrier(lowering, node);
  else
    c_mark_unsupported(lowering, node->range, "inline assembly without a statement contract");
}
