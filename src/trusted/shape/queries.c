// What checks and annotations ask about memory.
#include "core/derivation.h"
#include "core/traits.h"
#include "shape/heap.h"

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_EITHER } Answer;

// The bytes that a pointer, or a range of them, covers at most.
typedef struct {
  Cell pointer;
  const Object *object; // NULL unless it points to a node
  Wide start, end;
  const Type *type;
  bool is_range;
} Extent;

static Extent extent_of(Evaluation *evaluation, const Expr *pointers) {
  Extent extent = {.type = expr_member_type(pointers)->element};
  Cell first = number_exactly(0), last = first;
  const Expr *range = pointers->kind == EXPR_ADD ? pointers->operands[1] : NULL;
  if (range && range->kind == EXPR_RANGE && range->operands[0] && range->operands[1]) {
    first = shape_value(evaluation, range->operands[0]);
    last = shape_value(evaluation, range->operands[1]);
    pointers = pointers->operands[0];
    extent.is_range = true;
  }
  extent.pointer = shape_value(evaluation, pointers);
  if (first.kind != CELL_NUMBER || last.kind != CELL_NUMBER || extent.type->size > INT32_MAX)
    extent.pointer.kind = CELL_ANY;
  if (extent.pointer.kind == CELL_NODE) {
    extent.object = evaluation->heap->nodes[extent.pointer.target];
    extent.start = extent.pointer.shift + first.low * extent.type->size;
    extent.end = extent.pointer.shift + (last.high + 1) * extent.type->size;
  }
  return extent;
}

static Wide alignment_of(const Object *object) {
  const Variable *variable = object->variable;
  return variable ? MAX(variable->alignment % ANY_ALIGNMENT, variable->type->align) : ANY_ALIGNMENT;
}

static Answer is_valid(Extent extent, bool is_write) {
  const Object *object = extent.object;
  Wide align = MAX(extent.type->align, 1);
  if (object && !object->is_dead && extent.start >= 0 && extent.end <= object->size &&
      extent.start % align == 0 && align <= alignment_of(object) &&
      !(extent.type->kind == TYPE_ARRAY && extent.type->length < 0) &&
      !(is_write && object->variable && object->variable->read_only))
    return ANSWER_YES;
  bool is_void = (extent.pointer.kind == CELL_NULL && extent.pointer.shift == 0) ||
                 extent.pointer.kind == CELL_DANGLING || (object && object->is_dead);
  return is_void && !extent.is_range ? ANSWER_NO : ANSWER_EITHER;
}

static bool overlaps(const Cell *cell, Extent extent) {
  return cell->offset < extent.end && extent.start < cell->offset + cell->size;
}

static Answer is_set(Extent extent) {
  Wide covered = 0;
  for (unsigned i = 0; extent.object && i < extent.object->count; i++) {
    const Cell *cell = &extent.object->cells[i];
    if (overlaps(cell, extent))
      covered += MIN(cell->offset + cell->size, extent.end) - MAX(cell->offset, extent.start);
  }
  return extent.object && covered == extent.end - extent.start ? ANSWER_YES : ANSWER_EITHER;
}

// Allocated memory is read with the type of the last store.
static Answer fits_type(const Analyser *analyser, Extent extent, bool is_read) {
  const Object *object = extent.object;
  if (!object)
    return ANSWER_EITHER;
  if (object->variable)
    return type_has_member_at(extent.type, object->variable->type, extent.start) ? ANSWER_YES
                                                                                 : ANSWER_EITHER;
  for (unsigned i = 0; is_read && !type_is_aggregate(extent.type) && i < object->count; i++) {
    const Cell *cell = &object->cells[i];
    const Type *stored = analyser->types->pdata[cell->type];
    if (overlaps(cell, extent) && stored->kind != TYPE_VOID &&
        !member_may_access(extent.type, stored))
      return ANSWER_EITHER;
  }
  return ANSWER_YES;
}

static bool is_value_of(const AbstractHeap *heap, const Cell *cell, const Type *type) {
  if (type->kind != TYPE_POINTER)
    return type->size == 1 && cell->kind == CELL_NUMBER && cell->low >= 0 && cell->high <= 1;
  Wide align = MAX(type->element->align, 1);
  return cell->kind >= CELL_NULL && cell->kind != CELL_DANGLING && cell->shift % align == 0 &&
         (cell->kind != CELL_NODE || align <= alignment_of(heap->nodes[cell->target]));
}

static Answer holds_value(const AbstractHeap *heap, Extent extent) {
  for (unsigned i = 0; extent.object && i < extent.object->count; i++) {
    const Cell *cell = &extent.object->cells[i];
    bool covers = cell->offset <= extent.start && extent.end <= cell->offset + cell->size;
    if (covers && (cell->kind == CELL_ZERO || (cell->size == extent.end - extent.start &&
                                               is_value_of(heap, cell, extent.type))))
      return ANSWER_YES;
  }
  return ANSWER_EITHER;
}

static Answer has_died(Extent extent) {
  if (extent.object)
    return extent.object->is_dead ? ANSWER_YES : ANSWER_NO;
  return extent.pointer.kind == CELL_NULL ? ANSWER_NO : ANSWER_EITHER;
}

static Answer are_apart(Evaluation *evaluation, const Expr *expr, Extent a) {
  Extent b = extent_of(evaluation, expr->operands[1]);
  if (!a.object || !b.object)
    return ANSWER_EITHER;
  bool is_same = a.pointer.target == b.pointer.target;
  if (expr->kind == EXPR_SAME_BLOCK)
    return is_same ? ANSWER_YES : ANSWER_NO;
  return !is_same || a.end <= b.start || b.end <= a.start ? ANSWER_YES : ANSWER_EITHER;
}

static Answer is_lvalue_set(Evaluation *evaluation, const Expr *lvalue) {
  Cell place = shape_address(evaluation, lvalue);
  const Object *object = place.kind == CELL_NODE ? evaluation->heap->nodes[place.target] : NULL;
  return is_set((Extent){
      .object = object, .start = place.shift, .end = place.shift + (Wide)lvalue->type->size});
}

static Answer answer(Evaluation *evaluation, const Expr *expr) {
  if (expr->kind == EXPR_IS_SET)
    return is_lvalue_set(evaluation, expr->operands[0]);
  const Expr *asked = expr->kind == EXPR_CONFINED ? expr->operands[0] : expr;
  bool is_validity = asked->kind == EXPR_VALID || asked->kind == EXPR_VALID_READ;
  if ((asked != expr && !is_validity) ||
      !expr_is(asked, TRAIT_POINTERS_TEST | TRAIT_BLOCK_QUERY | TRAIT_OBJECT_RULE) ||
      expr_member_type(asked->operands[0])->kind != TYPE_POINTER)
    return ANSWER_EITHER;
  Extent extent = extent_of(evaluation, asked->operands[0]);
  const Object *object = extent.object;
  if (is_validity && !expr->is_in_code && extent.pointer.is_from_array)
    return ANSWER_EITHER;
  bool is_read = expr->is_typed || expr->is_of_characters;
  switch (expr->kind) {
  case EXPR_VALID:
  case EXPR_VALID_READ: return is_valid(extent, expr->kind == EXPR_VALID);
  case EXPR_CONFINED: return extent.pointer.kind > CELL_NUMBER ? ANSWER_YES : ANSWER_EITHER;
  case EXPR_INITIALIZED: return is_set(extent);
  case EXPR_FITS_TYPE:
    if (expr->is_of_characters && type_is_aggregate(extent.type))
      return ANSWER_EITHER;
    return !extent.is_range && records_suit(evaluation, expr->operands[0], is_read)
               ? fits_type(evaluation->analyser, extent, is_read)
               : ANSWER_EITHER;
  case EXPR_HOLDS_VALUE: return holds_value(evaluation->heap, extent);
  case EXPR_HAS_DIED: return has_died(extent);
  case EXPR_SEPARATED:
  case EXPR_SAME_BLOCK: return are_apart(evaluation, expr, extent);
  case EXPR_FREEABLE:
    if (object)
      return !object->is_dead && !object->variable && extent.start == 0 ? ANSWER_YES : ANSWER_NO;
    return extent.pointer.kind > CELL_NUMBER ? ANSWER_NO : ANSWER_EITHER;
  default: return ANSWER_EITHER;
  }
}

bool shape_ask(Evaluation *evaluation, const Expr *expr) {
  Answer known = answer(evaluation, expr);
  return known == ANSWER_EITHER ? shape_decide(evaluation, expr) : known == ANSWER_YES;
}

Cell shape_measure(Evaluation *evaluation, const Expr *expr) {
  Cell pointer = shape_value(evaluation, expr->operands[0]);
  const Object *object = pointer.kind == CELL_NODE ? evaluation->heap->nodes[pointer.target] : NULL;
  if (!object &&
      (pointer.kind != CELL_NULL || expr->kind == EXPR_BLOCK_LENGTH || pointer.shift < 0))
    return (Cell){.kind = CELL_ANY};
  switch (expr->kind) {
  case EXPR_BASE_ADDRESS: return (Cell){.kind = pointer.kind, .target = pointer.target};
  case EXPR_OFFSET: return number_exactly(pointer.shift);
  case EXPR_ALIGNMENT: return number_exactly(object ? alignment_of(object) : ANY_ALIGNMENT);
  default:
    return (Cell){.kind = CELL_NUMBER,
                  .low = object->size,
                  .high = object->is_longer ? INT64_MAX : object->size};
  }
}
