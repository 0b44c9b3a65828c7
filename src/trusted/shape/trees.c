// What trees point to, and taking one object out of them.
#include "shape/heap.h"

static uint64_t target_bit(Cell cell) {
  if (cell.kind == CELL_UP)
    return label_bit((unsigned)cell.target);
  return cell.kind == CELL_NODE && cell.target < MOST_NODES ? (uint64_t)1 << cell.target : 0;
}

Targets targets_add(Targets a, Targets b) {
  return (Targets){a.may | b.may, a.must | b.must, a.twice | b.twice | (a.may & b.may)};
}

Targets object_targets(const Object *object, const Targets *trees) {
  Targets all = {0};
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++)
    all = targets_add(all, cell->kind == CELL_TREE
                               ? trees[cell->target]
                               : (Targets){target_bit(*cell), target_bit(*cell), 0});
  uint64_t free = object->label ? ~label_bit(object->label) : UINT64_MAX;
  return (Targets){all.may & free, all.must & free, all.twice & free};
}

// Trees are finite, so what they must point to is the greatest solution.
Targets *trees_targets(Analyser *analyser, const AbstractHeap *heap) {
  Targets *trees = g_new0(Targets, heap->tree_count + 1);
  for (unsigned i = 0; i < heap->tree_count; i++)
    trees[i].must = UINT64_MAX;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    analyser->fuel -= heap->rule_count / 16;
    for (unsigned i = heap->rule_count; i-- > 0;) {
      Targets *tree = &trees[heap->rules[i].tree];
      Targets rule = object_targets(heap->rules[i].object, trees);
      has_changed |=
          (rule.may & ~tree->may) || (tree->must & ~rule.must) || (rule.twice & ~tree->twice);
      *tree = (Targets){tree->may | rule.may, tree->must & rule.must, tree->twice | rule.twice};
    }
  }
  return trees;
}

typedef struct {
  Analyser *analyser;
  AbstractHeap *heap;
  Cell from, to;
  const Targets *trees;
  int32_t *copies; // of each tree, plus one
  GArray *rules;
} Redirection;

static int32_t redirect_tree(const Redirection *change, int32_t tree);

static Object *redirect_object(const Redirection *change, const Object *object) {
  Object *copy = object_copy(change->analyser, object);
  for (Cell *cell = copy->cells; cell < copy->cells + copy->count; cell++) {
    if (cell->kind == CELL_TREE) {
      cell->target = redirect_tree(change, cell->target);
    } else if (cell->kind == change->from.kind && cell->target == change->from.target) {
      cell->kind = change->to.kind;
      cell->target = change->to.target;
    }
  }
  return copy;
}

static int32_t redirect_tree(const Redirection *change, int32_t tree) {
  AbstractHeap *heap = change->heap;
  if (!(change->trees[tree].may & target_bit(change->from)))
    return tree;
  if (change->copies[tree])
    return change->copies[tree] - 1;
  int32_t copy = (int32_t)heap->tree_count++;
  change->copies[tree] = copy + 1;
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++) {
    if (rule->tree != tree)
      continue;
    bool is_shadowed = change->from.kind == CELL_UP && rule->object->label == change->from.target;
    Rule made = {copy, is_shadowed ? rule->object : redirect_object(change, rule->object)};
    g_array_append_val(change->rules, made);
  }
  return copy;
}

Object *trees_redirect(Analyser *analyser, AbstractHeap *heap, const Object *object, Cell from,
                       Cell to) {
  g_autofree Targets *trees = trees_targets(analyser, heap);
  g_autofree int32_t *copies = g_new0(int32_t, heap->tree_count + 1);
  g_autoptr(GArray) rules = heap_rules(heap);
  Object *copy =
      redirect_object(&(Redirection){analyser, heap, from, to, trees, copies, rules}, object);
  heap_set_rules(analyser, heap, rules);
  return copy;
}

static int find_back(const Object *object, int32_t tie) {
  for (unsigned i = 0; object && i < object->count; i++)
    if (object->cells[i].offset + 1 == tie && object->cells[i].kind == CELL_BACK)
      return (int)i;
  return -1;
}

bool heap_untie(Analyser *analyser, AbstractHeap *heap) {
  for (int32_t node = 0; node < (int32_t)heap->count; node++) {
    for (unsigned i = 0; heap->nodes[node] && i < heap->nodes[node]->count; i++) {
      Cell link = heap->nodes[node]->cells[i];
      if (link.kind != CELL_NODE || !link.tie)
        continue;
      int index = find_back(heap->nodes[link.target], link.tie);
      if (index < 0)
        return false;
      Cell back = heap->nodes[link.target]->cells[index];
      back.kind = CELL_NODE;
      back.target = node;
      link.tie = 0;
      heap_set_cell(analyser, heap, node, i, link);
      heap_set_cell(analyser, heap, link.target, (unsigned)index, back);
    }
  }
  return true;
}

// A node for one object of the rule.
static int32_t add_instance(Analyser *analyser, AbstractHeap *heap, const Object *rule) {
  Object *object = object_instance(analyser, rule);
  object->label = 0;
  int32_t node = heap_add_node(analyser, heap, object);
  if (rule->label)
    heap->nodes[node] =
        trees_redirect(analyser, heap, object, (Cell){.kind = CELL_UP, .target = rule->label},
                       (Cell){.kind = CELL_NODE, .target = node});
  return node;
}

static Cell leading_to(Cell link, int32_t node) {
  link.kind = CELL_NODE;
  link.target = node;
  return link;
}

static bool is_finite(const Object *object, const bool *trees) {
  for (unsigned i = 0; object && i < object->count; i++)
    if (object->cells[i].kind == CELL_TREE && !trees[object->cells[i].target])
      return false;
  return true;
}

// Drops the rules that make no finite tree. False if a node needs one.
static bool prune(Analyser *analyser, AbstractHeap *heap) {
  g_autofree bool *trees = g_new0(bool, heap->tree_count + 1);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++)
      if (!trees[rule->tree] && is_finite(rule->object, trees))
        has_grown = trees[rule->tree] = true;
  }
  g_autoptr(GArray) rules = g_array_new(false, false, sizeof(Rule));
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++)
    if (is_finite(rule->object, trees))
      g_array_append_val(rules, *rule);
  heap_set_rules(analyser, heap, rules);
  for (unsigned i = 0; i < heap->count; i++)
    if (!is_finite(heap->nodes[i], trees))
      return false;
  return true;
}

static bool holds_tie(const Object *object, int32_t node, int32_t tie) {
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++)
    if (cell->kind == CELL_NODE && cell->target == node && cell->tie == tie)
      return true;
  return false;
}

static bool leads_to_tree(const Object *object, unsigned index, int32_t tree) {
  return object->cells[index].kind == CELL_TREE && object->cells[index].target == tree;
}

static void add_if_possible(Analyser *analyser, AbstractHeap *heap, GPtrArray *heaps) {
  if (prune(analyser, heap) && heap_untie(analyser, heap))
    list_add(heaps, heap);
}

// The one object that holds the tie is made by `rule`. What leads to it is a node or in a tree.
static void take_holder(Analyser *analyser, const AbstractHeap *heap, const Rule *rule,
                        int32_t node, int32_t tie, GPtrArray *heaps) {
  AbstractHeap *taken = heap_copy(analyser, heap);
  int32_t holder = add_instance(analyser, taken, rule->object);
  g_autoptr(GArray) rules = g_array_new(false, false, sizeof(Rule));
  for (const Rule *old = taken->rules; old < taken->rules + taken->rule_count; old++)
    if (!holds_tie(old->object, node, tie))
      g_array_append_val(rules, *old);
  heap_set_rules(analyser, taken, rules);
  for (int32_t above = 0; above < (int32_t)taken->count; above++) {
    const Object *object = above == holder ? NULL : taken->nodes[above];
    for (unsigned i = 0; object && i < object->count; i++) {
      if (!leads_to_tree(object, i, rule->tree))
        continue;
      AbstractHeap *direct = heap_copy(analyser, taken);
      heap_set_cell(analyser, direct, above, i, leading_to(object->cells[i], holder));
      add_if_possible(analyser, direct, heaps);
    }
  }
  for (const Rule *old = taken->rules; old < taken->rules + taken->rule_count; old++) {
    for (unsigned i = 0; i < old->object->count; i++) {
      if (!leads_to_tree(old->object, i, rule->tree))
        continue;
      Object *parent = object_copy(analyser, old->object);
      parent->cells[i] = leading_to(parent->cells[i], holder);
      g_array_append_val(rules, ((Rule){old->tree, parent}));
    }
  }
  heap_set_rules(analyser, taken, rules);
  add_if_possible(analyser, taken, heaps);
}

void trees_mark(const AbstractHeap *heap, const Object *object, bool *is_used) {
  for (unsigned i = 0; object && i < object->count; i++) {
    int32_t tree = object->cells[i].target;
    if (object->cells[i].kind != CELL_TREE || is_used[tree])
      continue;
    is_used[tree] = true;
    for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++)
      if (rule->tree == tree)
        trees_mark(heap, rule->object, is_used);
  }
}

static void focus_back(Analyser *analyser, const AbstractHeap *heap, int32_t node, int32_t tie,
                       GPtrArray *heaps) {
  g_autofree Targets *trees = trees_targets(analyser, heap);
  g_autofree bool *is_used = g_new0(bool, heap->tree_count + 1);
  for (unsigned i = 0; i < heap->count; i++)
    trees_mark(heap, heap->nodes[i], is_used);
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++) {
    if (!is_used[rule->tree] || !holds_tie(rule->object, node, tie))
      continue;
    if (object_targets(rule->object, trees).may >> MOST_NODES)
      give_up(analyser, "a link back into the middle of a nested structure");
    else
      take_holder(analyser, heap, rule, node, tie, heaps);
  }
}

void heap_focus(Analyser *analyser, const AbstractHeap *heap, int32_t node, unsigned index,
                GPtrArray *heaps) {
  Cell link = heap->nodes[node]->cells[index];
  if (link.kind == CELL_BACK) {
    focus_back(analyser, heap, node, link.offset + 1, heaps);
    return;
  }
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++) {
    if (rule->tree != link.target)
      continue;
    AbstractHeap *opened = heap_copy(analyser, heap);
    int32_t first = add_instance(analyser, opened, rule->object);
    heap_set_cell(analyser, opened, node, index, leading_to(link, first));
    if (heap_untie(analyser, opened))
      list_add(heaps, opened);
  }
}
