// The statements that hold no other, on one abstract heap.
#include "analysis/leaves.h"
#include "shape/runner.h"

enum { LARGEST_OBJECT = 1 << 28, MOST_CELLS = 256 };

// --- Variables and stores ---

int32_t heap_declare(Analyser *analyser, AbstractHeap *heap, const Variable *variable) {
  const Type *type = variable->type;
  if (type->size > LARGEST_OBJECT || (type->kind == TYPE_ARRAY && type->length < 0))
    give_up(analyser, "a very large object");
  int32_t size = (int32_t)MIN(type->size, LARGEST_OBJECT);
  return heap_add_node(analyser, heap,
                       object_copy(analyser, &(Object){.variable = variable, .size = size}));
}

// Ends its life. What it points to is first taken out of the trees.
static bool end_node(Evaluation *evaluation, int32_t node) {
  const Object *object = evaluation->heap->nodes[node];
  if (!shape_open(evaluation, (Cell){.kind = CELL_NODE, .target = node}, object->size))
    return false;
  progress_free(evaluation->analyser, evaluation->heap, object);
  bool is_plain = object->variable && !object->variable->in_memory;
  evaluation->heap->nodes[node] =
      is_plain ? NULL
               : object_copy(evaluation->analyser, &(Object){object->variable, object->size,
                                                             object->is_longer, .is_dead = true});
  return true;
}

static bool write_cells(Evaluation *evaluation, Cell place, Wide size, const GArray *cells) {
  Analyser *analyser = evaluation->analyser;
  const Object *object = shape_open(evaluation, place, size);
  if (object && object->count < MOST_CELLS)
    evaluation->heap->nodes[place.target] =
        object_write(analyser, object, place.shift, (int32_t)size,
                     (const Cell *)(void *)cells->data, cells->len);
  else if (!evaluation->is_split)
    give_up(analyser, "a write to an unknown place");
  return object != NULL;
}

bool global_is_followed(const Variable *global) {
  return global->read_only || !global->range.file || !global->range.file->is_library;
}

// With no `value`, the target gets any.
static bool assign(Evaluation *evaluation, const Expr *target, const Expr *value) {
  Analyser *analyser = evaluation->analyser;
  const Type *type = target->type;
  const Variable *variable = target->kind == EXPR_VARIABLE ? target->variable : NULL;
  g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
  if (value)
    shape_cells(evaluation, value, 0, cells);
  else
    g_array_append_val(cells, ((Cell){.kind = CELL_ANY, .size = (int32_t)type->size}));
  if (evaluation->is_split)
    return false;
  if (variable && variable->kind == VARIABLE_GLOBAL && !global_is_followed(variable) &&
      !type_holds_pointer(analyser->program, type))
    return true;
  if (!type_is_aggregate(type)) {
    Cell *cell = &g_array_index(cells, Cell, 0), all = number_of_type(analyser, type);
    // It fits: a check or an assumption has seen to that.
    if (cell->kind == CELL_NUMBER && all.kind == CELL_NUMBER && cell->low <= all.high &&
        all.low <= cell->high)
      *cell = (Cell){.kind = CELL_NUMBER,
                     .symbol = cell->symbol ? cell->symbol : all.symbol,
                     .low = MAX(cell->low, all.low),
                     .high = MIN(cell->high, all.high)};
    else if (type->kind != TYPE_POINTER)
      *cell = all;
    cell->size = (int32_t)type->size;
    cell->type = analyser_type(analyser, type);
  }
  if (variable && !variable->in_memory && heap_find_variable(evaluation->heap, variable) < 0 &&
      variable->kind != VARIABLE_GLOBAL)
    heap_declare(analyser, evaluation->heap, variable);
  Cell place = shape_address(evaluation, target);
  records_stamp(evaluation, target, place, cells);
  // Opening it may split the heap, which must come before any change.
  if (shape_open(evaluation, place, type->size))
    records_forget_gaps(evaluation, target);
  if (!write_cells(evaluation, place, type->size, cells))
    return false;
  if (variable && type->kind == TYPE_POINTER && g_array_index(cells, Cell, 0).kind == CELL_NODE)
    progress_visit(analyser, evaluation->heap, g_array_index(cells, Cell, 0).target);
  return true;
}

static bool assign_variable(Evaluation *evaluation, const Variable *variable, const Expr *value) {
  return assign(evaluation,
                &(Expr){.kind = EXPR_VARIABLE, .type = variable->type, .variable = variable},
                value);
}

static bool allocate(Evaluation *evaluation, const Stmt *stmt) {
  Analyser *analyser = evaluation->analyser;
  AbstractHeap *heap = evaluation->heap;
  Cell size = shape_value(evaluation, stmt->value);
  if (evaluation->is_split || !assign(evaluation, stmt->target, NULL))
    return false;
  if (size.kind != CELL_NUMBER || size.low < 0 || size.low > LARGEST_OBJECT || stmt->is_automatic)
    give_up(analyser, "an allocation of unknown size");
  if (stmt->arguments)
    give_up(analyser, "a block that some type is too aligned for");
  Object block = {.size = (int32_t)size.low,
                  .is_longer = size.high > size.low,
                  .mark = progress_mark_of_new(analyser)};
  int32_t node = heap_add_node(analyser, heap, object_copy(analyser, &block));
  int32_t target = heap_find_variable(heap, stmt->target->variable);
  if (analyser->fuel < 0 || target < 0)
    return false;
  Cell pointer = heap->nodes[target]->cells[0];
  pointer.kind = CELL_NODE;
  pointer.target = node;
  heap_set_cell(analyser, heap, target, 0, pointer);
  return true;
}

static bool release(Evaluation *evaluation, const Expr *value) {
  Cell pointer = shape_value(evaluation, value);
  const Object *object = pointer.kind == CELL_NODE ? evaluation->heap->nodes[pointer.target] : NULL;
  if (object && !object->is_dead && !object->variable)
    return end_node(evaluation, pointer.target);
  if (pointer.kind != CELL_NULL && !evaluation->is_split)
    give_up(evaluation->analyser, "a free of an unknown block");
  return true;
}

static bool move_bytes(Evaluation *evaluation, const Stmt *stmt) {
  Cell to = shape_value(evaluation, stmt->arguments->pdata[0]);
  Cell from = shape_value(evaluation, stmt->arguments->pdata[1]);
  Cell size = shape_value(evaluation, stmt->arguments->pdata[2]);
  g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
  const Object *source = stmt->kind == STMT_COPY ? shape_open(evaluation, from, size.low) : NULL;
  if (evaluation->is_split)
    return false;
  if (size.kind != CELL_NUMBER || size.low != size.high || (stmt->kind == STMT_COPY && !source))
    give_up(evaluation->analyser, "a copy of unknown bytes");
  bool is_zero = from.kind == CELL_NUMBER && from.low == 0 && from.high == 0;
  if (source)
    object_read(source, from.shift, (int32_t)size.low, 0, cells);
  else
    g_array_append_val(cells,
                       ((Cell){.size = (int32_t)size.low, .kind = is_zero ? CELL_ZERO : CELL_ANY}));
  return size.high == 0 || write_cells(evaluation, to, size.low, cells);
}

// --- Steps ---

bool step_test(Evaluation *evaluation, const void *test) {
  return shape_test(evaluation, test);
}

bool step_end(Evaluation *evaluation, const void *variable) {
  int32_t node = heap_find_variable(evaluation->heap, variable);
  return node < 0 || end_node(evaluation, node);
}

bool step_unset(Evaluation *evaluation, const void *variable) {
  int32_t node = heap_find_variable(evaluation->heap, variable);
  g_autoptr(GArray) none = g_array_new(false, false, sizeof(Cell));
  return node < 0 || write_cells(evaluation, (Cell){.kind = CELL_NODE, .target = node},
                                 evaluation->heap->nodes[node]->size, none);
}

bool step_bind(Evaluation *evaluation, const void *what) {
  const Binding *binding = what;
  if (heap_find_variable(evaluation->heap, binding->variable) < 0)
    heap_declare(evaluation->analyser, evaluation->heap, binding->variable);
  return assign_variable(evaluation, binding->variable, binding->value);
}

// A result that was never set leaves the target unset.
bool step_take_result(Evaluation *evaluation, const void *what) {
  const Binding *binding = what;
  return heap_find_variable(evaluation->heap, binding->value->variable) < 0
             ? step_unset(evaluation, binding->variable)
             : assign_variable(evaluation, binding->variable, binding->value);
}

bool step_plain(Evaluation *evaluation, const void *what) {
  const Stmt *stmt = what;
  switch (stmt->kind) {
  case STMT_ASSIGN: return assign(evaluation, stmt->target, stmt->value);
  case STMT_CALL:
  case STMT_INPUT: return !stmt->target || assign(evaluation, stmt->target, NULL);
  case STMT_UNSET: return step_unset(evaluation, stmt->target->variable);
  case STMT_ASSUME: return shape_test(evaluation, stmt->value);
  case STMT_ALLOCATE: return allocate(evaluation, stmt);
  case STMT_FREE: return release(evaluation, stmt->value);
  case STMT_COPY:
  case STMT_FILL: return move_bytes(evaluation, stmt);
  case STMT_MARK: return true;
  case STMT_EXIT: return false;
  default: give_up(evaluation->analyser, "a statement contract"); return false;
  }
}
