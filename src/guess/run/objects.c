// C's rules on objects that only run-time checks ask about: their lives, alignments, types and
// inner arrays.
#include "core/derivation.h"
#include "core/traits.h"
#include "run/machine.h"

typedef struct {
  Wide low, high;
} ArrayBounds;

// 0 if there are too many to number.
static uint16_t array_number(Machine *machine, ArrayBounds bounds) {
  if (!machine->arrays) {
    machine->arrays = arena_list(machine->arena);
    machine->array_numbers = arena_string_map(machine->arena);
  }
  g_autofree char *key = g_strdup_printf("%ld %ld", (long)bounds.low, (long)bounds.high);
  unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(machine->array_numbers, key));
  if (found || machine->arrays->len == UINT16_MAX)
    return (uint16_t)found;
  list_add(machine->arrays, arena_copy(machine->arena, &bounds, sizeof bounds));
  g_hash_table_insert(machine->array_numbers, arena_strdup(machine->arena, key),
                      GUINT_TO_POINTER(machine->arrays->len));
  return (uint16_t)machine->arrays->len;
}

Concrete pointer_with_array(const Scope *scope, const Expr *pointer, Concrete value) {
  Machine *machine = scope->machine;
  bool is_bound = pointer->kind == EXPR_VARIABLE && pointer->variable->kind == VARIABLE_BOUND;
  if (machine->confinement != ARRAYS_ALL && expr_is(pointer, TRAIT_LVALUE) && !is_bound)
    value.array = 0;
  if ((pointer->kind != EXPR_ADDRESS && pointer->kind != EXPR_CAST) ||
      machine->confinement == ARRAYS_NONE || machine->program->skips[CHECK_SUBOBJECT])
    return value;
  PointerDerivation derivation = pointer_derivation(pointer);
  Concrete start = derivation.array ? locate(scope, derivation.array) : concrete_unknown();
  if (start.kind == CONCRETE_POINTER)
    value.array = array_number(
        machine, (ArrayBounds){start.number, start.number + derivation.array->type->size});
  else if (derivation.leaves_array)
    value.array = 0;
  return value;
}

bool pointer_is_confined(const Machine *machine, Concrete pointer, Wide end) {
  const ArrayBounds *bounds = pointer.array ? machine->arrays->pdata[pointer.array - 1] : NULL;
  return !bounds || (bounds->low <= pointer.number && end <= bounds->high);
}

uint64_t object_alignment(const Object *object) {
  const Variable *variable = object->variable;
  return variable ? MAX(variable->alignment, variable->type->align) : ANY_ALIGNMENT;
}

static bool lies_in(Wide offset, const Type *type) {
  return offset >= 0 && (offset < type->size || (type->kind == TYPE_ARRAY && type->length <= 0));
}

static bool suits(const Type *access, const Type *object, Wide offset) {
  if (!type_is_aggregate(object) || type_is_storage(object))
    return type_is_storage(object) || member_may_access(access, object);
  if (object->kind == TYPE_ARRAY)
    return suits(access, object->element, offset % MAX(object->element->size, 1));
  FOR_EACH(const Field, field, object->fields) {
    Wide inner = offset - field->offset;
    if (lies_in(inner, field->type) && (field->is_bit_field || suits(access, field->type, inner)))
      return true;
  }
  return !object->fields;
}

static bool suits_all(const Type *access, const Type *object, Wide offset) {
  if (access->kind == TYPE_ARRAY)
    return access->length <= 0 || type_is_storage(access) ||
           suits_all(access->element, object, offset);
  FOR_EACH(const Field, field, access->is_union ? NULL : access->fields) {
    if (!field->is_bit_field && !suits_all(field->type, object, offset + field->offset))
      return false;
  }
  return access->kind == TYPE_STRUCT || !lies_in(offset, object) || suits(access, object, offset);
}

static bool fits_type(const Type *access, Concrete pointer) {
  const Object *object = pointer.object;
  if (object->variable)
    return suits_all(access, object->variable->type, pointer.number);
  // Memory that the function receives has the type that it came with.
  const Type *type = object->is_received && object->block ? object->block->element : NULL;
  return !type || type_may_access(type, type_void()) ||
         suits_all(access, type, type_is_aggregate(type) ? pointer.number : 0);
}

typedef struct {
  const Type *type;
  Wide start;
} Store;

void object_take_type(Machine *machine, Concrete pointer, const Type *type) {
  Object *object = pointer.object;
  if (!type_binds_accesses(type) || (object->variable && !type_is_storage(object->variable->type)))
    return;
  if (!object->stores)
    object->stores = arena_pointer_map(machine->arena);
  Store *store = arena_copy(machine->arena, &(Store){type, pointer.number}, sizeof(Store));
  for (uint64_t i = 0; i < type->size; i++)
    g_hash_table_insert(object->stores, GSIZE_TO_POINTER((size_t)pointer.number + i), store);
}

static bool suits_stores(const Type *access, Concrete pointer) {
  GHashTable *stores = pointer.object->stores;
  if (!stores || type_is_aggregate(access) || !type_binds_accesses(access))
    return true;
  for (Wide at = pointer.number; at < pointer.number + access->size; at++) {
    const Store *store = g_hash_table_lookup(stores, GSIZE_TO_POINTER((size_t)at));
    if (store && !suits(access, store->type, at - store->start))
      return false;
  }
  return true;
}

static Concrete is_bool(const Scope *scope, Concrete pointer) {
  Concrete byte = memory_load(scope->now, pointer, type_byte(), NULL);
  return concrete_integer(byte.kind != CONCRETE_INTEGER || byte.number <= 1);
}

static Concrete evaluate_rule(const Scope *scope, const Expr *expr) {
  Concrete value = evaluate(scope, expr->operands[0]);
  if (expr->kind == EXPR_CONFINED) {
    scope->machine->confinement = ARRAYS_NONE;
    return concrete_integer(!concrete_is(value, false) ||
                            !concrete_is(evaluate(scope, expr->operands[0]), true));
  }
  if (value.kind != CONCRETE_POINTER)
    return concrete_doubt(value, value);
  const Object *object = value.object;
  const Type *access = expr->operands[0]->type->element;
  switch (expr->kind) {
  case EXPR_HAS_DIED: return concrete_integer(object->died > 0 && object->died <= scope->now->time);
  case EXPR_ALIGNMENT: return concrete_integer(object_alignment(object));
  case EXPR_IS_BOOL: return is_bool(scope, value);
  default:
    return concrete_integer(fits_type(access, value) &&
                            (!expr->is_typed || suits_stores(access, value)));
  }
}

Concrete evaluate_object_rule(const Scope *scope, const Expr *expr) {
  Machine *machine = scope->machine;
  Confinement outer = machine->confinement;
  bool was_fixed = machine->is_confinement_fixed;
  machine->confinement = ARRAYS_ALL;
  machine->is_confinement_fixed = true;
  Concrete answer = evaluate_rule(scope, expr);
  machine->confinement = outer;
  machine->is_confinement_fixed = was_fixed;
  return answer;
}
