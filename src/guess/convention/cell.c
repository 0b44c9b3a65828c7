// The cells of a usage are made as the walk comes to them.
#include "convention/follower.h"

enum { MOST_HOPS = 3 };

Cell *cell_object(const Cell *cell) {
  return cell->outer ? cell_object(cell->outer) : (Cell *)cell;
}

Cell *cell_parent(const Cell *cell) {
  return cell->outer ? cell->outer : cell->pointer;
}

const Cell *cell_root(const Cell *cell) {
  return cell_parent(cell) ? cell_root(cell_parent(cell)) : cell;
}

bool cell_is_single(const Cell *cell) {
  for (; cell; cell = cell_parent(cell))
    if (!cell->place || cell->is_walked)
      return false;
  return true;
}

bool cell_may_be_null(const Cell *object) {
  return object->is_null_tested || (object->is_null_tested_by_callee && !object->is_used_untested);
}

bool cell_lies_under(const Cell *cell, const Cell *ancestor) {
  for (cell = cell_parent(cell); cell; cell = cell_parent(cell))
    if (cell == ancestor)
      return true;
  return false;
}

Cell *cell_new(Follower *follower, Cell cell) {
  Usage *usage = follower->usage;
  if (usage->cells->len == MOST_CELLS)
    return usage->beyond;
  cell.number = usage->cells->len;
  cell.parts = arena_list(follower->arena);
  cell.kept_in = arena_list(follower->arena);
  Cell *made = arena_copy(follower->arena, &cell, sizeof cell);
  list_add(usage->cells, made);
  return made;
}

Cell *cell_of_variable(Follower *follower, const Variable *variable) {
  Cell *cell = g_hash_table_lookup(follower->usage->variables, variable);
  bool is_global = variable->kind == VARIABLE_GLOBAL;
  if (cell || (is_global ? variable->read_only : !variable->in_memory))
    return cell;
  bool is_own = is_global && variable->range.file && !variable->range.file->is_library;
  cell =
      cell_new(follower, (Cell){.type = variable->type,
                                .place = is_own ? expr_variable(follower->arena, variable) : NULL,
                                .is_input = is_own});
  g_hash_table_insert(follower->usage->variables, (void *)variable, cell);
  return cell;
}

// A list or a tree has no end that a contract could name.
static bool leads_too_far(const Cell *pointer) {
  const Type *pointee = pointer->type->element;
  unsigned hops = 0;
  for (const Cell *above = pointer; above; above = cell_parent(above)) {
    hops += above->pointer != NULL;
    if (above->pointer && pointee->kind == TYPE_STRUCT && above->type == pointee)
      return true;
  }
  return hops >= MOST_HOPS || !pointer->place;
}

Cell *cell_target(Follower *follower, Cell *pointer) {
  if (pointer->target)
    return pointer->target;
  if (pointer->type->kind != TYPE_POINTER || leads_too_far(pointer))
    return follower->usage->beyond;
  const Type *type = pointer->type->element;
  Cell *target = cell_new(
      follower, (Cell){.type = type,
                       .place = expr_unary(follower->arena, EXPR_DEREF, type, pointer->place),
                       .pointer = pointer,
                       .is_input = true});
  pointer->target = target == follower->usage->beyond ? NULL : target;
  return target;
}

Cell *cell_part(Follower *follower, Cell *cell, const Type *whole, const Field *field) {
  if (cell == follower->usage->beyond)
    return cell;
  FOR_EACH(Cell, part, cell->parts)
    if (part->field == field)
      return part;
  bool has_name = cell->place && field && type_equal(cell->type, whole) && !whole->is_union;
  Cell *part = cell_new(
      follower, (Cell){.type = field ? field->type : whole->element,
                       .place = has_name ? expr_field(follower->arena, cell->place, field) : NULL,
                       .outer = cell,
                       .field = field,
                       .is_input = cell->is_input});
  if (part != follower->usage->beyond)
    list_add(cell->parts, part);
  return part;
}

static bool is_kept_in_one_of(const Cell *cell, const Usage *other, Cells members) {
  FOR_EACH_CELL(member, other, members)
  if (member->field && g_ptr_array_find(cell->kept_in, member->field, NULL))
    return true;
  return false;
}

static void inherit(Usage *usage, Cell *object, const Usage *other, const Cell *used) {
  object->is_read |= used->is_read;
  object->is_written |= used->is_written;
  object->is_walked |= used->is_walked;
  object->is_scanned |= used->is_scanned;
  object->is_string |= used->is_string && !used->is_written;
  object->meets_zero |= used->meets_zero;
  object->is_stream |= used->is_stream;
  object->is_freed |= used->is_freed;
  Cells related = cells_or(used->offsets, cells_or(used->limits, used->guards));
  FOR_EACH(const Cell, cell, usage->cells) {
    if (type_is_integral(cell->type) && is_kept_in_one_of(cell, other, related))
      object->guards = cells_or(object->guards, cells_of(cell->number));
    FOR_EACH(const Cell, member, cell->pointer && cell != object ? other->cells : NULL)
      if (member->target && cells_have(used->ends, member->target->number) &&
          g_ptr_array_find(cell->kept_in, member->field, NULL))
        object->ends = cells_or(object->ends, cells_of(cell->number));
  }
}

void usage_inherit(Usage *usage, const GPtrArray *others) {
  FOR_EACH(Cell, object, usage->cells)
    FOR_EACH(const Usage, other, object->pointer && object->kept_in->len ? others : NULL)
      FOR_EACH(const Cell, member, other->cells)
        if (member->target && member->target != object && member->field &&
            member->field != object->pointer->field &&
            g_ptr_array_find(object->kept_in, member->field, NULL))
          inherit(usage, object, other, member->target);
}
