#include "front/c/lower/widths.h"

#include "core/traits.h"
#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

static const Type *type_in_gcc(Lowering *lowering, const Node *node) {
  node = node_without_conversions(node);
  const Type *narrow = narrow_type(lowering, node);
  return narrow ? narrow : c_type_of(lowering, node);
}

// In the usual arithmetic conversions. A bit-field ranks by its width.
static unsigned rank(const Node *node, const Type *type) {
  const Node *member = node_without_conversions(node);
  int width = member->kind == CXCursor_MemberRefExpr
                  ? cursor_bit_width(cursor_referenced(member->cursor))
                  : -1;
  return type->kind != TYPE_INT ? UINT_MAX
                                : 2 * (width < 0 ? type->bits : (unsigned)width) + !type->is_signed;
}

static const Type *common_type(Lowering *lowering, const Node *one, const Node *other) {
  const Type *a = type_in_gcc(lowering, one), *b = type_in_gcc(lowering, other);
  const Type *wider = rank(one, a) >= rank(other, b) ? a : b;
  return wider->kind == TYPE_INT && wider->bits > 1 && wider->bits < 8 * wider->size ? wider : NULL;
}

static const Type *field_type(Lowering *lowering, const Node *member) {
  int width = cursor_bit_width(cursor_referenced(member->cursor));
  const Type *declared = c_type_of(lowering, member);
  if (width <= (int)c_basic_type(lowering->loader, "int")->bits || width >= (int)declared->bits)
    return NULL;
  Type *narrow = arena_copy(lowering->arena, declared, sizeof *declared);
  narrow->bits = width;
  narrow->name = arena_printf(lowering->arena, "%d bits", width);
  return narrow;
}

static bool is_shift(const Node *node) {
  enum CXBinaryOperatorKind kind = cursor_binary_operator(node->cursor);
  return kind == CXBinaryOperator_Shl || kind == CXBinaryOperator_Shr ||
         kind == CXBinaryOperator_ShlAssign || kind == CXBinaryOperator_ShrAssign;
}

static const Type *operation_type(Lowering *lowering, const Node *node) {
  if (!node->has_wide_field)
    return NULL;
  return node->count == 1 || is_shift(node) ? narrow_type(lowering, node->children[0])
                                            : common_type(lowering, node->children[node->count - 2],
                                                          node->children[node->count - 1]);
}

const Type *narrow_type(Lowering *lowering, const Node *node) {
  node = node_without_conversions(node);
  if (!node->has_wide_field || c_type_of(lowering, node)->kind != TYPE_INT ||
      c_type_of(lowering, node)->bits <= c_basic_type(lowering->loader, "int")->bits)
    return NULL;
  enum CXBinaryOperatorKind kind = cursor_binary_operator(node->cursor);
  switch (node->kind) {
  case CXCursor_MemberRefExpr: return field_type(lowering, node);
  case CXCursor_CompoundAssignOperator: return narrow_type(lowering, node->children[0]);
  case CXCursor_BinaryOperator:
    if (kind == CXBinaryOperator_Assign || kind == CXBinaryOperator_Comma)
      return narrow_type(lowering, node->children[kind == CXBinaryOperator_Comma]);
    return operation_type(lowering, node);
  case CXCursor_UnaryOperator:
  case CXCursor_ConditionalOperator: return operation_type(lowering, node);
  case CXCursor_UnexposedExpr: return node->name ? operation_type(lowering, node) : NULL;
  case CXCursor_StmtExpr: {
    const Node *body = node->children[0];
    return body->count ? narrow_type(lowering, body->children[body->count - 1]) : NULL;
  }
  default: return NULL;
  }
}

static const Expr *apply(Lowering *lowering, ExprKind kind, const Type *type, const Expr *left,
                         const Expr *right, Range range) {
  return kind_is(kind, TRAIT_COMPARISON)
             ? c_as_number(lowering, c_relate(lowering, kind, left, right, range))
             : c_operate(lowering, kind, type, left, right, range);
}

const Expr *apply_operator(Lowering *lowering, const Node *node, ExprKind kind, const Type *type,
                           const Expr *left, const Expr *right) {
  Range range = node->range;
  const Type *narrow = operation_type(lowering, node);
  if (!narrow)
    return apply(lowering, kind, type, left, right, range);
  const Expr *result = c_temporary(lowering, type, range);
  const Expr *is_narrow =
      emit_input(lowering, c_basic_type(lowering->loader, "_Bool"),
                 arena_printf(lowering->arena, "%s is computed in %u bits, as by GCC",
                              range_text(lowering->arena, range), narrow->bits),
                 range);
  GPtrArray *outer = begin_capture(lowering);
  emit_assign(lowering, result, apply(lowering, kind, type, left, right, range), range);
  GPtrArray *in_clang = end_capture(lowering, outer);
  begin_capture(lowering);
  right = right && !is_shift(node) ? c_wrap(lowering, right, narrow, range) : right;
  const Expr *value =
      apply(lowering, kind, narrow, c_wrap(lowering, left, narrow, range), right, range);
  emit_assign(lowering, result, c_wrap(lowering, value, type, range), range);
  GPtrArray *in_gcc = end_capture(lowering, outer);
  emit_if(lowering, c_as_condition(lowering, is_narrow), in_gcc, in_clang, range);
  return result;
}
