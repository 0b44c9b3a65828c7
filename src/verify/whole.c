// Preconditions flow from callers to callees. Each function gets guesses, as checks that nothing
// assumes. Once all its callers have been tried, the guesses that held at every call become
// ordinary preconditions. The run proves those again, so nothing here is trusted.
#include "verify/whole.h"

#include "base/json.h"
#include "base/pool.h"
#include "core/print.h"
#include "prove/proof.h"

typedef struct {
  Clause *clause;
  bool is_met, is_broken; // by some call
} Guess;

typedef struct {
  Function *function;
  GPtrArray *guesses; // Guess
  unsigned depth;     // greater than that of each caller
  bool is_wanted;     // it is verified, or leads to a call of one that is
} Node;

typedef struct {
  Arena *arena;
  Prover prover;
  GPtrArray *nodes;     // Node, callees first
  GHashTable *node_of;  // Function to Node
  GPtrArray *guesses;   // Guess
  GHashTable *position; // Clause to 1 + that of its Guess
  GPtrArray *queue;     // Node
} Flow;

static Node *node_of(const Flow *flow, const Function *function) {
  return g_hash_table_lookup(flow->node_of, function);
}

static int by_component(const void *a, const void *b) {
  unsigned first = (*(Node *const *)a)->function->component;
  unsigned second = (*(Node *const *)b)->function->component;
  return (first > second) - (first < second);
}

static void build_nodes(Flow *flow) {
  char **selected = flow->prover.settings->functions;
  FOR_EACH(Function, function, flow->prover.program->functions) {
    Node *node = ARENA_NEW(flow->arena, Node);
    *node = (Node){function, arena_list(flow->arena), 0,
                   !selected || g_strv_contains((const char *const *)selected, function->name)};
    list_add(flow->nodes, node);
    g_hash_table_insert(flow->node_of, function, node);
  }
  g_ptr_array_sort(flow->nodes, by_component);
  FOR_EACH(Node, node, flow->nodes) {
    FOR_EACH(const Function, callee, node->function->callees)
      node->is_wanted |= node_of(flow, callee)->is_wanted || callee->is_recursive;
  }
  for (unsigned i = flow->nodes->len; i-- > 0;) {
    const Node *node = flow->nodes->pdata[i];
    FOR_EACH(const Function, callee, node->function->callees) {
      Node *below = node_of(flow, callee);
      if (callee->component != node->function->component)
        below->depth = MAX(below->depth, node->depth + 1);
    }
  }
}

static void add_guesses(Flow *flow, Node *node) {
  const Program *program = flow->prover.program;
  Function *function = node->function;
  Contract *contract = function->contract;
  const GPtrArray *predicates = habits_preconditions(program, function);
  if (!contract->requires)
  contract->
    requires
  = arena_list(program->arena);
  FOR_EACH(const Expr, predicate, predicates) {
    Guess *guess = ARENA_NEW(flow->arena, Guess);
    guess->clause = clause_new(program->arena, GOAL_REQUIRES, predicate, function->range);
    guess->clause->role = CLAUSE_CHECK;
    guess->clause->is_inferred = true;
    guess->clause->text = expr_print(program->arena, predicate);
    list_add(contract->requires, guess->clause);
    list_add(node->guesses, guess);
    list_add(flow->guesses, guess);
    g_hash_table_insert(flow->position, guess->clause, GUINT_TO_POINTER(flow->guesses->len));
  }
}

// Gives [position, whether it holds] for each call's guesses, or NULL if the calls cannot be seen.
static json_t *try_calls(size_t index, void *data) {
  const Flow *flow = data;
  const Node *node = flow->queue->pdata[index];
  Arena *arena = arena_new();
  Proof *proof = proof_new(arena, &flow->prover, node->function, NULL);
  FOR_EACH(ProofGoal, goal, proof->goals)
    goal->is_explained = !g_hash_table_contains(flow->position, goal->goal.clause);
  proof_attempt(proof, EFFORT_QUICK);
  json_t *results = proof->conditions->unsupported.what ? NULL : json_array();
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    int position = GPOINTER_TO_INT(g_hash_table_lookup(flow->position, goal->goal.clause));
    if (position)
      json_array_append_new(
          results, json_pack("[ib]", position - 1, proof_goal_status(goal) == CLAIM_PROVED));
  }
  arena_free(arena);
  return results;
}

static void note_calls(size_t index, JobStatus status, json_t *results, void *data) {
  const Flow *flow = data;
  for (size_t i = 0; i < json_array_size(results); i++) {
    int position = 0, holds = false;
    json_unpack(json_array_get(results, i), "[ib]", &position, &holds);
    Guess *guess = flow->guesses->pdata[position];
    guess->is_met |= holds;
    guess->is_broken |= !holds;
  }
  if (status == JOB_DONE && json_is_array(results))
    return;
  const Node *node = flow->queue->pdata[index];
  const GPtrArray *reached = function_reachable(flow->arena, node->function);
  FOR_EACH(const Function, function, reached) {
    FOR_EACH(Guess, guess, node_of(flow, function)->guesses)
      guess->is_broken = true;
  }
}

// `p != \null ==> \valid(p)` says nothing beside `\valid(p)`.
static bool is_implied(const Clause *clause, const GPtrArray *requires) {
  FOR_EACH(const Clause, other, clause->predicate->kind == EXPR_IMPLIES ? requires : NULL) {
    if (other->role != CLAUSE_CHECK && expr_equal(other->predicate, clause->predicate->operands[1]))
      return true;
  }
  return false;
}

static void settle(const Node *node) {
  FOR_EACH(const Guess, guess, node->guesses) {
    GPtrArray *
      requires
    = node->function->contract->
        requires;
    if (guess->is_met && !guess->is_broken && !is_implied(guess->clause, requires))
      guess->clause->role = CLAUSE_ASSERT;
    else
      g_ptr_array_remove(requires, guess->clause);
  }
}

static bool calls_guessed(const Flow *flow, const Function *function) {
  FOR_EACH(const Function, callee, function->callees) {
    if (node_of(flow, callee)->guesses->len > 0 || function_is_inlined(callee))
      return true;
  }
  return false;
}

static void flow_down(Flow *flow) {
  for (unsigned depth = 0, settled = 0; settled < flow->nodes->len; depth++) {
    flow->queue = arena_list(flow->arena);
    FOR_EACH(const Node, node, flow->nodes) {
      if (node->depth != depth)
        continue;
      settled++;
      settle(node);
      if (node->is_wanted && function_is_reported(node->function) &&
          calls_guessed(flow, node->function))
        list_add(flow->queue, node);
    }
    if (flow->queue->len > 0)
      pool_run(&(Jobs){flow->queue->len, try_calls, note_calls, flow, 0});
  }
}

static bool collect_function(const Expr *expr, void *functions) {
  if (expr->kind == EXPR_FUNCTION)
    g_hash_table_add(functions, (void *)expr->function);
  return true;
}

// Those that code outside the files may call, having been handed their address.
static GHashTable *find_callbacks(Arena *arena, const Program *program) {
  GHashTable *callbacks = arena_pointer_map(arena);
  bool hands_out = false;
  FOR_EACH(const Function, function, program->functions) {
    FOR_EACH(const Variable, parameter, function->body ? NULL : function->parameters)
      hands_out |= function->is_called && parameter->type->kind == TYPE_POINTER &&
                   (!function->is_library || parameter->type->element->kind == TYPE_FUNCTION);
  }
  FOR_EACH(const Function, function, hands_out ? program->functions : NULL)
    stmt_walk_exprs(function->body, collect_function, callbacks);
  FOR_EACH(const Variable, global, hands_out ? program->globals : NULL)
    expr_walk(global->initializer, collect_function, callbacks);
  return callbacks;
}

void whole_program_narrow(Program *program, const Settings *settings, Diagnostics *diagnostics) {
  FOR_EACH(const Function, function, program->functions) {
    if (!function->unsupported.what)
      continue;
    diagnostics_add(diagnostics, SEVERITY_WARNING, "whole-program", function->range,
                    "--whole-program has no effect, since what '%s' writes and calls is not known",
                    function->name);
    return;
  }
  program_assume(program, NULL, (Range){0},
                 "these files are the whole program: no other code writes their globals, or calls "
                 "a function that they call themselves");
  constants_find(program);
  Arena *arena = arena_new();
  Flow flow = {.arena = arena,
               .prover = {program, settings},
               .nodes = arena_list(arena),
               .node_of = arena_pointer_map(arena),
               .guesses = arena_list(arena),
               .position = arena_pointer_map(arena)};
  build_nodes(&flow);
  GHashTable *callbacks = find_callbacks(arena, program);
  FOR_EACH(Node, node, flow.nodes) {
    Function *function = node->function;
    if (!function->body || function->is_library)
      continue;
    habits_add_invariants(program, function);
    if (!function->is_called || function->is_recursive || function->is_main ||
        g_hash_table_contains(callbacks, function))
      continue;
    function->has_no_other_callers = true;
    if (function->contract && node->is_wanted)
      add_guesses(&flow, node);
  }
  flow_down(&flow);
  arena_free(arena);
}
