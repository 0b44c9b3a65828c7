// Heaps with the same nodes share an entry, which has the rules of them all. A few variants of the
// data are kept apart; past that, bounds are widened to the constants of the program.
#include "shape/heap.h"

#include <stddef.h>
#include <string.h>

enum { JOINS_BEFORE_WIDENING = 2 };

// Objects of one shape, whose numbers may grow.
typedef struct {
  unsigned count, joins;
  Object **objects;
  // Of the nodes of a heap:
  GPtrArray *rules;     // Variant, of one object each
  GHashTable *by_shape; // a rule's tree and shape to a list of those
  int32_t tree;         // of a rule
  bool is_pending;
} Variant;

struct Table {
  Analyser *analyser;
  GHashTable *by_shape; // the shape of the nodes to a list of Variant
  GPtrArray *pending;   // Variant
  GPtrArray *entries;   // Variant: all
};

Table *table_new(Analyser *analyser) {
  Table table = {analyser, arena_pointer_map(analyser->arena), arena_list(analyser->arena),
                 arena_list(analyser->arena)};
  return arena_copy(analyser->arena, &table, sizeof table);
}

static GPtrArray *variants_of(Analyser *analyser, GHashTable *by_shape, int32_t tree,
                              const Object *const *objects, unsigned count) {
  g_autoptr(GByteArray) shape = g_byte_array_new();
  g_byte_array_append(shape, (const guint8 *)(int32_t[]){-2, tree}, 2 * sizeof(int32_t));
  for (unsigned i = 0; i < count; i++) {
    const Object *object = objects[i];
    uint64_t head[] = {(uintptr_t)object->variable, (uint64_t)object->size << 32 | object->count,
                       (uint64_t)object->mark << 9 | (uint64_t)object->label << 1 |
                           object->is_longer};
    g_byte_array_append(shape, (const guint8 *)head, sizeof head);
    for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++)
      g_byte_array_append(shape, (const guint8 *)cell, offsetof(Cell, symbol));
  }
  void *key = GUINT_TO_POINTER(analyser_number(analyser, shape->data, shape->len));
  if (!g_hash_table_contains(by_shape, key))
    g_hash_table_insert(by_shape, key, arena_list(analyser->arena));
  return g_hash_table_lookup(by_shape, key);
}

// How far its numbers would have to grow; 0 if they need not.
static unsigned distance(const Variant *variant, const Object *const *objects) {
  unsigned sum = 0;
  for (unsigned i = 0; i < variant->count; i++) {
    for (unsigned j = 0; j < objects[i]->count; j++) {
      const Cell *old = &variant->objects[i]->cells[j], *new = &objects[i]->cells[j];
      if (new->low < old->low || new->high > old->high)
        sum += old->low == old->high ? 3 : 1;
    }
  }
  return sum;
}

static Wide widened(const Analyser *analyser, Wide bound, Wide limit, int direction) {
  const GArray *thresholds = analyser->thresholds;
  for (unsigned i = 0; i < thresholds->len; i++) {
    Wide threshold;
    memcpy(&threshold, &g_array_index(thresholds, Wide, i), sizeof threshold);
    if ((threshold - bound) * direction >= 0 && (limit - threshold) * direction > 0)
      limit = threshold;
  }
  return (limit - bound) * direction >= 0 ? limit : bound;
}

static void join(Analyser *analyser, Variant *variant, const Object *const *objects) {
  bool widens = ++variant->joins > JOINS_BEFORE_WIDENING;
  for (unsigned i = 0; i < variant->count; i++) {
    for (unsigned j = 0; j < objects[i]->count; j++) {
      Cell *old = &variant->objects[i]->cells[j];
      const Cell *new = &objects[i]->cells[j];
      if (old->kind != CELL_NUMBER)
        continue;
      Cell all = number_of_type(analyser, analyser->types->pdata[old->type]);
      if (new->low < old->low)
        old->low = widens ? widened(analyser, new->low, all.low, -1) : new->low;
      if (new->high > old->high)
        old->high = widens ? widened(analyser, new->high, all.high, 1) : new->high;
    }
  }
}

// The variant that now stands for the objects too. Sets `has_grown` if none did.
static Variant *absorb(Analyser *analyser, GPtrArray *variants, const Object *const *objects,
                       unsigned count, bool *has_grown) {
  Variant *nearest = NULL;
  unsigned least = UINT_MAX;
  FOR_EACH(Variant, variant, variants) {
    unsigned far = distance(variant, objects);
    if (far < least) {
      least = far;
      nearest = variant;
    }
  }
  if (least == 0)
    return nearest;
  *has_grown = true;
  if (nearest && variants->len >= analyser->variants) {
    join(analyser, nearest, objects);
    return nearest;
  }
  Variant *variant = analyser_alloc(analyser, sizeof *variant);
  variant->count = count;
  variant->objects = analyser_alloc(analyser, (count + 1) * sizeof(Object *));
  for (unsigned i = 0; i < count; i++)
    variant->objects[i] = object_copy(analyser, objects[i]);
  list_add(variants, variant);
  return variant;
}

void table_add(Table *table, const AbstractHeap *summary) {
  Analyser *analyser = table->analyser;
  bool has_grown = false;
  Variant *entry =
      absorb(analyser, variants_of(analyser, table->by_shape, -1, summary->nodes, summary->count),
             summary->nodes, summary->count, &has_grown);
  if (!entry->rules) {
    list_add(table->entries, entry);
    entry->rules = arena_list(analyser->arena);
    entry->by_shape = arena_pointer_map(analyser->arena);
  }
  for (const Rule *rule = summary->rules; rule < summary->rules + summary->rule_count; rule++) {
    Variant *variant =
        absorb(analyser, variants_of(analyser, entry->by_shape, rule->tree, &rule->object, 1),
               &rule->object, 1, &has_grown);
    if (!variant->tree)
      list_add(entry->rules, variant);
    variant->tree = rule->tree;
  }
  if (has_grown && !entry->is_pending)
    list_add(table->pending, entry);
  entry->is_pending |= has_grown;
}

static int32_t local_tree(GHashTable *trees, int32_t tree) {
  if (!g_hash_table_contains(trees, GINT_TO_POINTER(tree)))
    g_hash_table_insert(trees, GINT_TO_POINTER(tree), GUINT_TO_POINTER(g_hash_table_size(trees)));
  return GPOINTER_TO_INT(g_hash_table_lookup(trees, GINT_TO_POINTER(tree)));
}

static const Object *with_local_trees(Object *object, GHashTable *trees) {
  for (Cell *cell = object->cells; cell < object->cells + object->count; cell++)
    if (cell->kind == CELL_TREE)
      cell->target = local_tree(trees, cell->target);
  return object;
}

static AbstractHeap *heap_of(Analyser *analyser, const Variant *entry) {
  g_autoptr(GHashTable) trees = g_hash_table_new(NULL, NULL);
  AbstractHeap *heap = heap_copy(
      analyser, &(AbstractHeap){.count = entry->count, .nodes = (const Object **)entry->objects});
  for (unsigned i = 0; i < heap->count; i++)
    heap->nodes[i] = with_local_trees(object_instance(analyser, heap->nodes[i]), trees);
  g_autoptr(GArray) rules = g_array_new(false, false, sizeof(Rule));
  FOR_EACH(const Variant, variant, entry->rules) {
    Rule rule = {.tree = local_tree(trees, variant->tree)};
    rule.object = with_local_trees(object_copy(analyser, variant->objects[0]), trees);
    g_array_append_val(rules, rule);
  }
  heap_set_rules(analyser, heap, rules);
  heap->tree_count = g_hash_table_size(trees);
  return heap;
}

GPtrArray *table_take(Table *table) {
  GPtrArray *heaps = g_ptr_array_new();
  FOR_EACH(Variant, entry, table->pending) {
    entry->is_pending = false;
    list_add(heaps, heap_of(table->analyser, entry));
  }
  g_ptr_array_set_size(table->pending, 0);
  return heaps;
}

void table_heaps(const Table *table, GPtrArray *heaps) {
  FOR_EACH(const Variant, entry, table->entries)
    list_add(heaps, heap_of(table->analyser, entry));
}
