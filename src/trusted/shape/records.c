// What a store to a member does besides: it spoils the padding around it, and ties the bytes to the
// struct that it names.
#include "core/derivation.h"
#include "shape/heap.h"

static void forget_bytes(Evaluation *evaluation, int32_t node, Wide start, Wide end) {
  const Object *object = evaluation->heap->nodes[node];
  start = MAX(start, 0);
  end = MIN(end, object->size);
  g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
  if (start < end)
    object_read(object, (int32_t)start, (int32_t)(end - start), 0, cells);
  for (unsigned i = 0; i < cells->len; i++) {
    Cell *cell = &g_array_index(cells, Cell, i);
    if (cell->kind > CELL_DANGLING)
      give_up(evaluation->analyser, "a pointer in padding");
    *cell = (Cell){cell->offset, cell->size, .kind = CELL_ANY};
  }
  if (cells->len > 0)
    evaluation->heap->nodes[node] =
        object_write(evaluation->analyser, object, (int32_t)start, (int32_t)(end - start),
                     (const Cell *)(void *)cells->data, cells->len);
}

static void forget_padding(Evaluation *evaluation, int32_t node, const Type *type, Wide start) {
  Wide end = start;
  FOR_EACH(const Field, field, type->is_union ? NULL : type->fields) {
    if (field->is_bit_field)
      continue;
    forget_bytes(evaluation, node, end, start + field->offset);
    forget_padding(evaluation, node, field->type, start + field->offset);
    bool is_flexible = field->type->kind == TYPE_ARRAY && field->type->length <= 0;
    end = start + (is_flexible ? type->size : field->offset + field->type->size);
  }
  if (type->fields && !type->is_union)
    forget_bytes(evaluation, node, end, start + type->size);
}

void records_forget_gaps(Evaluation *evaluation, const Expr *member) {
  for (; place_is_part(member); member = member->operands[0]) {
    const Type *whole = member->operands[0]->type;
    Cell place = member->kind == EXPR_FIELD ? shape_address(evaluation, member->operands[0])
                                            : (Cell){.kind = CELL_ANY};
    if (place.kind != CELL_NODE || evaluation->is_split)
      continue;
    if (whole->is_union)
      forget_bytes(evaluation, place.target, place.shift + (Wide)member->type->size,
                   place.shift + (Wide)whole->size);
    forget_padding(evaluation, place.target, whole, place.shift);
  }
}

void records_stamp(Evaluation *evaluation, const Expr *target, Cell place, GArray *cells) {
  const Expr *record = place_outermost(target);
  bool is_kept = evaluation->analyser->checks_types && record->type->kind == TYPE_STRUCT &&
                 place.kind == CELL_NODE && !evaluation->heap->nodes[place.target]->variable;
  Cell start = is_kept ? shape_address(evaluation, record) : place;
  for (unsigned i = 0; i < cells->len; i++) {
    Cell *cell = &g_array_index(cells, Cell, i);
    int32_t within = place.shift - start.shift + cell->offset;
    if (is_kept && (within < 0 || within > UINT16_MAX))
      give_up(evaluation->analyser, "a very large struct");
    cell->record = is_kept ? analyser_type(evaluation->analyser, record->type) : 0;
    cell->within = is_kept ? (uint16_t)within : 0;
  }
}

bool type_has_member_at(const Type *access, const Type *object, Wide offset) {
  if (offset == 0 &&
      (type_is_aggregate(access) ? access == object : member_may_access(access, object)))
    return true;
  if (offset < 0 || offset >= object->size)
    return false;
  if (object->kind == TYPE_ARRAY)
    return type_has_member_at(access, object->element, offset % MAX(object->element->size, 1));
  FOR_EACH(const Field, field, object->fields) {
    if (!field->is_bit_field && type_has_member_at(access, field->type, offset - field->offset))
      return true;
  }
  return false;
}

static bool nests(const Type *record, const Type *other, Wide distance) {
  return type_has_member_at(record, other, distance) ||
         type_has_member_at(other, record, -distance);
}

bool records_suit(Evaluation *evaluation, const Expr *pointer, bool is_read) {
  const Expr *record = pointer->kind == EXPR_ADDRESS ? place_outermost(pointer->operands[0]) : NULL;
  const Type *type = record ? record->type : pointer->type->element;
  if (!records_must_nest(type, type))
    return true;
  Cell place = shape_value(evaluation, pointer);
  Cell start = record ? shape_address(evaluation, record) : place;
  const Object *object = start.kind == CELL_NODE ? evaluation->heap->nodes[start.target] : NULL;
  if (!object || object->variable)
    return object && nests(type, object->variable->type, start.shift);
  for (unsigned i = 0; is_read && i < object->count; i++) {
    const Cell *cell = &object->cells[i];
    if (cell->record && cell->offset < place.shift + (Wide)pointer->type->element->size &&
        place.shift < cell->offset + cell->size &&
        !nests(type, evaluation->analyser->types->pdata[cell->record],
               start.shift - (cell->offset - cell->within)))
      return false;
  }
  return true;
}
