// Finds where each jump goes. A jump is resolved in the innermost compound that holds both of its
// ends: forward, it becomes an arrival of a later item; backward, it repeats a run of items.
#include "front/c/read/node.h"

typedef struct {
  Arena *arena;
  GPtrArray *gotos, *dispatches;
  GHashTable *labels; // clang's statement to Node
} Jumps;

// From one item of a compound up to `last`.
typedef struct {
  unsigned last;
  GPtrArray *gotos;
} Run;

static void add_once(Arena *arena, GPtrArray **list, Node *node) {
  *list = *list ? *list : arena_list(arena);
  if (!g_ptr_array_find(*list, node, NULL))
    list_add(*list, node);
}

static void set_items(Arena *arena, Node *compound, const GPtrArray *items) {
  compound->children = arena_copy(arena, items->pdata, items->len * sizeof(Node *));
  compound->count = items->len;
  for (unsigned i = 0; i < items->len; i++) {
    compound->children[i]->parent = compound;
    compound->children[i]->index = i;
  }
}

static Node *add_dispatch(Jumps *jumps, Node *statement) {
  Node *body = statement->children[1];
  Node *dispatch = c_node_new(jumps->arena, NODE_DISPATCH, statement, NULL, 0);
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  list_add(items, dispatch);
  for (unsigned i = 0; i < body->count; i++)
    list_add(items, body->children[i]);
  set_items(jumps->arena, body, items);
  dispatch->targets = arena_list(jumps->arena);
  list_add(jumps->dispatches, dispatch);
  return dispatch;
}

static void collect(Jumps *jumps, Node *node, Node *dispatch) {
  if (node->kind == CXCursor_GotoStmt)
    list_add(jumps->gotos, node);
  else if (node->kind == CXCursor_LabelStmt)
    g_hash_table_insert(jumps->labels, cursor_key(node->cursor), node);
  else if (dispatch && (node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt))
    list_add(dispatch->targets, node);
  else if (node->kind == CXCursor_SwitchStmt)
    dispatch = add_dispatch(jumps, node);
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i])
      collect(jumps, node->children[i], dispatch);
}

static void number_depths(Node *node, unsigned depth) {
  node->depth = depth;
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i])
      number_depths(node->children[i], depth + 1);
}

// Moves both up until they are items of one compound.
static void meet(Node **from, Node **to) {
  while ((*from)->parent != (*to)->parent || (*to)->parent->kind != CXCursor_CompoundStmt) {
    Node **deeper = (*from)->depth > (*to)->depth ? from : to;
    *deeper = (*deeper)->parent;
  }
}

// Whether the goto goes from the first side of `statement`, a plain `if`, into its `else`.
static bool crosses_to_else(const Node *statement, Node *jump) {
  if (statement->kind != CXCursor_IfStmt || statement->count < 3)
    return false;
  bool is_annotated = statement->index > 0 &&
                      statement->parent->children[statement->index - 1]->kind == NODE_ANNOTATION;
  return !is_annotated && !statement->has_literal && !statement->children[2]->is_ghost &&
         node_item_holding(statement->children[1], jump) &&
         node_item_holding(statement->children[2], jump->target);
}

static bool needs_own_scope(const Node *compound) {
  bool needs = false;
  for (unsigned i = 0; i < compound->count; i++) {
    const Node *item = compound->children[i];
    needs |= item->kind == CXCursor_DeclStmt || item->kind == NODE_ANNOTATION || item->has_literal;
  }
  return needs;
}

// `if (c) A else B` becomes `if (c) { A; goto end; } B end:`, so that a jump from A into B goes
// forward and makes no loop.
static void move_else_out(Jumps *jumps, Node *statement) {
  Node *compound = statement->parent, *then = statement->children[1];
  Node *otherwise = statement->children[2], *end = NULL;
  statement->count = 2;
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  if (then->children[then->count - 1]->kind != CXCursor_GotoStmt) {
    Node *skip = c_node_new(jumps->arena, CXCursor_GotoStmt, then, NULL, 0);
    skip->target = end = c_node_new(jumps->arena, CXCursor_CompoundStmt, otherwise, NULL, 0);
    list_add(jumps->gotos, skip);
    for (unsigned i = 0; i < then->count; i++)
      list_add(items, then->children[i]);
    list_add(items, skip);
    set_items(jumps->arena, then, items);
    g_ptr_array_set_size(items, 0);
  }
  for (unsigned i = 0; i <= statement->index; i++)
    list_add(items, compound->children[i]);
  bool is_kept = needs_own_scope(otherwise);
  for (unsigned i = 0; i < (is_kept ? 1 : otherwise->count); i++)
    list_add(items, is_kept ? otherwise : otherwise->children[i]);
  if (end)
    list_add(items, end);
  for (unsigned i = statement->index + 1; i < compound->count; i++)
    list_add(items, compound->children[i]);
  set_items(jumps->arena, compound, items);
  number_depths(compound, compound->depth);
}

static void straighten(Jumps *jumps) {
  FOR_EACH(Node, jump, jumps->gotos) {
    Node *from = jump, *to = jump->target;
    meet(&from, &to);
    if (from == to && crosses_to_else(from, jump))
      move_else_out(jumps, from);
  }
}

// Appends items `first` to `last` to `items`, with each run among them wrapped in a loop.
static void wrap_runs(Arena *arena, Node *const *all, Run *runs, unsigned first, unsigned last,
                      GPtrArray *items) {
  for (unsigned i = first; i <= last; i++) {
    Run run = runs[i];
    if (!run.gotos) {
      list_add(items, all[i]);
      continue;
    }
    for (unsigned inner = i; inner <= run.last; inner++)
      run.last = MAX(run.last, runs[inner].last);
    runs[i].gotos = NULL;
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    wrap_runs(arena, all, runs, i, run.last, repeated);
    Node *body =
        c_node_new(arena, CXCursor_CompoundStmt, all[i], (Node **)repeated->pdata, repeated->len);
    Node *loop = c_node_new(arena, NODE_GOTO_LOOP, all[i], &body, 1);
    loop->is_ghost = true;
    FOR_EACH(Node, jump, run.gotos) {
      jump->repeats = loop;
      loop->is_ghost &= jump->is_ghost;
      if (jump->target != all[i])
        add_once(arena, &loop->targets, jump->target);
    }
    list_add(items, loop);
    i = run.last;
  }
}

static void make_loops(Jumps *jumps) {
  GHashTable *runs_of = arena_pointer_map(jumps->arena);
  GPtrArray *compounds = arena_list(jumps->arena);
  FOR_EACH(Node, jump, jumps->gotos) {
    Node *from = jump, *to = jump->target;
    meet(&from, &to);
    if (to->index > from->index)
      continue;
    Run *runs = g_hash_table_lookup(runs_of, to->parent);
    if (!runs) {
      runs = ARENA_ARRAY(jumps->arena, Run, to->parent->count);
      g_hash_table_insert(runs_of, to->parent, runs);
      list_add(compounds, to->parent);
    }
    runs[to->index].last = MAX(runs[to->index].last, from->index);
    add_once(jumps->arena, &runs[to->index].gotos, jump);
  }
  FOR_EACH(Node, compound, compounds) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    wrap_runs(jumps->arena, compound->children, g_hash_table_lookup(runs_of, compound), 0,
              compound->count - 1, items);
    set_items(jumps->arena, compound, items);
  }
}

// Returns the target to use: a jump to the head of a goto loop goes to the loop itself.
static Node *add_arrival(Jumps *jumps, Node *from, Node *target) {
  const Node *above = target->parent->parent;
  if (target->index == 0 && above && above->kind == NODE_GOTO_LOOP)
    target = target->parent->parent;
  Node *to = target;
  meet(&from, &to);
  add_once(jumps->arena, &to->arrivals, target);
  return target;
}

void node_resolve_jumps(Arena *arena, Node *body) {
  Jumps jumps = {arena, arena_list(arena), arena_list(arena), arena_pointer_map(arena)};
  collect(&jumps, body, NULL);
  number_depths(body, 0);
  FOR_EACH(Node, jump, jumps.gotos) {
    g_autoptr(GArray) parts = cursor_children(jump->cursor);
    Cursor label = cursor_referenced(g_array_index(parts, Cursor, 0));
    jump->target = g_hash_table_lookup(jumps.labels, cursor_key(label));
    g_assert(jump->target);
  }
  straighten(&jumps);
  make_loops(&jumps);
  number_depths(body, 0);
  FOR_EACH(Node, jump, jumps.gotos) {
    if (!jump->repeats)
      jump->target = add_arrival(&jumps, jump, jump->target);
  }
  FOR_EACH(Node, dispatch, jumps.dispatches) {
    FOR_EACH(Node, label, dispatch->targets)
      add_arrival(&jumps, dispatch, label);
  }
}
