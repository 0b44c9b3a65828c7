// What annotations and run-time checks ask about pointers.
#include "core/traits.h"
#include "run/machine.h"

enum { LARGEST_ELASTIC_BLOCK = 1 << 22 };

static Wide part_end(const Progression *part, const Type *pointee) {
  return progression_member(part, part->count - 1).number + pointee->size;
}

static void stretch(const Machine *machine, Object *object, Wide end) {
  const Supplier *supplier = machine->options.supplier;
  if (machine->is_in_precondition && supplier && supplier->is_elastic && object->is_received &&
      !object->variable && object != machine->absolute && end > object->size &&
      end <= LARGEST_ELASTIC_BLOCK)
    object->size = object->block->size = (uint64_t)end;
}

static bool is_valid(const Scope *scope, const Progression *part, const Type *pointee,
                     bool for_writing) {
  Object *object = part->first.object;
  Wide align = MAX(pointee->align, 1), end = part_end(part, pointee);
  stretch(scope->machine, object, end);
  return object_is_alive(object, scope->now->time) && !(for_writing && object->read_only) &&
         part->first.number >= 0 && end <= object->size && part->first.number % align == 0 &&
         (part->count == 1 || part->stride % align == 0) &&
         pointer_is_confined(scope->machine, part->first, end);
}

typedef struct {
  const Snapshot *at;
  Object *object;
  Concrete result;
} SetTest;

static bool test_cell(const InputCell *where, const Type *type, void *data) {
  SetTest *test = data;
  Concrete value =
      memory_load(test->at, concrete_pointer(test->object, where->offset), type, where->bit_field);
  if (!concrete_is_known(value) || !machine_spend(test->at->machine, 1))
    test->result = value.kind == CONCRETE_UNDEFINED ? concrete_integer(false) : concrete_unknown();
  return concrete_is(test->result, true);
}

static Concrete is_initialized(const Scope *scope, const Progression *part, const Type *pointee) {
  SetTest test = {scope->now, part->first.object, concrete_integer(true)};
  if (!is_valid(scope, part, pointee, false))
    return test.object->is_received ? concrete_unknown() : concrete_integer(false);
  if (test.object->is_received && !test.object->words)
    return test.result;
  for (Wide i = 0; i < part->count && concrete_is(test.result, true); i++)
    type_walk_cells(pointee, (int64_t)progression_member(part, i).number, test_cell, &test);
  return test.result;
}

static Concrete are_separated(Machine *machine, const Progression *a, const Type *a_type,
                              const Progression *b, const Type *b_type) {
  if (a->first.object != b->first.object || part_end(a, a_type) <= b->first.number ||
      part_end(b, b_type) <= a->first.number)
    return concrete_integer(true);
  if (b->count < a->count)
    return are_separated(machine, b, b_type, a, a_type);
  for (Wide i = 0; i < a->count; i++) {
    if (!machine_spend(machine, 1))
      return concrete_unknown();
    Wide start = progression_member(a, i).number;
    // The last member of `b` that starts before this one ends.
    Wide j = wide_floor_divide(start + a_type->size - 1 - b->first.number, b->stride);
    if (j >= 0 && progression_member(b, MIN(j, b->count - 1)).number + b_type->size > start)
      return concrete_integer(false);
  }
  return concrete_integer(true);
}

// A function of the run, or an input that stands for one outside it.
static bool object_is_code(const Object *object) {
  return object->function || (object->block && block_is_function(object->block));
}

static Concrete test_part(const Scope *scope, const Expr *expr, const Progression *part,
                          const Set *others) {
  const Type *pointee = expr_member_type(expr->operands[0])->element;
  switch (expr->kind) {
  case EXPR_VALID_FUNCTION:
    return concrete_integer(object_is_code(part->first.object) && part->first.number == 0);
  case EXPR_INITIALIZED: return is_initialized(scope, part, pointee);
  case EXPR_SEPARATED: {
    const Type *other = expr_member_type(expr->operands[1])->element;
    Concrete result = concrete_integer(true);
    for (size_t i = 0; i < others->count; i++)
      result = concrete_and(result,
                            are_separated(scope->machine, part, pointee, &others->parts[i], other));
    return result;
  }
  default: break;
  }
  bool is_write = expr->kind == EXPR_VALID, holds = is_valid(scope, part, pointee, is_write);
  // What a conversion makes is valid only in an object that is aligned for it.
  if (expr->operands[0]->kind == EXPR_CAST)
    holds &= pointee->align <= object_alignment(part->first.object);
  if (holds && expr->is_in_code)
    restrict_note_access(scope->machine, part->first, part_end(part, pointee), is_write);
  return concrete_integer(holds);
}

static Concrete test_one(const Scope *scope, ExprKind kind, Concrete pointer, Concrete other) {
  if (pointer.kind != CONCRETE_POINTER || other.kind != CONCRETE_POINTER)
    return concrete_doubt(pointer, other);
  Object *object = pointer.object;
  bool is_alive = object_is_alive(object, scope->now->time);
  switch (kind) {
  case EXPR_BASE_ADDRESS: return concrete_pointer(object, 0);
  case EXPR_OFFSET: return concrete_integer(pointer.number);
  case EXPR_BLOCK_LENGTH: return concrete_integer(object->size);
  case EXPR_FREEABLE:
    return concrete_integer(is_alive && object->is_allocated && pointer.number == 0);
  case EXPR_ALLOCABLE:
    return concrete_integer(!is_alive && (object != scope->machine->absolute || pointer.number));
  default: return concrete_integer(object == other.object);
  }
}

Concrete evaluate_pointer_test(const Scope *scope, const Expr *expr) {
  Concrete first = evaluate(scope, expr->operands[0]);
  Concrete second = expr->count > 1 ? evaluate(scope, expr->operands[1]) : first;
  if (expr_is(expr, TRAIT_BLOCK_QUERY))
    return test_one(scope, expr->kind, first, second);
  if (first.kind == CONCRETE_POINTER && expr->kind != EXPR_SEPARATED)
    return test_part(scope, expr, &(Progression){first, 1, 1}, NULL);
  const Set *pointers = set_of(scope->machine, first), *others = set_of(scope->machine, second);
  if (!pointers || !others)
    return concrete_doubt(first, second);
  Concrete result = concrete_integer(true);
  for (size_t i = 0; i < pointers->count && !concrete_is(result, false); i++)
    result = concrete_and(result, test_part(scope, expr, &pointers->parts[i], others));
  return result;
}
