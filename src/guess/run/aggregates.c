// Structs, arrays, maps and lists as values.
#include "run/machine.h"

#include <string.h>

Concrete aggregate_field(Machine *machine, Concrete whole, const Field *field) {
  if (whole.kind != CONCRETE_BYTES)
    return concrete_doubt(whole, whole);
  return field->is_bit_field
             ? bytes_decode(machine, whole.bytes, field->type, field)
             : bytes_decode(machine, whole.bytes + field->offset, field->type, NULL);
}

Concrete aggregate_element(Machine *machine, Concrete whole, const Type *type, Concrete index) {
  if (whole.kind == CONCRETE_MAP)
    return map_read(machine, whole, type, index);
  if (whole.kind != CONCRETE_BYTES || index.kind != CONCRETE_INTEGER)
    return concrete_doubt(whole, index);
  if (index.number < 0 || index.number >= whole.number / MAX(type->element->size, 1))
    return concrete_undefined(NULL);
  return bytes_decode(machine, whole.bytes + (size_t)index.number * type->element->size,
                      type->element, NULL);
}

// Maps with different bases may differ at an entry that nobody has looked at.
static Concrete maps_equal(Machine *machine, const Type *type, Concrete a, Concrete b) {
  Concrete result = concrete_integer(true);
  const MapEntry *sides[] = {a.map, b.map};
  for (unsigned i = 0; i < 2 && a.map != b.map; i++)
    for (; sides[i]->older && !concrete_is(result, false); sides[i] = sides[i]->older)
      result = concrete_and(result, concrete_equal(machine, type->element,
                                                   map_read(machine, a, type, sides[i]->key),
                                                   map_read(machine, b, type, sides[i]->key)));
  return sides[0]->base == sides[1]->base ? result : concrete_and(result, concrete_unknown());
}

Concrete aggregate_equal(Machine *machine, const Type *type, Concrete a, Concrete b) {
  Concrete result = concrete_integer(true);
  if (a.kind == CONCRETE_MAP)
    return maps_equal(machine, type, a, b);
  if (a.kind == CONCRETE_LIST) {
    const LogicFunction *constructor = a.list->constructor;
    if (a.list->count != b.list->count || constructor != b.list->constructor)
      return concrete_integer(false);
    if (constructor && !machine_spend(machine, 1))
      return concrete_unknown();
    for (size_t i = 0; i < a.list->count; i++) {
      const Variable *part = constructor ? constructor->parameters->pdata[i] : NULL;
      result = concrete_and(result, concrete_equal(machine, part ? part->type : type->element,
                                                   a.list->items[i], b.list->items[i]));
    }
  } else if (type->kind == TYPE_ARRAY) {
    if (a.number != b.number || a.number != type->size)
      return concrete_unknown();
    for (int64_t i = 0; i < type->length; i++) {
      Concrete index = concrete_integer(i);
      result = concrete_and(result, concrete_equal(machine, type->element,
                                                   aggregate_element(machine, a, type, index),
                                                   aggregate_element(machine, b, type, index)));
    }
  } else {
    FOR_EACH(const Field, field, type->fields) {
      if (field->name || !field->is_bit_field)
        result = concrete_and(result, concrete_equal(machine, field->type,
                                                     aggregate_field(machine, a, field),
                                                     aggregate_field(machine, b, field)));
    }
  }
  return result;
}

static bool put_member(Machine *machine, Byte *bytes, const Type *type, Wide position,
                       Concrete value) {
  if (!concrete_is_known(value) && value.kind != CONCRETE_UNDEFINED)
    return false;
  if (type->kind == TYPE_ARRAY) {
    if (position < 0 || position >= type->length || type->element->size == 0)
      return false;
    bytes_encode(machine, bytes + (size_t)position * type->element->size, type->element, NULL,
                 value);
    return true;
  }
  const Field *field = type_field(type, (unsigned)position);
  bytes_encode(machine, field->is_bit_field ? bytes : bytes + field->offset, field->type,
               field->is_bit_field ? field : NULL, value);
  return true;
}

static Concrete update(const Scope *scope, const Expr *expr) {
  Machine *machine = scope->machine;
  Concrete whole = evaluate(scope, expr->operands[0]);
  Concrete position = expr->kind == EXPR_WITH_FIELD ? concrete_integer(expr->field->index)
                                                    : evaluate(scope, expr->operands[1]);
  Concrete value = evaluate(scope, expr->operands[expr->count - 1]);
  if (whole.kind == CONCRETE_MAP && concrete_is_known(position) && concrete_is_known(value)) {
    whole.map =
        arena_copy(machine->arena, &(MapEntry){position, value, whole.map, NULL}, sizeof(MapEntry));
    return whole;
  }
  if (position.kind != CONCRETE_INTEGER || !type_is_aggregate(expr->type) ||
      expr->type->size == 0 || (whole.kind != CONCRETE_BYTES && whole.kind != CONCRETE_UNDEFINED))
    return concrete_unknown();
  Byte *bytes = bytes_zeroed(machine, expr->type);
  if (!bytes)
    return concrete_unknown();
  bytes_encode(machine, bytes, expr->type, NULL, whole);
  return put_member(machine, bytes, expr->type, position.number, value)
             ? bytes_decode(scope->machine, bytes, expr->type, NULL)
             : concrete_unknown();
}

Concrete evaluate_aggregate(const Scope *scope, const Expr *expr) {
  if (expr->kind != EXPR_AGGREGATE)
    return update(scope, expr);
  Byte *bytes = type_is_aggregate(expr->type) ? bytes_zeroed(scope->machine, expr->type) : NULL;
  for (unsigned i = 0; bytes && i < expr->count; i++)
    if (!put_member(scope->machine, bytes, expr->type, expr->positions[i],
                    evaluate(scope, expr->operands[i])))
      bytes = NULL;
  return bytes ? bytes_decode(scope->machine, bytes, expr->type, NULL) : concrete_unknown();
}

// `first` repeated `times` times, and then `second`.
static Concrete join(Machine *machine, Sequence first, Wide times, Sequence second) {
  times = first.count ? MAX(times, 0) : 0;
  if (!machine_spend(machine, times) || !machine_spend(machine, times * first.count + second.count))
    return concrete_unknown();
  Sequence *list = ARENA_NEW(machine->arena, Sequence);
  list->items = ARENA_ARRAY(machine->arena, Concrete, (size_t)times * first.count + second.count);
  for (Wide i = 0; i <= times; i++) {
    Sequence part = i < times ? first : second;
    for (size_t j = 0; j < part.count; j++)
      list->items[list->count++] = part.items[j];
  }
  return (Concrete){.kind = CONCRETE_LIST, .list = list};
}

Concrete evaluate_list(const Scope *scope, const Expr *expr) {
  Machine *machine = scope->machine;
  g_autofree Concrete *values = g_new0(Concrete, expr->count + 2);
  for (unsigned i = 0; i < expr->count; i++) {
    values[i] = evaluate(scope, expr->operands[i]);
    if (!concrete_is_known(values[i]) || values[i].kind == CONCRETE_BIG)
      return concrete_unknown();
  }
  const Sequence empty = {0};
  switch (expr->kind) {
  case EXPR_LIST: return join(machine, empty, 0, (Sequence){expr->count, .items = values});
  case EXPR_CONS: return join(machine, (Sequence){1, .items = values}, 1, *values[1].list);
  case EXPR_CONCAT: return join(machine, *values[0].list, 1, *values[1].list);
  case EXPR_REPEAT: return join(machine, *values[0].list, values[1].number, empty);
  case EXPR_LENGTH: return concrete_integer(values[0].list->count);
  default:
    if (values[1].number < 0 || values[1].number >= values[0].list->count)
      return concrete_undefined(NULL);
    return values[0].list->items[values[1].number];
  }
}

Concrete building_apply(Machine *machine, const LogicFunction *function, const Concrete *values) {
  Building building = function->building;
  if (building.role == BUILDING_CONSTRUCTOR) {
    size_t count = function->parameters->len;
    Sequence built = {count, ARENA_ARRAY(machine->arena, Concrete, count + 1), function};
    for (size_t i = 0; i < count; i++)
      if (!concrete_is_known(built.items[i] = values[i]))
        return concrete_unknown();
    return (Concrete){.kind = CONCRETE_LIST,
                      .list = arena_copy(machine->arena, &built, sizeof built)};
  }
  if (values[0].kind != CONCRETE_LIST || !values[0].list->constructor)
    return concrete_unknown();
  unsigned constructor = values[0].list->constructor->building.constructor;
  if (building.role == BUILDING_TAG)
    return concrete_integer(constructor);
  return constructor == building.constructor ? values[0].list->items[building.part]
                                             : concrete_unknown();
}
