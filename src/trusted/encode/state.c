// States, as persistent tries: a change copies one path, and a merge skips what two states share.
#include "encode/internal.h"

#include "core/streams.h"

enum { FAN_BITS = 3, FAN = 1 << FAN_BITS, MERGED_STORES = 24, TALL_ARRAY = 20 };

struct Slots {
  const void *children[FAN];
};

// A slot holds a Value, a Term for a block, a State, a Term for a heap, or an Origin.
typedef enum { SLOT_VALUE, SLOT_BLOCK, SLOT_LABEL, SLOT_HEAP, SLOT_EPOCH } SlotKind;

typedef struct {
  SlotKind kind;
  const void *key;
} SlotKey;

static const char epoch_key;

static unsigned branch(unsigned slot, unsigned level) {
  return (slot >> (FAN_BITS * level)) % FAN;
}

static const void *slot_get(const Encoder *encoder, const State *state, const void *key) {
  unsigned slot = GPOINTER_TO_UINT(g_hash_table_lookup(encoder->slot_numbers, key));
  if (slot == 0 || (slot - 1) >> (FAN_BITS * state->depth) != 0)
    return NULL;
  const void *node = state->slots;
  for (unsigned level = state->depth; node && level-- > 0;)
    node = ((const Slots *)node)->children[branch(slot - 1, level)];
  return node;
}

static State deepened(const Encoder *encoder, State state, unsigned depth) {
  for (; state.depth < depth; state.depth++) {
    Slots *root = ARENA_NEW(encoder->arena, Slots);
    root->children[0] = state.slots;
    state.slots = root;
  }
  return state;
}

static const void *node_with(Arena *arena, const Slots *node, unsigned depth, unsigned slot,
                             const void *content) {
  if (depth == 0)
    return content;
  Slots *copy = node ? arena_copy(arena, node, sizeof *node) : ARENA_NEW(arena, Slots);
  const void **child = &copy->children[branch(slot, depth - 1)];
  *child = node_with(arena, *child, depth - 1, slot, content);
  return copy;
}

static const State *slot_set(Encoder *encoder, const State *state, SlotKey key,
                             const void *content) {
  if (slot_get(encoder, state, key.key) == content)
    return state;
  unsigned slot = GPOINTER_TO_UINT(g_hash_table_lookup(encoder->slot_numbers, key.key));
  if (slot == 0) {
    list_add(encoder->slot_keys, arena_copy(encoder->arena, &key, sizeof key));
    slot = encoder->slot_keys->len;
    g_hash_table_insert(encoder->slot_numbers, (void *)key.key, GUINT_TO_POINTER(slot));
  }
  State next = *state;
  while ((slot - 1) >> (FAN_BITS * next.depth) != 0)
    next = deepened(encoder, next, next.depth + 1);
  next.slots = node_with(encoder->arena, next.slots, next.depth, slot - 1, content);
  return arena_copy(encoder->arena, &next, sizeof next);
}

// --- Origins ---

Origin *origin_new(Encoder *encoder, const char *name, bool is_quantified) {
  Origin *origin = ARENA_NEW(encoder->arena, Origin);
  *origin = (Origin){.name = name, .contents = arena_pointer_map(encoder->arena)};
  if (is_quantified) {
    origin->constants = arena_list(encoder->arena);
    origin->heaps = arena_list(encoder->arena);
    origin->guards = arena_list(encoder->arena);
  }
  return origin;
}

const State *state_of_origin(Encoder *encoder, Origin *origin) {
  return arena_copy(encoder->arena, &(State){origin, NULL, 1}, sizeof(State));
}

const State *state_entry(Encoder *encoder, bool has_initial_values) {
  if (has_initial_values && encoder->initial)
    return encoder->initial;
  Origin *origin = origin_new(encoder, "", false);
  origin->is_initial = has_initial_values;
  origin->is_entry = true;
  const State *state = state_of_origin(encoder, origin);
  if (has_initial_values)
    encoder->initial = state;
  return state;
}

static Term origin_heap(Encoder *encoder, Origin *origin, const Heap *heap) {
  Term array = g_hash_table_lookup(origin->contents, heap);
  if (array)
    return array;
  if (origin->constants) {
    array = heap_fresh(encoder, heap, 2, BOUNDS_NONE);
    list_add(origin->constants, array);
    list_add(origin->heaps, array);
    list_add(origin->guards, heap_constraint(encoder, heap, array));
  } else if (heap->holds_set_bits && (origin->is_scratch || encoder->received == RECEIVED_SET)) {
    array = term_constant_array(term_constant_array(truth(encoder, true)));
  } else if (origin->is_scratch && heap->cells) {
    Term zero = value_zero(encoder, heap->cells->leaf.type).parts[heap->part];
    array = term_constant_array(term_constant_array(zero));
  } else {
    array = heap_fresh(encoder, heap, 2, origin->is_entry ? BOUNDS_RECEIVED : BOUNDS_ANY);
  }
  g_hash_table_insert(origin->contents, (void *)heap, (void *)array);
  if (!origin->constants && !origin->is_scratch && !heap->holds_set_bits)
    add_base(encoder, heap, array, origin->is_initial);
  return array;
}

static Value origin_value(Encoder *encoder, const State *state, const Variable *variable) {
  Origin *origin = state->origin;
  Value *value = g_hash_table_lookup(origin->contents, variable);
  if (value)
    return *value;
  value = ARENA_NEW(encoder->arena, Value);
  bool is_global = variable->kind == VARIABLE_GLOBAL;
  if (is_global && variable->initializer && !variable->is_volatile &&
      (variable->read_only || origin->is_initial ||
       (origin->is_entry && variable_is_streams_mark(variable)))) {
    Limiting outer = encoder->limiting;
    encoder->limiting = LIMITS_ALL;
    *value = encode_in(encoder, scope_of(state), variable->initializer);
    encoder->limiting = outer;
    value->type = variable->type;
  } else if (origin->constants) {
    *value = value_fresh(encoder, variable->type, variable->name, BOUNDS_NONE);
    for (unsigned i = 0; i < value->count; i++)
      list_add(origin->constants, value->parts[i]);
    list_add(origin->guards, value_constraint(encoder, *value));
  } else {
    *value = value_fresh(encoder, variable->type, variable->name,
                         is_global && origin->is_entry ? BOUNDS_RECEIVED : BOUNDS_ANY);
  }
  // A local that is not alive has no one value to remember.
  if (is_global)
    g_hash_table_insert(origin->contents, (void *)variable, value);
  return *value;
}

// --- Contents ---

Term state_heap(Encoder *encoder, const State *state, const Heap *heap) {
  Term array = slot_get(encoder, state, heap);
  if (array)
    return array;
  bool is_late = heap->cells && heap->cells->is_late && !heap->holds_set_bits;
  Origin *epoch = is_late ? (Origin *)slot_get(encoder, state, &epoch_key) : NULL;
  return origin_heap(encoder, epoch ? epoch : state->origin, heap);
}

Term state_row(Encoder *encoder, const State *state, const Heap *heap, Term block) {
  Term constant = constant_row(encoder, heap, block);
  return constant ? constant : term_select(state_heap(encoder, state, heap), block);
}

const State *state_with_heap(Encoder *encoder, const State *state, const Heap *heap, Term array) {
  return slot_set(encoder, state, (SlotKey){SLOT_HEAP, heap}, array);
}

Term array_base(Term array) {
  while (array->kind == TERM_STORE)
    array = array->arguments[0];
  return array;
}

const State *state_with_row(Encoder *encoder, const State *state, const Heap *heap, Term block,
                            Term row) {
  Term array = state_heap(encoder, state, heap);
  if (term_select(array, block) == row)
    return state;
  return state_with_heap(encoder, state, heap, term_store(array_without(array, block), block, row));
}

const State *state_with_new_epoch(Encoder *encoder, const State *state) {
  return slot_set(encoder, state, (SlotKey){SLOT_EPOCH, &epoch_key},
                  origin_new(encoder, "", false));
}

const State *state_with_label(Encoder *encoder, const State *state, const Label *label,
                              const State *named) {
  return slot_set(encoder, state, (SlotKey){SLOT_LABEL, label}, named);
}

const State *state_label(Encoder *encoder, const State *state, const Label *label) {
  return slot_get(encoder, state, label);
}

const State *state_with_value(Encoder *encoder, const State *state, const Variable *plain,
                              Value value) {
  value.type = plain->type;
  return slot_set(encoder, state, (SlotKey){SLOT_VALUE, plain},
                  arena_copy(encoder->arena, &value, sizeof value));
}

Term state_local_block(Encoder *encoder, const State *state, const Variable *variable) {
  return slot_get(encoder, state, variable);
}

const State *state_with_local_block(Encoder *encoder, const State *state, const Variable *variable,
                                    Term block) {
  return slot_set(encoder, state, (SlotKey){SLOT_BLOCK, variable}, block);
}

bool state_holds(Encoder *encoder, const State *state, const Variable *variable) {
  return variable->kind == VARIABLE_GLOBAL || slot_get(encoder, state, variable);
}

const State *state_restore(Encoder *encoder, const State *state, const Variable *variable,
                           const State *source) {
  return slot_set(encoder, state,
                  (SlotKey){variable->in_memory ? SLOT_BLOCK : SLOT_VALUE, variable},
                  source ? slot_get(encoder, source, variable) : NULL);
}

Value state_variable(Encoder *encoder, const State *state, const Variable *variable) {
  if (variable->in_memory)
    return state_load(encoder, state, state_address(encoder, state, variable), variable->type);
  const Value *value = slot_get(encoder, state, variable);
  return value ? *value : origin_value(encoder, state, variable);
}

GPtrArray *state_variables(Encoder *encoder, const State *state) {
  GPtrArray *variables = arena_list(encoder->arena);
  FOR_EACH(const SlotKey, slot, encoder->slot_keys) {
    const Variable *variable = slot->key;
    if ((slot->kind == SLOT_VALUE || slot->kind == SLOT_BLOCK) &&
        variable->kind != VARIABLE_GLOBAL && slot_get(encoder, state, variable))
      list_add(variables, variable);
  }
  FOR_EACH(const Variable, global, encoder->program->globals) {
    if (!global->in_memory || g_hash_table_contains(encoder->static_blocks, global))
      list_add(variables, global);
  }
  return variables;
}

// --- Merging ---

typedef struct {
  Encoder *encoder;
  Term condition;
  const State *then, *otherwise;
  GPtrArray *differences; // if set, only the variables that differ are collected
  bool is_of_label;
} Merge;

static const State *merge_states(const Merge *merge);

// Of the stores above `base`. False if they are too many.
static bool add_stored_indexes(Term array, Term base, GPtrArray *indexes) {
  for (; array != base; array = array->arguments[0]) {
    if (!g_ptr_array_find(indexes, array->arguments[1], NULL))
      list_add(indexes, array->arguments[1]);
    if (indexes->len > MERGED_STORES)
      return false;
  }
  return true;
}

// The array that both come from by a few stores, or NULL.
static Term near_ancestor(Term a, Term b) {
  for (unsigned steps = 0; a != b; steps++) {
    Term *newer = a->id > b->id ? &a : &b;
    if (steps == MERGED_STORES || (*newer)->kind != TERM_STORE)
      return NULL;
    *newer = (*newer)->arguments[0];
  }
  return a;
}

static bool list_stores(Term a, Term b, Term base, GPtrArray *indexes) {
  g_ptr_array_set_size(indexes, 0);
  return add_stored_indexes(a, base, indexes) && add_stored_indexes(b, base, indexes);
}

static bool are_numerals(const GPtrArray *terms) {
  FOR_EACH(const struct TermNode, term, terms) {
    if (term->kind != TERM_INTEGER)
      return false;
  }
  return true;
}

// What the merge of two arrays can be stored into, at `indexes`. NULL if it is best left a choice.
static Term base_of_merge(Term then, Term otherwise, bool is_heap, GPtrArray *indexes) {
  Term base = array_base(then);
  if (base == array_base(otherwise) && list_stores(then, otherwise, base, indexes) &&
      (is_heap || are_numerals(indexes)))
    return base;
  // Reads soon get stuck in a long run of choices.
  base = array_height(then) >= TALL_ARRAY ? near_ancestor(then, otherwise) : NULL;
  return base && list_stores(then, otherwise, base, indexes) ? base : NULL;
}

// Keeps a heap a chain of stores, so that a block which neither side wrote still reads as it did.
static Term merge_arrays(Term condition, Term then, Term otherwise, bool is_heap) {
  if (then == otherwise)
    return then;
  g_autoptr(GPtrArray) indexes = g_ptr_array_new();
  Term merged =
      then->sort->kind == SORT_ARRAY ? base_of_merge(then, otherwise, is_heap, indexes) : NULL;
  if (!merged)
    return term_ite(condition, then, otherwise);
  for (unsigned i = indexes->len; i-- > 0;) {
    Term index = indexes->pdata[i];
    merged = term_store(
        merged, index,
        merge_arrays(condition, term_select(then, index), term_select(otherwise, index), false));
  }
  return merged;
}

static const void *merge_values(const Merge *merge, const Variable *variable, const void *then,
                                const void *otherwise) {
  if (variable->kind != VARIABLE_GLOBAL && (!then || !otherwise))
    return then ? then : otherwise;
  if (merge->differences) {
    list_add(merge->differences, variable);
    return then;
  }
  Encoder *encoder = merge->encoder;
  Value value =
      value_choose(encoder, merge->condition, state_variable(encoder, merge->then, variable),
                   state_variable(encoder, merge->otherwise, variable));
  return arena_copy(encoder->arena, &value, sizeof value);
}

// What a label names on a path that has not passed it: `passed`, with all contents forgotten.
static const State *unknown_like(Encoder *encoder, const State *passed) {
  const State *unknown = state_of_origin(encoder, origin_new(encoder, "", false));
  const State *like = state_with_new_epoch(encoder, passed);
  FOR_EACH(const Cells, cells, encoder->cells) {
    for (unsigned i = 0; i < cells->count; i++)
      like = state_with_heap(encoder, like, &cells->values[i],
                             state_heap(encoder, unknown, &cells->values[i]));
    like = state_with_heap(encoder, like, &cells->set,
                           heap_fresh(encoder, &cells->set, 2, BOUNDS_ANY));
  }
  like = state_with_heap(encoder, like, &encoder->kinds,
                         state_heap(encoder, unknown, &encoder->kinds));
  const GPtrArray *variables = state_variables(encoder, passed);
  FOR_EACH(const Variable, variable, variables)
    if (!variable->in_memory)
      like = state_with_value(encoder, like, variable, state_variable(encoder, unknown, variable));
  return like;
}

static const void *merge_slot(const Merge *merge, const SlotKey *slot, const void *then,
                              const void *otherwise) {
  Encoder *encoder = merge->encoder;
  if (slot->kind == SLOT_VALUE)
    return merge_values(merge, slot->key, then, otherwise);
  if (merge->differences)
    return then;
  if (slot->kind == SLOT_EPOCH)
    return origin_new(encoder, "", false);
  if (slot->kind == SLOT_HEAP)
    return merge_arrays(merge->condition, state_heap(encoder, merge->then, slot->key),
                        state_heap(encoder, merge->otherwise, slot->key), true);
  if (slot->kind == SLOT_BLOCK)
    return then && otherwise ? term_ite(merge->condition, then, otherwise)
           : then            ? then
                             : otherwise;
  // The labels of a named state are never read, nor is any but the user's outside its statement.
  const Label *label = slot->key;
  if (merge->is_of_label || ((!then || !otherwise) && !label->is_written))
    return NULL;
  then = then ? then : unknown_like(encoder, otherwise);
  otherwise = otherwise ? otherwise : unknown_like(encoder, then);
  return merge_states(&(Merge){encoder, merge->condition, then, otherwise, NULL, true});
}

static const void *merge_nodes(const Merge *merge, const Slots *then, const Slots *otherwise,
                               unsigned depth, unsigned prefix) {
  if (then == otherwise)
    return then;
  if (depth == 0)
    return merge_slot(merge, merge->encoder->slot_keys->pdata[prefix], then, otherwise);
  Slots *node = ARENA_NEW(merge->encoder->arena, Slots);
  for (unsigned i = 0; i < FAN; i++)
    node->children[i] =
        merge_nodes(merge, then ? then->children[i] : NULL,
                    otherwise ? otherwise->children[i] : NULL, depth - 1, prefix * FAN + i);
  return node;
}

static const State *merge_states(const Merge *merge) {
  unsigned depth = MAX(merge->then->depth, merge->otherwise->depth);
  State merged = deepened(merge->encoder, *merge->then, depth);
  merged.slots = merge_nodes(merge, merged.slots,
                             deepened(merge->encoder, *merge->otherwise, depth).slots, depth, 0);
  return arena_copy(merge->encoder->arena, &merged, sizeof merged);
}

const State *state_merge(Encoder *encoder, Term condition, const State *then,
                         const State *otherwise) {
  return then == otherwise
             ? then
             : merge_states(&(Merge){encoder, condition, then, otherwise, NULL, false});
}

GPtrArray *state_differences(Encoder *encoder, const State *a, const State *b) {
  Merge merge = {encoder, NULL, a, b, arena_list(encoder->arena), false};
  merge_states(&merge);
  return merge.differences;
}
