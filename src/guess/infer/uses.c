#include "infer/uses.h"

#include <string.h>

static bool follow(const Shape *entry, const Expr *pointer, Use *use);

static void add_index(Arena *arena, Use *use, Affine index) {
  use->index = affine_add(use->index, 1, index ? index : affine_constant(arena, 0));
  use->kind = use->kind == USE_OBJECT ? USE_ELEMENT : use->kind;
}

// A part of an object asks for the whole of it.
static bool follow_place(const Shape *entry, const Expr *place, Use *use) {
  Arena *arena = entry->arena;
  if (place->kind != EXPR_FIELD && place->kind != EXPR_INDEX && place->kind != EXPR_DEREF)
    return false;
  const Expr *whole = place->operands[0];
  if (whole->type->kind == TYPE_POINTER) {
    if (place->kind == EXPR_INDEX)
      add_index(arena, use, affine_of(arena, place->operands[1]));
    return follow(entry, whole, use);
  }
  bool is_flexible = (whole->type->kind == TYPE_ARRAY && whole->type->length <= 0) ||
                     (place->type->kind == TYPE_ARRAY && place->type->length <= 0);
  if (use->kind != USE_VAGUE && use->kind != USE_OTHER)
    use->kind = is_flexible ? USE_VAGUE : USE_OBJECT;
  use->index = affine_constant(arena, 0);
  return follow_place(entry, whole, use);
}

static bool follow_conversion(const Shape *entry, const Expr *cast, Use *use) {
  const Expr *inner = pointer_uncast(cast);
  const Type *from = inner->type->element, *to = cast->type->element;
  if (inner->kind == EXPR_CAST && inner->operands[0]->type->kind == TYPE_ARRAY)
    return follow_place(entry, inner->operands[0], use);
  if (inner == cast)
    return false;
  if (from->kind != TYPE_VOID && (from->size == to->size || to->kind == TYPE_VOID))
    return follow(entry, inner, use);
  // All the bytes of an object, or some of them.
  bool is_inside = from->kind != TYPE_VOID && to->size == 1 && affine_is_constant(use->index) &&
                   affine_offset(use->index) < (long)from->size;
  if (is_inside) {
    use->kind = use->kind == USE_OTHER ? USE_OTHER : USE_OBJECT;
    use->index = affine_constant(entry->arena, 0);
    return follow(entry, inner, use);
  }
  if (form_is_lvalue(inner)) {
    use->base = expr_unary(entry->arena, EXPR_CAST, cast->type, inner);
    return shape_can_name(entry, inner);
  }
  if (from->size == 1 && use->kind != USE_OTHER && use->kind != USE_VAGUE) {
    use->index = affine_shift(affine_scale(affine_shift(use->index, 1), (long)to->size), -1);
    use->kind = USE_SPAN;
  } else if (use->kind != USE_OTHER) {
    use->kind = USE_VAGUE;
  }
  return follow(entry, inner, use);
}

static bool follow(const Shape *entry, const Expr *pointer, Use *use) {
  Arena *arena = entry->arena;
  switch (pointer->kind) {
  case EXPR_ADDRESS: return follow_place(entry, pointer->operands[0], use);
  case EXPR_CAST: return follow_conversion(entry, pointer, use);
  case EXPR_ADD:
  case EXPR_SUBTRACT: {
    const Expr *step = pointer->operands[1];
    if (step->kind == EXPR_RANGE && step->operands[1]) {
      use->kind = USE_SPAN;
      step = step->operands[1];
    } else if (step->type->kind == TYPE_SET) {
      use->kind = USE_VAGUE;
    }
    add_index(arena, use, affine_scale(affine_of(arena, step), pointer->kind == EXPR_ADD ? 1 : -1));
    return follow(entry, pointer->operands[0], use);
  }
  default:
    if (!form_is_lvalue(pointer) || pointer->type->kind != TYPE_POINTER)
      return false;
    use->base = pointer;
    if (shape_can_name(entry, pointer))
      return true;
    // One of many pointers, such as v[i], is known only by where it is kept.
    use->kind = USE_VAGUE;
    return follow_place(entry, pointer, use);
  }
}

static bool is_offset(const Expr *expr) {
  return expr->kind == EXPR_OFFSET;
}

static bool says_string(const Expr *claim) {
  const char *name = claim->kind == EXPR_APPLY ? claim->logic_function->name : "";
  return (g_str_equal(name, "valid_read_string") || g_str_equal(name, "valid_string")) &&
         claim->logic_function->is_library;
}

bool use_of(const Demands *all, const Demand *demand, Use *use) {
  const Expr *claim = demand->claim;
  *use = (Use){USE_OBJECT, demand, NULL, affine_constant(all->entry->arena, 0),
               claim->kind == EXPR_VALID};
  g_autoptr(GPtrArray) offsets = g_ptr_array_new();
  forms_collect(claim, is_offset, offsets);
  if (says_string(claim)) {
    use->kind = USE_STRING;
    use->writes = !strstr(claim->logic_function->name, "read");
  } else if (offsets->len > 0 && demand->statement->kind == STMT_ASSERT) {
    claim = offsets->pdata[0];
    use->kind = demand->clause->check == CHECK_POINTER_ARITHMETIC ? USE_MOVE : USE_OTHER;
    use->index = affine_shift(use->index, -1);
  } else if (claim->kind != EXPR_VALID && claim->kind != EXPR_VALID_READ) {
    return false;
  }
  return follow(all->entry, claim->operands[0], use);
}
