// Device registers: volatile objects at an address that is a plain number. They hold nothing, so a
// read is an input and a write is lost.
#include "front/c/lower/registers.h"

#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/places.h"
#include "front/c/lower/values.h"

// One below this is more likely a member of a null struct.
enum { LEAST_COMPUTED_ADDRESS = 256 };

static bool is_scaled(const Expr *offset) {
  while (offset->kind == EXPR_CAST)
    offset = offset->operands[0];
  return offset->kind == EXPR_INTEGER || offset->kind == EXPR_MULTIPLY ||
         offset->kind == EXPR_SHIFT_LEFT;
}

// A number that is not 0, perhaps with an offset.
static bool has_fixed_base(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_INTEGER: return mpz_sgn(expr->integer) != 0;
  case EXPR_VARIABLE:
    return expr->variable->read_only && expr->variable->initializer &&
           has_fixed_base(expr->variable->initializer);
  case EXPR_CAST: return has_fixed_base(expr->operands[0]);
  case EXPR_ADD:
    // In `4 + (uintptr_t)p` the number is the offset.
    return has_fixed_base(expr->operands[0]) &&
           (expr->type->kind == TYPE_POINTER || is_scaled(expr->operands[1]));
  default: return false;
  }
}

const Expr *is_plain_address(Lowering *lowering, const Expr *pointer, Range range) {
  if (has_fixed_base(pointer))
    return expr_boolean(lowering->arena, true);
  while (pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT)
    pointer = pointer->operands[0];
  const Expr *null = c_zero_of(lowering, pointer->type, range);
  const Expr *address = c_make(lowering, EXPR_OFFSET, type_integer(), range, pointer, NULL);
  return c_both(lowering, expr_test(lowering->arena, EXPR_SAME_BLOCK, pointer, null),
                expr_test(lowering->arena, EXPR_GREATER_EQUAL, address,
                          c_small_at(lowering, LEAST_COMPUTED_ADDRESS, range)));
}

const Expr *is_device_register(Lowering *lowering, const Expr *place, const Node *node) {
  const Expr *root = place_root(place);
  if (!ctype_is_volatile(node_type(node)) || (root->kind != EXPR_DEREF && root->kind != EXPR_INDEX))
    return expr_boolean(lowering->arena, false);
  const Expr *pointer = root->operands[0];
  bool is_certain = has_fixed_base(pointer);
  program_assume(lowering->loader->program, lowering->function, node->range,
                 arena_printf(lowering->arena, "%s is a device register, apart from all objects%s",
                              range_text(lowering->arena, node->range),
                              is_certain ? "" : ", if its address is a plain number"));
  return is_plain_address(lowering, pointer, node->range);
}

void hand_to_device(Lowering *lowering, const Expr *value, Range range) {
  if (!expr_contains_pointer(value))
    return;
  if (value->type->kind == TYPE_POINTER && value->type->element->kind != TYPE_FUNCTION)
    value = c_make(lowering, EXPR_CAST, c_basic_type(lowering->loader, "unsigned long long"), range,
                   value, NULL);
  emit_assign(lowering, c_temporary(lowering, value->type, range), value, range)->is_synthetic =
      true;
}
