#include "front/c/lower/casts.h"

#include "analysis/accesses.h"
#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/places.h"
#include "front/c/lower/values.h"

#include <string.h>

static unsigned count_lengths(ClangType type) {
  if (type.kind == CXType_Pointer)
    return count_lengths(ctype_pointee(type));
  return is_array_type(type)
             ? (type.kind != CXType_IncompleteArray) + count_lengths(ctype_element(type))
             : 0;
}

// The operand of a typeof stands in parentheses, which a Node leaves out.
static bool is_bare_child(Cursor holder, const Node *node) {
  g_autoptr(GArray) children = cursor_children(holder);
  for (unsigned i = 0; i < children->len; i++) {
    Cursor child = g_array_index(children, Cursor, i);
    if (cursor_equal(child, node->cursor))
      return true;
  }
  return false;
}

void lower_lengths(Lowering *lowering, Cursor holder, bool has_value) {
  Loader *loader = lowering->loader;
  const GPtrArray *lengths = node_read_lengths(loader->reader, holder, loader->diagnostics);
  // Otherwise one of them may be the operand of a typeof. A parameter's first length binds nothing.
  bool are_all_lengths =
      count_lengths(ctype_canonical(cursor_type(holder))) + has_value == lengths->len;
  bool are_bare = !strstr(ctype_spelling(cursor_type(holder)), "[(");
  for (unsigned i = 0; i + has_value < lengths->len; i++) {
    const Node *length = lengths->pdata[i];
    bool is_number =
        holder.kind != CXCursor_ParmDecl && type_is_integral(c_type_of(lowering, length));
    if (length->has_effects) // C does not say when they happen
      c_mark_unsupported(lowering, length->range, "an effect in the length of a type");
    else if (is_number && (are_all_lengths || is_bare_child(holder, length)))
      check_positive_length(lowering, lower_value(lowering, length), length->range);
    else if (is_number && !are_bare)
      c_mark_unsupported(lowering, length->range, "a length in parentheses beside a typeof");
    else
      lower_effects(lowering, length);
  }
}

const Variable *variable_pointed_to(const Expr *pointer) {
  while (
      (pointer->kind == EXPR_CAST || pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT) &&
      pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  bool is_decay = pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_ARRAY;
  return is_decay || pointer->kind == EXPR_ADDRESS ? place_variable(pointer->operands[0]) : NULL;
}

static bool is_used_as_number(const Node *cast) {
  const Node *user = cast->parent;
  while (user && (user->kind == NODE_CONVERSION || user->kind == CXCursor_CStyleCastExpr) &&
         node_type(user).kind == CXType_Pointer)
    user = user->parent;
  return user && (user->kind == CXCursor_CStyleCastExpr || user->kind == CXCursor_BinaryOperator) &&
         node_type(user).kind != CXType_Pointer;
}

void refuse_odd_cast(Lowering *lowering, const Node *cast, const Expr *value) {
  ClangType type = node_type(cast);
  if (type.kind != CXType_Pointer)
    return;
  ClangType to = ctype_pointee(type), from = ctype_pointee(node_type(cast->children[0]));
  const Variable *variable = variable_pointed_to(value);
  if (cast->kind == CXCursor_CStyleCastExpr && is_variably_modified(type))
    lower_lengths(lowering, cast->cursor, true);
  if (from.kind == CXType_Invalid)
    return;
  if (ctype_address_space(to) != ctype_address_space(from))
    c_mark_unsupported(lowering, cast->range, "a conversion between address spaces");
  else if (variable && variable->is_volatile && ctype_is_volatile(from) && !ctype_is_volatile(to) &&
           !is_used_as_number(cast))
    c_mark_unsupported(lowering, cast->range, "a pointer to a volatile object that drops volatile");
}

void check_typedef_alignment(Lowering *lowering, const Node *node, const Expr *pointer) {
  long long align = pointee_alignment(cursor_type(node->cursor));
  if (pointer->type->kind != TYPE_POINTER || align <= (long long)pointer->type->element->align)
    return;
  Type *stricter = arena_copy(lowering->arena, pointer->type->element, sizeof(Type));
  stricter->align = align;
  check_alignment(lowering, pointer, stricter, node->range);
}

bool are_in_rival_members(const Expr *a, const Expr *b) {
  for (; a != place_root(a); a = a->operands[0])
    for (const Expr *part = b; a->operands[0]->type->is_union && part != place_root(part);
         part = part->operands[0])
      if (part->operands[0]->type == a->operands[0]->type && part->field != a->field)
        return true;
  return false;
}

bool are_converted_views(const Expr *a, const Expr *b) {
  PointerDerivation first = pointer_derivation(a), second = pointer_derivation(b);
  return (first.converted || second.converted) && first.is_object == second.is_object &&
         expr_equal(first.root, second.root);
}

// A scalar is loaded before it is stored, but compilers copy a struct piece by piece.
void check_overlap(Lowering *lowering, const Expr *target, const Expr *value, Range range) {
  const Expr *root = place_root(value);
  bool has_address = root->kind == EXPR_VARIABLE
                         ? root->variable->in_memory
                         : root->kind == EXPR_DEREF || root->kind == EXPR_INDEX;
  if (!type_is_aggregate(target->type) || !has_address)
    return;
  const Type *pointer = c_pointer_to(lowering->loader, target->type);
  const Expr *to = c_make(lowering, EXPR_ADDRESS, pointer, range, target, NULL);
  const Expr *from = c_make(lowering, EXPR_ADDRESS, pointer, range, value, NULL);
  if (!are_in_rival_members(target, value) && !are_converted_views(to, from)) {
    Expr *mark = c_make(lowering, EXPR_SEPARATED, type_boolean(), range, to, from);
    mark->is_converted = mark->is_in_code = true;
    if (lowering->function && target->type->size > target->type->align &&
        !(place_variable(target) && place_variable(value)) &&
        (!place_variable(target) || place_variable(target)->in_memory))
      emit_optional(lowering, CHECK_NONE, mark, range, "the two sides do not overlap");
    return;
  }
  emit_check(lowering, GOAL_MEMORY,
             c_either(lowering, c_compare(lowering, EXPR_EQUAL, to, from),
                      c_make(lowering, EXPR_SEPARATED, type_boolean(), range, to, from)),
             range, "the two sides are one object, or do not overlap");
}
