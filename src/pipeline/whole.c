// Preconditions flow from callers to callees. Each function gets guesses, as checks that nothing
// assumes. Once all its callers have been tried, the guesses that held at every call become
// ordinary preconditions. The run proves those again, so nothing here is trusted.
#include "pipeline/whole.h"

#include "base/json.h"
#include "base/pool.h"
#include "core/document.h"
#include "core/print.h"
#include "pipeline/recall.h"
#include "solver/solver.h"

typedef struct {
  Clause *clause;
  bool is_met, is_broken; // by some call
} Guess;

typedef struct {
  Function *function;
  GPtrArray *guesses; // Guess
  unsigned depth;     // greater than that of each caller
  bool is_wanted;     // it is verified, or leads to a call of one that is
  GPtrArray *tried;   // Guess: those that its calls meet or break
  Slot *slot;         // in the cache; may be NULL
} Node;

typedef struct {
  Arena *arena;
  Prover prover;
  Frames *frames;
  GPtrArray *nodes;    // Node, callees first
  GHashTable *node_of; // Function to Node
  GPtrArray *queue;    // Node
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
    *node = (Node){function, arena_list(flow->arena),
                   .is_wanted =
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
  const GPtrArray *predicates = habits_preconditions(program, flow->frames, function);
  if (!contract->requires)
    contract->requires = arena_list(program->arena);
  FOR_EACH(const Expr, predicate, predicates) {
    Guess *guess = ARENA_NEW(flow->arena, Guess);
    guess->clause = clause_new(program->arena, GOAL_REQUIRES, predicate, function->range);
    guess->clause->role = CLAUSE_CHECK;
    guess->clause->is_inferred = true;
    guess->clause->text = expr_print(program->arena, predicate);
    list_add(contract->requires, guess->clause);
    list_add(node->guesses, guess);
  }
}

// Gives an outcome whose "guesses" has [position in `tried`, whether it holds] for each call, and
// is missing if the calls cannot be seen.
static json_t *try_calls(size_t index, void *data) {
  const Flow *flow = data;
  const Node *node = flow->queue->pdata[index];
  Arena *arena = arena_new();
  GHashTable *positions = arena_pointer_map(arena);
  for (unsigned i = 0; i < node->tried->len; i++)
    g_hash_table_insert(positions, ((Guess *)node->tried->pdata[i])->clause,
                        GUINT_TO_POINTER(i + 1));
  unsigned kills = pool_kill_count();
  Proof *proof = proof_new(arena, &flow->prover, node->function, NULL);
  FOR_EACH(ProofGoal, goal, proof->goals)
    goal->is_explained = !g_hash_table_contains(positions, goal->goal.clause);
  proof_attempt(proof, EFFORT_QUICK);
  json_t *results = proof->conditions->unsupported.what ? NULL : json_array();
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    int position = GPOINTER_TO_INT(g_hash_table_lookup(positions, goal->goal.clause));
    if (position)
      json_array_append_new(
          results, json_pack("[ib]", position - 1, proof_goal_status(goal) == CLAIM_PROVED));
  }
  json_t *outcome = outcome_new(node->function->name, node->function->range);
  outcome_set_verdict(outcome, "proved");
  if (results)
    json_object_set_new(outcome, "guesses", results);
  if (node->slot && kills == pool_kill_count())
    slot_store(node->slot, outcome);
  arena_free(arena);
  return outcome;
}

static void note_outcome(const Node *node, const json_t *outcome) {
  FOR_EACH_JSON(result, outcome, "guesses") {
    int position = 0, holds = false;
    json_unpack(result, "[ib]", &position, &holds);
    Guess *guess = node->tried->pdata[position];
    guess->is_met |= holds;
    guess->is_broken |= !holds;
  }
  FOR_EACH(Guess, guess, json_object_get(outcome, "guesses") ? NULL : node->tried)
    guess->is_broken = true;
}

static void finish(size_t index, JobStatus status, json_t *outcome, void *data) {
  const Flow *flow = data;
  note_outcome(flow->queue->pdata[index], status == JOB_DONE ? outcome : NULL);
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
    GPtrArray *requires = node->function->contract->requires;
    if (guess->is_met && !guess->is_broken && !is_implied(guess->clause, requires))
      guess->clause->role = CLAUSE_ASSERT;
    else
      g_ptr_array_remove(requires, guess->clause);
  }
}

// The guesses of its callees, and of those that they call in turn if they are inlined.
static void collect_tried(const Flow *flow, const Function *function, GHashTable *seen,
                          GPtrArray *tried) {
  FOR_EACH(const Function, callee, function->callees) {
    if (!g_hash_table_add(seen, (void *)callee))
      continue;
    g_ptr_array_extend(tried, node_of(flow, callee)->guesses, NULL, NULL);
    if (function_is_inlined(callee))
      collect_tried(flow, callee, seen, tried);
  }
}

static void enqueue(const Flow *flow, Recall *recall, Node *node) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  node->tried = arena_list(flow->arena);
  collect_tried(flow, node->function, seen, node->tried);
  if (node->tried->len == 0)
    return;
  node->slot = recall ? recall_slot(recall, node->function, NULL) : NULL;
  json_auto_t *outcome = node->slot ? slot_load(node->slot) : NULL;
  if (outcome)
    note_outcome(node, outcome);
  else
    list_add(flow->queue, node);
}

static void flow_down(Flow *flow) {
  // Its keys take in the guesses, so no outcome of a function's own proof is mistaken for these.
  Recall *recall = recall_new(flow->arena, &flow->prover);
  for (unsigned depth = 0, settled = 0; settled < flow->nodes->len; depth++) {
    FOR_EACH(const Node, node, flow->nodes) {
      if (node->depth == depth) {
        settle(node);
        settled++;
        if (recall && node->guesses->len > 0)
          recall_note_change(recall, node->function);
      }
    }

    flow->queue = arena_list(flow->arena);
    FOR_EACH(Node, node, flow->nodes) {
      if (node->depth == depth && node->is_wanted && function_is_reported(node->function))
        enqueue(flow, recall, node);
    }
    if (flow->queue->len > 0) {
      solver_warm_up();
      pool_run(&(Jobs){flow->queue->len, try_calls, finish, flow, 0});
    }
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
               .prover = {program, settings, .refuted_lemmas = arena_pointer_map(arena)},
               .frames = frames_new(arena, program),
               .nodes = arena_list(arena),
               .node_of = arena_pointer_map(arena)};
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
