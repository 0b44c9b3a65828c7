#include "core/derivation.h"

#include "core/traits.h"

#include <limits.h>
#include <string.h>

bool place_is_part(const Expr *lvalue) {
  return lvalue->kind == EXPR_FIELD ||
         (lvalue->kind == EXPR_INDEX && expr_member_type(lvalue->operands[0])->kind == TYPE_ARRAY);
}

const Expr *place_outermost(const Expr *lvalue) {
  const Expr *outermost = lvalue;
  for (; place_is_part(lvalue); lvalue = lvalue->operands[0])
    if (lvalue->kind == EXPR_FIELD && !unaligned_content(lvalue->operands[0]->type))
      outermost = lvalue->operands[0];
  return outermost;
}

bool type_is_open_union(const Type *type) {
  return type->is_union && type_holds_storage(type);
}

bool type_is_socket_address(const Type *type) {
  return g_str_has_prefix(type->name, "struct sockaddr");
}

static bool is_binding_record(const Type *type) {
  return type->kind == TYPE_STRUCT && type->fields && !type_is_open_union(type) &&
         !unaligned_content(type) && !type_is_socket_address(type);
}

bool records_must_nest(const Type *record, const Type *object) {
  return is_binding_record(record) && is_binding_record(object);
}

bool is_inner_array(const Expr *lvalue) {
  return lvalue->type->kind == TYPE_ARRAY && lvalue->type->length > 0 &&
         (lvalue->kind == EXPR_FIELD || lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREF);
}

bool type_may_hold_array(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (type_may_hold_array(field->type))
      return true;
  }
  return type->kind == TYPE_ARRAY;
}

bool type_contains(const Type *whole, const Type *part) {
  FOR_EACH(const Field, field, whole->fields) {
    if (type_contains(field->type, part))
      return true;
  }
  return whole->kind == TYPE_ARRAY ? type_contains(whole->element, part) : type_equal(whole, part);
}

bool type_holds_bool(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (!field->is_bit_field && type_holds_bool(field->type))
      return true;
  }
  return type->kind == TYPE_ARRAY ? type_holds_bool(type->element) : type->bits == 1;
}

static void note_array(PointerDerivation *derivation, const Expr *array) {
  if (!derivation->array && !derivation->leaves_array && is_inner_array(array))
    derivation->array = array;
}

static PointerDerivation derive(PointerDerivation derivation, const Expr *pointer);

static PointerDerivation derive_address(PointerDerivation derivation, const Expr *lvalue) {
  if (lvalue->kind == EXPR_FIELD)
    note_array(&derivation, lvalue);
  for (; place_is_part(lvalue); lvalue = lvalue->operands[0])
    if (lvalue->kind == EXPR_INDEX)
      note_array(&derivation, lvalue->operands[0]);
  if (lvalue->kind == EXPR_DEREF || lvalue->kind == EXPR_INDEX)
    return derive(derivation, lvalue->operands[0]);
  derivation.root = lvalue;
  derivation.is_object = true;
  return derivation;
}

// No member lies in a row of scalars. A row does, if the operand plainly comes from one.
static bool may_find_holder(const Expr *conversion) {
  const Type *type = expr_member_type(conversion)->element, *element = type;
  while (element->kind == TYPE_ARRAY)
    element = element->element;
  if (type == element || type_may_hold_array(element))
    return type_may_hold_array(element);
  const Expr *array = pointer_derivation(conversion->operands[0]).array;
  return array && (array->kind == EXPR_INDEX || array->kind == EXPR_DEREF);
}

static PointerDerivation derive(PointerDerivation derivation, const Expr *pointer) {
  const Expr *operand = pointer->count ? pointer->operands[0] : NULL;
  TypeKind from = operand ? expr_member_type(operand)->kind : TYPE_VOID;
  bool is_row = pointer->kind == EXPR_SUBTRACT;
  if (pointer->is_confining && !derivation.array &&
      !(is_row ? derivation.leaves_array : derivation.converted != NULL))
    derivation.array = is_row ? pointer : operand;
  if (pointer->kind == EXPR_ADDRESS)
    return derive_address(derivation, operand);
  if ((pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT) && from == TYPE_POINTER)
    return derive(derivation, operand);
  if (pointer->kind == EXPR_CAST && from == TYPE_ARRAY) {
    note_array(&derivation, operand);
    return derive_address(derivation, operand);
  }
  if (pointer->kind == EXPR_CAST && from == TYPE_POINTER) {
    derivation.converted = operand;
    derivation.leaves_array |= !derivation.array && may_find_holder(pointer);
    return derive(derivation, operand);
  }
  derivation.root = pointer;
  return derivation;
}

PointerDerivation pointer_derivation(const Expr *pointer) {
  return derive((PointerDerivation){0}, pointer);
}

static bool is_character(const Type *type) {
  return type->kind == TYPE_INT && type->bits == CHAR_BIT;
}

bool type_is_storage(const Type *type) {
  return type->kind == TYPE_ARRAY && is_character(type->element);
}

bool type_holds_storage(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (type_holds_storage(field->type))
      return true;
  }
  return type_is_storage(type) || (type->kind == TYPE_ARRAY && type_holds_storage(type->element));
}

bool type_binds_accesses(const Type *type) {
  return type && type->kind != TYPE_VOID && !is_character(type);
}

bool bit_field_may_overlay(const Field *field, const Type *scalar) {
  return !type_binds_accesses(scalar) ||
         (scalar->kind == TYPE_INT && scalar->size == field->type->size);
}

uint64_t bit_field_bytes(const Field *field) {
  return ((field->bit_offset % CHAR_BIT) + field->type->bits + CHAR_BIT - 1) / CHAR_BIT;
}

static unsigned longs_in(const char *name) {
  const char *first = strstr(name, "long");
  return first ? 1 + longs_in(first + 1) : 0;
}

bool type_ranks_differ(const Type *a, const Type *b) {
  return a->kind == TYPE_INT && b->kind == TYPE_INT &&
         (longs_in(a->name) != longs_in(b->name) ||
          (a->enumeration && b->enumeration && a->enumeration != b->enumeration));
}

bool member_may_access(const Type *access, const Type *object) {
  if (unaligned_content(access))
    return member_may_access(unaligned_content(access)->type, object);
  if (unaligned_content(object))
    return member_may_access(access, unaligned_content(object)->type);
  if (access->kind == TYPE_POINTER && object->kind == TYPE_POINTER)
    return member_may_access(access->element, object->element) &&
           (access->element->kind != TYPE_STRUCT || object->element->kind != TYPE_STRUCT ||
            strcmp(access->element->name, object->element->name) == 0);
  return access->kind == object->kind && access->bits == object->bits &&
         !type_ranks_differ(access, object);
}

bool points_to_member(const Expr *pointer) {
  return pointer->kind == EXPR_ADDRESS && pointer->operands[0]->kind == EXPR_FIELD;
}

bool points_into_union(const Expr *pointer) {
  for (const Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
       place && place_is_part(place); place = place->operands[0])
    if (place->operands[0]->type->is_union)
      return true;
  return false;
}

bool type_may_access(const Type *access, const Type *object) {
  return is_character(access) || member_may_access(access, object);
}

bool expr_ties_pointers(const Expr *expr) {
  if (expr->kind == EXPR_SUBTRACT)
    return expr->is_converted;
  return expr_is(expr, TRAIT_COMPARISON) && expr->kind != EXPR_NOT_EQUAL && !expr->is_in_code &&
         expr->operands[0]->type->kind == TYPE_POINTER &&
         expr->operands[1]->type->kind == TYPE_POINTER;
}
