#include "explore/tree.h"

#include "base/json.h"
#include "driver/driver.h"
#include "explore/describe.h"
#include "run/interpreter.h"

static void list_in_preorder(TreeNode *node, GPtrArray *nodes) {
  node->id = nodes->len;
  list_add(nodes, node);
  for (unsigned i = 0; i < 2 && node->children[i]; i++)
    list_in_preorder(node->children[i], nodes);
}

GPtrArray *tree_grow(const Explorer *explorer) {
  Arena *arena = terms_arena(explorer->terms);
  GPtrArray *queue = arena_list(arena), *nodes = arena_list(arena);
  TreeNode *root = ARENA_NEW(arena, TreeNode);
  list_add(queue, root);
  unsigned leaves = 1;
  FOR_EACH(TreeNode, node, queue) {
    node->trail =
        trail_follow(explorer,
                     node->parent ? route_turn(arena, node->parent->trail->route, node->holds)
                                  : route_new(arena),
                     0);
    if (node->trail->end == END_UNSUPPORTED) {
      list_add(nodes, node);
      return nodes;
    }
    if (node->trail->end != END_FORK || leaves == explorer->most_leaves)
      continue;
    leaves++;
    for (unsigned i = 0; i < 2; i++) {
      node->children[i] =
          arena_copy(arena, &(TreeNode){.parent = node, .holds = i == 0}, sizeof *node);
      list_add(queue, node->children[i]);
    }
  }
  list_in_preorder(root, nodes);
  return nodes;
}

static json_t *write_test(const Explorer *explorer, const Trail *trail, Inputs *inputs,
                          unsigned number) {
  Arena *arena = terms_arena(explorer->terms);
  // A cut path has inputs too, and the interpreter tells what they lead to.
  const Run *run =
      run_function(arena, explorer->program, inputs, &(RunOptions){.ignores_annotations = true});
  const Goal *goal = trail->end == END_ERROR     ? &trail->goal
                     : run->status == RUN_BROKEN ? &run->breach.goal
                                                 : NULL;
  char *name = arena_printf(arena, "%s_leaf_%u", explorer->function->name, number);
  return driver_write(
      &(DriverRequest){.program = explorer->program,
                       .settings = explorer->settings,
                       .inputs = inputs,
                       .goal = goal,
                       .result = run->status == RUN_RETURNED ? run->result : NULL,
                       .name = g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_')});
}

static void add_leaf(const Explorer *explorer, const Trail *trail, json_t *node, unsigned number) {
  Arena *arena = terms_arena(explorer->terms);
  json_object_set_new(node, "leaf", json_integer(number));
  json_object_update_new(node, describe_leaf(explorer, trail));
  Inputs *inputs = describe_sample(explorer, trail);
  if (!inputs)
    return;
  json_object_set_new(node, "feasibility", json_string("satisfiable"));
  json_t *values = json_object();
  const GPtrArray *listed = inputs_list(arena, inputs);
  FOR_EACH(const NamedValue, input, listed)
    json_object_set_new(values, input->name, json_text(input->value));
  json_object_set_new(node, "inputs", values);
  json_object_set_new(node, "input_text", json_text(inputs_print(arena, inputs)));
  if (explorer->settings->tests_directory && trail->end != END_BLOCKED)
    json_object_set_new(node, "test", write_test(explorer, trail, inputs, number));
}

static json_t *describe_root(const Explorer *explorer, const Trail *trail) {
  bool has_child = trail->end == END_FORK &&
                   (trail->answers[0] == ANSWER_SAT || trail->answers[1] == ANSWER_SAT);
  Answer answer = has_child ? ANSWER_SAT : trail_is_feasible(explorer, trail);
  const char *feasibility = answer == ANSWER_SAT     ? "satisfiable"
                            : answer == ANSWER_UNSAT ? "unsatisfiable"
                                                     : "unknown";
  return json_set_range(
      json_pack("{ss ss ss}", "label", "entry", "constraint", "", "feasibility", feasibility),
      explorer->function->range);
}

static bool has(const json_t *node, const char *key, const char *text) {
  return g_str_equal(json_get_text(node, key), text);
}

json_t *tree_describe(const Explorer *explorer, const GPtrArray *nodes) {
  json_t *list = json_array();
  int leaves = 0, cut = 0, undecided = 0, errors = 0;
  FOR_EACH(const TreeNode, node, nodes) {
    json_t *item =
        json_pack("{si so s[]}", "id", node->id, "parent",
                  node->parent ? json_integer(node->parent->id) : json_null(), "children");
    json_object_update_new(item, node->parent
                                     ? describe_side(explorer, node->parent->trail, node->holds)
                                     : describe_root(explorer, node->trail));
    for (unsigned i = 0; i < 2 && node->children[i]; i++)
      json_array_append_new(json_object_get(item, "children"), json_integer(node->children[i]->id));
    if (!node->children[0] && !has(item, "feasibility", "unsatisfiable")) {
      add_leaf(explorer, node->trail, item, ++leaves);
      cut += has(item, "outcome", "cut");
      errors += has(item, "outcome", "error");
      undecided += has(item, "feasibility", "unknown");
    }
    // An input that reaches a node reaches those above it.
    for (const TreeNode *above = node->parent; above && has(item, "feasibility", "satisfiable");
         above = above->parent)
      json_object_set_new(json_array_get(list, above->id), "feasibility",
                          json_string("satisfiable"));
    json_array_append_new(list, item);
  }
  json_t *document =
      json_pack("{si so}", "version", 1, "function", json_text(explorer->function->name));
  json_set_range(document, explorer->function->range);
  json_object_update_new(document,
                         json_pack("{so so s{si si si si si} s[]}", "precondition",
                                   describe_precondition(explorer), "nodes", list, "summary",
                                   "nodes", nodes->len, "leaves", leaves, "cut", cut, "undecided",
                                   undecided, "errors", errors, "diagnostics"));
  return document;
}
