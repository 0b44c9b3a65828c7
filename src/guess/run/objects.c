// C's rules on objects that only run-time checks ask about: their lives, alignments, types and
// inner arrays.
#include "analysis/accesses.h"
#include "analysis/leaves.h"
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
  if ((pointer->kind != EXPR_ADDRESS && pointer->kind != EXPR_CAST && !pointer->is_confining) ||
      machine->confinement == ARRAYS_NONE || machine->program->skips[CHECK_SUBOBJECT])
    return value;
  PointerDerivation derivation = pointer_derivation(pointer);
  if (derivation.array && derivation.array->kind == EXPR_SUBTRACT) {
    Concrete end = pointer->is_confining ? evaluate(scope, pointer->operands[0]) : value;
    if (pointer->is_confining && end.kind == CONCRETE_POINTER)
      value.array = array_number(machine, (ArrayBounds){value.number, end.number});
    return value;
  }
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
  if (variable)
    return MAX(variable->alignment, variable->type->align);
  return object->alignment ? object->alignment : ANY_ALIGNMENT;
}

typedef struct {
  const Expr *pointer, *unit;
} AlignmentTest;

static bool find_alignment_test(const Expr *expr, void *data) {
  AlignmentTest *test = data;
  const Expr *const *sides = expr->operands;
  if (expr->kind == EXPR_REMAINDER && sides[0]->kind == EXPR_OFFSET)
    *test = (AlignmentTest){sides[0]->operands[0], sides[1]};
  else if (expr->kind == EXPR_LESS_EQUAL && sides[1]->kind == EXPR_ALIGNMENT)
    *test = (AlignmentTest){sides[1]->operands[0], sides[0]};
  return !test->pointer;
}

bool may_be_aligned_by_hand(const Scope *scope, const Clause *check) {
  AlignmentTest test = {0};
  expr_walk(check->kind == GOAL_MEMORY ? check->predicate : NULL, find_alignment_test, &test);
  if (!test.pointer || test.unit->kind != EXPR_INTEGER)
    return false;
  Concrete pointer = evaluate(scope, test.pointer);
  return pointer.kind == CONCRETE_POINTER && pointer.object->is_exposed &&
         (pointer.object->address + (uint64_t)pointer.number) % mpz_get_ui(test.unit->integer) == 0;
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

// Whether `part` lies at `start` in `whole`, or the byte at `offset` lies where anything may.
static bool holds_record(const Type *whole, const Type *part, Wide start, Wide offset) {
  if (whole == part || type_is_open_union(whole) || type_is_storage(whole))
    return whole != part || start == 0;
  if (whole->kind == TYPE_ARRAY) {
    Wide inner = offset % MAX(whole->element->size, 1);
    return holds_record(whole->element, part, start - (offset - inner), inner);
  }
  FOR_EACH(const Field, field, whole->fields) {
    if (lies_in(offset - field->offset, field->type) &&
        holds_record(field->type, part, start - field->offset, offset - field->offset))
      return true;
  }
  return false;
}

// The outermost struct on the way to what is accessed, or an object, and where it starts.
typedef struct {
  const Type *type;
  Wide start;
  bool is_punned; // what is accessed lies in a union, so only that must suit
} Layout;

static bool layouts_agree(Layout access, Layout object, Wide at) {
  const Type *element = type_without_arrays(object.type);
  Wide offset = at - object.start, own = at - access.start;
  return !records_must_nest(access.type, element) || !lies_in(offset, object.type) ||
         holds_record(object.type, access.type, access.start - object.start, offset) ||
         holds_record(access.type, element, own - offset % MAX(element->size, 1), own);
}

static Layout layout_of(const Scope *scope, const Expr *place, Concrete pointer) {
  const Expr *outermost = place_outermost(place);
  Concrete start = outermost == place ? pointer : locate(scope, outermost);
  return (Layout){outermost->type, start.number, place_lies_in_union(place)};
}

static bool fits_type(const Type *access, Layout layout, Concrete pointer) {
  const Object *object = pointer.object;
  const Type *declared = object->variable ? object->variable->type : object->array;
  if (declared)
    return (layout.is_punned || suits_all(access, declared, pointer.number)) &&
           layouts_agree(layout, (Layout){.type = declared}, pointer.number);
  // Memory that the function receives has the type that it came with.
  const Type *type = object->is_received && object->block ? object->block->element : NULL;
  return !type || layout.is_punned || type_may_access(type, type_void()) ||
         suits_all(access, type, type_is_aggregate(type) ? pointer.number : 0);
}

void object_take_type(const Scope *scope, const Expr *place, Concrete pointer) {
  Machine *machine = scope->machine;
  Object *object = pointer.object;
  Layout layout = layout_of(scope, place, pointer);
  if (!type_binds_accesses(layout.type) ||
      (object->variable && !type_holds_storage(object->variable->type)))
    return;
  if (!object->stores)
    object->stores = arena_pointer_map(machine->arena);
  Layout *store = arena_copy(machine->arena, &layout, sizeof layout);
  const Field *bits = lvalue_bit_field(place);
  size_t first = (size_t)pointer.number + (bits ? bits->offset : 0);
  for (uint64_t i = 0; i < (bits ? bit_field_bytes(bits) : place->type->size); i++)
    g_hash_table_insert(object->stores, GSIZE_TO_POINTER(first + i), store);
}

static bool suits_stores(GHashTable *stores, const Type *access, Layout layout, Wide start) {
  if (access->kind == TYPE_ARRAY)
    return access->length <= 0 || type_is_storage(access) ||
           suits_stores(stores, access->element, layout, start);
  FOR_EACH(const Field, field, access->is_union ? NULL : access->fields) {
    if (!field->is_bit_field && !suits_stores(stores, field->type, layout, start + field->offset))
      return false;
  }
  layout.is_punned |= access->is_union;
  bool is_bound = (access->kind != TYPE_STRUCT || access->is_union) &&
                  (type_binds_accesses(access) || layout.type->kind == TYPE_STRUCT);
  for (Wide at = start; is_bound && at < start + access->size; at++) {
    const Layout *store = g_hash_table_lookup(stores, GSIZE_TO_POINTER((size_t)at));
    if (store && !((layout.is_punned || suits(access, store->type, at - store->start)) &&
                   layouts_agree(layout, *store, at)))
      return false;
  }
  return true;
}

static bool may_access(const Scope *scope, const Expr *rule, Concrete pointer) {
  const Expr *operand = rule->operands[0];
  const Type *access = operand->type->element;
  Layout layout = operand->kind == EXPR_ADDRESS ? layout_of(scope, operand->operands[0], pointer)
                                                : (Layout){access, .start = pointer.number};
  layout.is_punned &= rule->is_in_code; // a callee sees no union
  GHashTable *stores = rule->is_typed ? pointer.object->stores : NULL;
  return fits_type(access, layout, pointer) &&
         (!stores || suits_stores(stores, access, layout, pointer.number));
}

static bool holds_value(const Scope *scope, Concrete pointer, const Type *type) {
  Concrete value =
      memory_load(scope->now, pointer, type->kind == TYPE_POINTER ? type : type_byte(), NULL);
  if (value.kind == CONCRETE_POINTER)
    return value.number % type->element->align == 0 &&
           type->element->align <= object_alignment(value.object);
  return value.kind != CONCRETE_INTEGER || value.number <= 1;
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
  case EXPR_HOLDS_VALUE: return concrete_integer(holds_value(scope, value, access));
  // What only an optimiser does to characters is nothing that a run shows.
  default: return concrete_integer(expr->is_of_characters || may_access(scope, expr, value));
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
