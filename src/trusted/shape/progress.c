// Termination. While a loop is watched, each allocated object has a weight: 2 at first, 1 once a
// variable has been set to it, and 0 if the loop made it. Their sum is finite and never rises, so
// the loop ends if the sum falls once in every few turns.
#include "shape/runner.h"

enum { MOST_IDLE_TURNS = 1 };

// A node for this variable counts, by its size, the turns since the sum last fell.
static const Variable IDLE = {.name = "idle", .kind = VARIABLE_TEMPORARY};

static void set_idle_turns(Analyser *analyser, AbstractHeap *heap, int32_t turns) {
  int32_t node = heap_find_variable(heap, &IDLE);
  if (node >= 0)
    heap->nodes[node] = NULL;
  if (turns >= 0)
    heap_add_node(analyser, heap,
                  object_copy(analyser, &(Object){.variable = &IDLE, .size = turns}));
}

static const Object *unmarked(Analyser *analyser, const Object *object) {
  if (!object || object->mark == MARK_NONE)
    return object;
  Object *copy = object_copy(analyser, object);
  copy->mark = MARK_NONE;
  return copy;
}

void progress_forget(Analyser *analyser, AbstractHeap *heap) {
  set_idle_turns(analyser, heap, -1);
  for (unsigned i = 0; i < heap->count; i++)
    heap->nodes[i] = unmarked(analyser, heap->nodes[i]);
  g_autoptr(GArray) rules = heap_rules(heap);
  for (unsigned i = 0; i < rules->len; i++)
    g_array_index(rules, Rule, i).object = unmarked(analyser, heap->rules[i].object);
  heap_set_rules(analyser, heap, rules);
}

bool progress_begin_turn(Analyser *analyser, AbstractHeap *heap) {
  int32_t node = heap_find_variable(heap, &IDLE);
  int32_t turns = node < 0 ? 0 : heap->nodes[node]->size + 1;
  set_idle_turns(analyser, heap, MIN(turns, MOST_IDLE_TURNS));
  return turns <= MOST_IDLE_TURNS;
}

static bool is_allocated(const Object *object) {
  return object && !object->variable && !object->is_dead;
}

void progress_visit(Analyser *analyser, AbstractHeap *heap, int32_t node) {
  const Object *object = heap->nodes[node];
  if (!analyser->watched_depth || analyser->depth != analyser->watched_depth ||
      !is_allocated(object) || object->mark != MARK_NONE)
    return;
  Object *copy = object_copy(analyser, object);
  copy->mark = MARK_VISITED;
  heap->nodes[node] = copy;
  set_idle_turns(analyser, heap, -1);
}

void progress_free(Analyser *analyser, AbstractHeap *heap, const Object *object) {
  if (analyser->watched_depth && is_allocated(object) && object->mark != MARK_NEW)
    set_idle_turns(analyser, heap, -1);
}

Mark progress_mark_of_new(const Analyser *analyser) {
  return analyser->watched_depth && analyser->depth >= analyser->watched_depth ? MARK_NEW
                                                                               : MARK_NONE;
}
