#include "shape/heap.h"

#include "core/derivation.h"

#include <string.h>

enum { BYTES_A_STEP = 256, MOST_BYTES = 300 << 20 };

void give_up(Analyser *analyser, const char *reason) {
  analyser->reason = analyser->reason ? analyser->reason : reason;
  analyser->fuel = -1;
}

void *analyser_alloc(Analyser *analyser, size_t size) {
  analyser->fuel -= 1 + (long)(size / BYTES_A_STEP);
  analyser->bytes += size;
  if (analyser->bytes > MOST_BYTES)
    give_up(analyser, "too many heaps");
  return arena_alloc(analyser->arena, size);
}

uint32_t analyser_number(Analyser *analyser, const void *bytes, size_t size) {
  g_autoptr(GBytes) key = g_bytes_new(bytes, size);
  uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(analyser->numbers, key));
  if (!number) {
    number = ++analyser->symbols;
    g_hash_table_insert(analyser->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
  }
  return number;
}

uint16_t analyser_type(Analyser *analyser, const Type *type) {
  for (unsigned i = 0; i < analyser->types->len; i++) {
    const Type *known = analyser->types->pdata[i];
    if (known == type || (type_equal(known, type) && member_may_access(known, type)))
      return (uint16_t)i;
  }
  if (analyser->types->len == UINT16_MAX)
    give_up(analyser, "too many types");
  list_add(analyser->types, type);
  return (uint16_t)(analyser->types->len - 1);
}

static Object *object_with(Analyser *analyser, const Object *object, const Cell *cells,
                           unsigned count) {
  Object *copy = analyser_alloc(analyser, sizeof *copy + count * sizeof(Cell));
  *copy = *object;
  copy->count = count;
  if (count > 0)
    memcpy(copy->cells, cells, count * sizeof(Cell));
  return copy;
}

Object *object_copy(Analyser *analyser, const Object *object) {
  return object_with(analyser, object, object->cells, object->count);
}

Object *object_instance(Analyser *analyser, const Object *object) {
  Object *copy = object_copy(analyser, object);
  for (Cell *cell = copy->cells; cell < copy->cells + copy->count; cell++)
    cell->symbol = cell->kind == CELL_NUMBER ? ++analyser->symbols : 0;
  return copy;
}

void object_read(const Object *object, int32_t offset, int32_t size, int32_t base, GArray *cells) {
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++) {
    int32_t start = MAX(cell->offset, offset), end = MIN(cell->offset + cell->size, offset + size);
    if (start >= end)
      continue;
    // A part of a value is some bytes, of the same type as far as the rules on aliasing go.
    Cell part = end - start == cell->size
                    ? *cell
                    : (Cell){.kind = MIN(cell->kind, CELL_ANY),
                             .type = cell->type,
                             .record = cell->record,
                             .within = (uint16_t)(cell->within +
                                                  (cell->record ? start - cell->offset : 0))};
    part.offset = start - offset + base;
    part.size = end - start;
    g_array_append_val(cells, part);
  }
}

const Object *object_write(Analyser *analyser, const Object *object, int32_t offset, int32_t size,
                           const Cell *cells, unsigned count) {
  g_autoptr(GArray) all = g_array_sized_new(false, false, sizeof(Cell), object->count + count + 1);
  object_read(object, 0, offset, 0, all);
  for (unsigned i = 0; i < count; i++) {
    Cell cell = cells[i];
    cell.offset += offset;
    if (cell.kind != CELL_UNSET)
      g_array_append_val(all, cell);
  }
  object_read(object, offset + size, object->size - offset - size, offset + size, all);
  return object_with(analyser, object, (const Cell *)(void *)all->data, all->len);
}

static const Object **nodes_with_room(Analyser *analyser, const AbstractHeap *heap) {
  const Object **nodes = analyser_alloc(analyser, (heap->count + 1) * sizeof *nodes);
  if (heap->count > 0)
    memcpy(nodes, heap->nodes, heap->count * sizeof *nodes);
  return nodes;
}

AbstractHeap *heap_copy(Analyser *analyser, const AbstractHeap *heap) {
  AbstractHeap *copy = analyser_alloc(analyser, sizeof *copy);
  *copy = *heap;
  copy->nodes = nodes_with_room(analyser, heap);
  return copy;
}

// Pointers lead only to the first MOST_NODES, so plain variables keep out of those places.
int32_t heap_add_node(Analyser *analyser, AbstractHeap *heap, const Object *object) {
  bool is_plain = object->variable && !object->variable->in_memory;
  for (unsigned i = 0; i < heap->count; i++) {
    const Object *old = heap->nodes[i];
    bool makes_way =
        !is_plain && old && heap->count >= MOST_NODES && old->variable && !old->variable->in_memory;
    if (old && !makes_way)
      continue;
    if (old)
      heap_add_node(analyser, heap, old);
    heap->nodes[i] = object;
    if (!is_plain && i >= MOST_NODES)
      give_up(analyser, "too many objects");
    return (int32_t)i;
  }
  if (!is_plain && heap->count >= MOST_NODES)
    give_up(analyser, "too many objects");
  heap->nodes = nodes_with_room(analyser, heap);
  heap->nodes[heap->count] = object;
  return (int32_t)heap->count++;
}

int32_t heap_find_variable(const AbstractHeap *heap, const Variable *variable) {
  for (unsigned i = 0; i < heap->count; i++)
    if (heap->nodes[i] && heap->nodes[i]->variable == variable && !heap->nodes[i]->is_dead)
      return (int32_t)i;
  return -1;
}

void heap_set_cell(Analyser *analyser, AbstractHeap *heap, int32_t node, unsigned index,
                   Cell cell) {
  Object *object = object_copy(analyser, heap->nodes[node]);
  object->cells[index] = cell;
  heap->nodes[node] = object;
}

GArray *heap_rules(const AbstractHeap *heap) {
  return g_array_append_vals(g_array_new(false, false, sizeof(Rule)), heap->rules,
                             heap->rule_count);
}

void heap_set_rules(Analyser *analyser, AbstractHeap *heap, const GArray *rules) {
  Rule *copy = analyser_alloc(analyser, (rules->len + 1) * sizeof(Rule));
  if (rules->len > 0)
    memcpy(copy, rules->data, rules->len * sizeof(Rule));
  heap->rules = copy;
  heap->rule_count = rules->len;
}

Cell heap_narrow(const AbstractHeap *heap, Cell number) {
  bool is_open = number.kind == CELL_NUMBER && number.symbol && number.low < number.high;
  for (const Fact *fact = is_open ? heap->facts : NULL; fact; fact = fact->next) {
    if (fact->symbol == number.symbol && fact->low <= number.high && number.low <= fact->high) {
      number.low = MAX(number.low, fact->low);
      number.high = MIN(number.high, fact->high);
    }
  }
  return number;
}
