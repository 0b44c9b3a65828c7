// Making a heap finite. Each step keeps all that the heap stands for; which nodes are folded, and
// which trees are merged, matters only to precision.
#include "shape/heap.h"

#include <string.h>

enum { MOST_SHARED = 8 }; // nodes that no variable points to
enum { NEAR_A_LIMIT = 100 };

static uint64_t node_bit(int32_t node) {
  return node < MOST_NODES ? (uint64_t)1 << node : 0;
}

// `change` returns whether it changed the cell.
typedef bool (*CellChange)(Cell *cell, const void *data);

static const Object *object_changed(Analyser *analyser, const Object *object, CellChange change,
                                    const void *data) {
  Object *copy = NULL;
  for (unsigned i = 0; object && i < object->count; i++) {
    Cell cell = object->cells[i];
    if (!change(&cell, data))
      continue;
    copy = copy ? copy : object_copy(analyser, object);
    copy->cells[i] = cell;
  }
  return copy ? copy : object;
}

static void change_cells(Analyser *analyser, AbstractHeap *heap, CellChange change,
                         const void *data) {
  for (unsigned i = 0; i < heap->count; i++)
    heap->nodes[i] = object_changed(analyser, heap->nodes[i], change, data);
  g_autoptr(GArray) rules = heap_rules(heap);
  for (unsigned i = 0; i < rules->len; i++)
    g_array_index(rules, Rule, i).object =
        object_changed(analyser, heap->rules[i].object, change, data);
  heap_set_rules(analyser, heap, rules);
}

// --- Garbage ---

static bool settle_cell(Cell *cell, const void *data) {
  const AbstractHeap *heap = data;
  const Object *target = cell->kind == CELL_NODE ? heap->nodes[cell->target] : NULL;
  if (target && target->is_dead) {
    *cell = (Cell){cell->offset,
                   cell->size,
                   cell->type,
                   .kind = CELL_DANGLING,
                   .record = cell->record,
                   .within = cell->within};
    return true;
  }
  Cell narrow = heap_narrow(heap, *cell);
  bool is_narrower = narrow.low != cell->low || narrow.high != cell->high;
  *cell = narrow;
  return is_narrower;
}

static uint64_t tied_targets(const Object *object) {
  uint64_t tied = 0;
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++)
    tied |= cell->kind == CELL_NODE && cell->tie ? node_bit(cell->target) : 0;
  return tied;
}

// The nodes that may point back into the trees of the object.
static uint64_t tied_below(const AbstractHeap *heap, const Object *object) {
  g_autofree bool *is_below = g_new0(bool, heap->tree_count + 1);
  trees_mark(heap, object, is_below);
  uint64_t tied = 0;
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++)
    tied |= is_below[rule->tree] ? tied_targets(rule->object) : 0;
  return tied;
}

// The nodes that variables may lead to or, with `is_sure`, that they must.
static uint64_t reached_nodes(Analyser *analyser, const AbstractHeap *heap, bool is_sure) {
  g_autofree Targets *trees = trees_targets(analyser, heap);
  uint64_t reached = 0;
  for (bool has_grown = true, goes_back = false; has_grown;) {
    uint64_t before = reached;
    for (int32_t i = 0; i < (int32_t)heap->count; i++) {
      const Object *node = heap->nodes[i];
      if (!node || node->is_dead ||
          !(node->variable || (reached & node_bit(i)) ||
            (goes_back && (tied_below(heap, node) & reached))))
        continue;
      Targets targets = object_targets(node, trees);
      reached |= node_bit(i) | (is_sure ? targets.must : targets.may);
    }
    has_grown = reached != before || (!goes_back && !is_sure);
    goes_back |= reached == before && !is_sure;
  }
  return reached;
}

static bool is_lost(const AbstractHeap *heap, int32_t node, uint64_t reached) {
  const Object *object = heap->nodes[node];
  return object && !object->variable && !object->is_dead && !(reached & node_bit(node));
}

bool heap_keeps_all(Analyser *analyser, const AbstractHeap *heap) {
  uint64_t reached = reached_nodes(analyser, heap, true);
  for (int32_t i = 0; i < (int32_t)heap->count; i++)
    if (is_lost(heap, i, reached))
      return false;
  return true;
}

static void collect_garbage(Analyser *analyser, AbstractHeap *heap) {
  change_cells(analyser, heap, settle_cell, heap);
  uint64_t reached = reached_nodes(analyser, heap, false);
  for (int32_t i = 0; i < (int32_t)heap->count; i++) {
    analyser->may_leak |= is_lost(heap, i, reached);
    if (is_lost(heap, i, reached) || (heap->nodes[i] && heap->nodes[i]->is_dead))
      heap->nodes[i] = NULL;
  }
}

// --- Folding ---

// Of two members that point at each other's objects, the one that was first seen to point from the
// older object is the link, and the other goes back.
static bool is_forward(Analyser *analyser, Cell link, Cell back) {
  int32_t one[] = {-1, link.type, link.offset - back.shift, back.type, back.offset - link.shift};
  int32_t other[] = {-1, one[3], one[4], one[1], one[2]};
  uint32_t first = analyser_number(analyser, one, sizeof one);
  return first < analyser_number(analyser, other, sizeof other);
}

static void tie_link(Analyser *analyser, AbstractHeap *heap, int32_t node, unsigned index) {
  Cell link = heap->nodes[node]->cells[index];
  const Object *target = heap->nodes[link.target];
  for (unsigned i = 0; i < target->count; i++) {
    Cell back = target->cells[i];
    if (back.kind != CELL_NODE || back.target != node || back.tie || back.type != link.type ||
        !is_forward(analyser, link, back))
      continue;
    link.tie = back.offset + 1;
    back.kind = CELL_BACK;
    back.target = 0;
    heap_set_cell(analyser, heap, node, index, link);
    heap_set_cell(analyser, heap, link.target, i, back);
    return;
  }
}

uint64_t heap_tie_links(Analyser *analyser, AbstractHeap *heap) {
  uint64_t named = 0;
  for (int32_t node = 0; node < (int32_t)heap->count; node++) {
    for (unsigned i = 0; heap->nodes[node] && i < heap->nodes[node]->count; i++) {
      const Variable *variable = heap->nodes[node]->variable;
      Cell link = heap->nodes[node]->cells[i];
      if (link.kind == CELL_NODE && link.target != node)
        tie_link(analyser, heap, node, i);
      // The head of a ring names no node, so that rings of all lengths look alike.
      if (link.kind == CELL_NODE && variable && !heap->nodes[node]->cells[i].tie)
        named |= node_bit(link.target);
    }
  }
  return named;
}

// The type of some pointer to the node that the object holds; 0 if there is none.
static uint16_t pointer_type(const Object *object, int32_t node) {
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++)
    if (cell->kind == CELL_NODE && cell->target == node)
      return cell->type;
  return 0;
}

// One that no object between the node and a pointer to it has; 0 if there is none. Pointers of one
// type get the same if they can, so that equal structures look alike.
static uint8_t free_label(Analyser *analyser, const AbstractHeap *heap, int32_t node,
                          const Targets *trees) {
  g_autofree bool *is_below = g_new0(bool, heap->tree_count + 1);
  trees_mark(heap, heap->nodes[node], is_below);
  uint64_t taken = 0;
  unsigned type = pointer_type(heap->nodes[node], node);
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++) {
    if (!is_below[rule->tree])
      continue;
    type = MAX(type, pointer_type(rule->object, node));
    if (rule->object->label && (object_targets(rule->object, trees).may & node_bit(node)))
      taken |= label_bit(rule->object->label);
  }
  unsigned first = 0;
  if (!g_ptr_array_find(analyser->labelled, GUINT_TO_POINTER(type + 1), &first)) {
    first = analyser->labelled->len;
    list_add(analyser->labelled, GUINT_TO_POINTER(type + 1));
  }
  for (unsigned i = 0; i < MOST_LABELS; i++) {
    uint8_t label = (uint8_t)((first + i) % MOST_LABELS + 1);
    if (!(taken & label_bit(label)))
      return label;
  }
  return 0;
}

static bool lead_to_tree(Cell *cell, const void *data) {
  const int32_t *node_and_tree = data;
  if (cell->kind != CELL_NODE || cell->target != node_and_tree[0])
    return false;
  cell->kind = CELL_TREE;
  cell->target = node_and_tree[1];
  return true;
}

// A node to which exactly one pointer leads from outside becomes a tree with one rule.
static bool fold_node(Analyser *analyser, AbstractHeap *heap, int32_t node, const Targets *trees) {
  Targets outside = {0};
  for (int32_t i = 0; i < (int32_t)heap->count; i++)
    if (i != node && heap->nodes[i])
      outside = targets_add(outside, object_targets(heap->nodes[i], trees));
  if (!(outside.must & ~outside.twice & node_bit(node)))
    return false;
  const Object *object = heap->nodes[node];
  if (object_targets(object, trees).may & node_bit(node)) {
    uint8_t label = free_label(analyser, heap, node, trees);
    if (!label)
      return false;
    Object *labelled =
        trees_redirect(analyser, heap, object, (Cell){.kind = CELL_NODE, .target = node},
                       (Cell){.kind = CELL_UP, .target = label});
    labelled->label = label;
    object = labelled;
  }
  int32_t tree = (int32_t)heap->tree_count++;
  g_autoptr(GArray) rules = heap_rules(heap);
  g_array_append_val(rules, ((Rule){tree, object}));
  heap_set_rules(analyser, heap, rules);
  heap->nodes[node] = NULL;
  change_cells(analyser, heap, lead_to_tree, (int32_t[]){node, tree});
  return true;
}

static void fold_nodes(Analyser *analyser, AbstractHeap *heap, uint64_t named) {
  for (bool has_folded = true; has_folded && analyser->fuel >= 0;) {
    has_folded = false;
    g_autofree Targets *trees = trees_targets(analyser, heap);
    for (int32_t i = (int32_t)heap->count; i-- > 0 && !has_folded;)
      has_folded = heap->nodes[i] && !heap->nodes[i]->variable && !(named & node_bit(i)) &&
                   fold_node(analyser, heap, i, trees);
  }
}

// --- Numbering ---

typedef struct {
  Analyser *analyser;
  const AbstractHeap *heap;
  const Targets *trees;
  int32_t *places; // the new number of each node, plus one
  GArray *order;   // int32_t: the old numbers
  GArray *rules;
  GArray *met; // int32_t, in pairs: an old tree and what it went into
} Numbering;

static void place_node(const Numbering *numbering, int32_t node) {
  if (!numbering->heap->nodes[node] || numbering->places[node])
    return;
  g_array_append_val(numbering->order, node);
  numbering->places[node] = (int32_t)numbering->order->len;
}

static void place_targets(const Numbering *numbering, const Object *object) {
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++) {
    uint64_t below = cell->kind == CELL_TREE ? numbering->trees[cell->target].may : 0;
    if (cell->kind == CELL_NODE)
      place_node(numbering, cell->target);
    for (int32_t i = 0; below && i < (int32_t)numbering->heap->count; i++)
      if (below & node_bit(i))
        place_node(numbering, i);
  }
}

static int compare_variables(const void *a, const void *b, void *data) {
  const Numbering *numbering = data;
  const Variable *x = numbering->heap->nodes[*(const int32_t *)a]->variable;
  const Variable *y = numbering->heap->nodes[*(const int32_t *)b]->variable;
  uint32_t first = analyser_number(numbering->analyser, (const void *)&x, sizeof(void *));
  uint32_t second = analyser_number(numbering->analyser, (const void *)&y, sizeof(void *));
  return first < second ? -1 : first > second;
}

// Plain variables come last, since nothing points to them.
static void place_nodes(Numbering *numbering) {
  const AbstractHeap *heap = numbering->heap;
  g_autoptr(GArray) variables = g_array_new(false, false, sizeof(int32_t));
  for (int32_t i = 0; i < (int32_t)heap->count; i++)
    if (heap->nodes[i] && heap->nodes[i]->variable)
      g_array_append_val(variables, i);
  g_array_sort_with_data(variables, compare_variables, numbering);
  for (unsigned i = 0; i < variables->len; i++) {
    int32_t node = g_array_index(variables, int32_t, i);
    if (heap->nodes[node]->variable->in_memory)
      place_node(numbering, node);
    place_targets(numbering, heap->nodes[node]);
  }
  for (unsigned i = 0; i < numbering->order->len; i++)
    place_targets(numbering, heap->nodes[g_array_index(numbering->order, int32_t, i)]);
  for (int32_t i = 0; i < (int32_t)heap->count; i++)
    if (heap->nodes[i] && !heap->nodes[i]->variable)
      place_node(numbering, i);
  for (unsigned i = 0; i < variables->len; i++)
    place_node(numbering, g_array_index(variables, int32_t, i));
}

static uint64_t renumbered_bits(const Numbering *numbering, uint64_t bits) {
  uint64_t result = bits >> MOST_NODES << MOST_NODES;
  for (int32_t i = 0; i < (int32_t)numbering->heap->count; i++)
    if ((bits & node_bit(i)) && numbering->places[i])
      result |= node_bit(numbering->places[i] - 1);
  return result;
}

// The object's data, as far as they are constants of the program.
static uint64_t data_mark(const Analyser *analyser, const Object *object) {
  uint64_t mark = 0;
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++)
    for (unsigned i = 0;
         cell->kind == CELL_NUMBER && cell->low == cell->high && i < analyser->thresholds->len; i++)
      if (memcmp(&g_array_index(analyser->thresholds, Wide, i), &cell->low, sizeof(Wide)) == 0)
        mark = mark * 1000003 + (uint64_t)cell->offset * 1009 + i + 1;
  return mark;
}

// Comparing two unknown numbers moves their bounds off the type's limits, a step in each turn.
static void round_to_limits(Analyser *analyser, Cell *number) {
  Cell all = number_of_type(analyser, analyser->types->pdata[number->type]);
  if (all.kind != CELL_NUMBER || all.high < INT32_MAX || analyser->follows_data)
    return;
  if (all.low < 0 && number->low < all.low + NEAR_A_LIMIT)
    number->low = MIN(number->low, all.low);
  if (number->high > all.high - NEAR_A_LIMIT)
    number->high = MAX(number->high, all.high);
}

static const Object *renumbered(const Numbering *numbering, const Object *object, uint64_t root);

// Trees are merged if they hang from the same cell of a node, by the same member, and point to the
// same nodes.
static int32_t merged_tree(const Numbering *numbering, const Object *holder, Cell link,
                           uint64_t root) {
  Analyser *analyser = numbering->analyser;
  Targets targets = numbering->trees[link.target];
  uint64_t key[] = {root,
                    (uint64_t)link.offset << 32 | link.type,
                    (uint64_t)link.tie << 32 | (uint32_t)link.shift,
                    renumbered_bits(numbering, targets.may),
                    renumbered_bits(numbering, targets.must & ~targets.twice),
                    analyser->follows_data ? data_mark(analyser, holder) : 0,
                    holder->mark};
  int32_t pair[] = {link.target, (int32_t)analyser_number(analyser, key, sizeof key)};
  for (unsigned i = 0; i < numbering->met->len; i += 2)
    if (memcmp(&g_array_index(numbering->met, int32_t, i), pair, sizeof pair) == 0)
      return pair[1];
  g_array_append_vals(numbering->met, pair, 2);
  const AbstractHeap *heap = numbering->heap;
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++) {
    if (rule->tree != link.target)
      continue;
    Rule made = {pair[1], renumbered(numbering, rule->object, root)};
    g_array_append_val(numbering->rules, made);
  }
  return pair[1];
}

// `root` names a node, or from there on also its cell.
static const Object *renumbered(const Numbering *numbering, const Object *object, uint64_t root) {
  Object *copy = object_copy(numbering->analyser, object);
  for (Cell *cell = copy->cells; cell < copy->cells + copy->count; cell++) {
    cell->symbol = 0;
    if (cell->kind == CELL_NUMBER)
      round_to_limits(numbering->analyser, cell);
    else if (cell->kind == CELL_NODE)
      cell->target = numbering->places[cell->target] - 1;
    else if (cell->kind == CELL_TREE)
      cell->target = merged_tree(numbering, object, *cell,
                                 root >> 32 ? root : root | (uint64_t)(cell->offset + 1) << 32);
  }
  return copy;
}

AbstractHeap *heap_summarise(Analyser *analyser, const AbstractHeap *heap) {
  AbstractHeap *folded = heap_copy(analyser, heap);
  collect_garbage(analyser, folded);
  uint64_t named = heap_tie_links(analyser, folded);
  fold_nodes(analyser, folded, named);
  if (analyser->fuel < 0 || !heap_untie(analyser, folded))
    return NULL;
  g_autofree Targets *trees = trees_targets(analyser, folded);
  g_autofree int32_t *places = g_new0(int32_t, folded->count + 1);
  g_autoptr(GArray) order = g_array_new(false, false, sizeof(int32_t));
  g_autoptr(GArray) met = g_array_new(false, false, sizeof(int32_t));
  g_autoptr(GArray) rules = g_array_new(false, false, sizeof(Rule));
  Numbering numbering = {analyser, folded, trees, places, order, rules, met};
  place_nodes(&numbering);
  unsigned shared = 0;
  for (unsigned i = 0; i < folded->count; i++)
    shared += folded->nodes[i] && !folded->nodes[i]->variable && !(named & node_bit((int32_t)i));
  if (shared > MOST_SHARED)
    give_up(analyser, "a structure with ever more shared objects");
  AbstractHeap *summary = heap_copy(analyser, folded);
  *summary = (AbstractHeap){.count = order->len, .nodes = summary->nodes};
  for (unsigned i = 0; i < order->len; i++)
    summary->nodes[i] = renumbered(&numbering, folded->nodes[g_array_index(order, int32_t, i)], i);
  heap_set_rules(analyser, summary, rules);
  return summary;
}
