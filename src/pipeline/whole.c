// Preconditions flow from callers to callees. Each function gets guesses, as checks that nothing
// assumes. Once all its callers have been tried, the guesses that held at every call become
// ordinary preconditions. The run proves those again, and the callers too, so nothing here is
// trusted.
#include "pipeline/whole.h"

#include "analysis/analysis.h"
#include "analysis/callers.h"
#include "base/json.h"
#include "base/limit.h"
#include "cache/digest.h"
#include "convention/conventions.h"
#include "core/document.h"
#include "core/print.h"
#include "hints/hints.h"
#include "pipeline/recall.h"
#include "pipeline/round.h"

typedef struct {
  const Function *function;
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
  const Progress *progress;
  Additions trial; // the contracts with the guesses that are not settled yet
} Flow;

static GHashTable *cut_off_functions(const Program *program) {
  static const char memo_key;
  return program_memo(program, &memo_key);
}

bool whole_program_is_cut_off(const Program *program, const Function *function) {
  return g_hash_table_contains(cut_off_functions(program), function);
}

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

static Contract *with_own_preconditions(const Program *program, const Function *function) {
  Contract *contract = arena_copy(program->arena, function->contract, sizeof *contract);
  contract->requires = arena_list(program->arena);
  FOR_EACH(const Clause, clause, function->contract->requires)
    list_add(contract->requires, clause);
  return contract;
}

static void add_guesses(Flow *flow, Node *node) {
  const Program *program = flow->prover.program;
  Function *function = node->function;
  const GPtrArray *predicates =
      conventions_of_callee(program, flow->frames, &flow->trial, function);
  Contract *contract = with_own_preconditions(program, function);
  g_hash_table_insert(flow->trial.contracts, function, contract);
  FOR_EACH(const Expr, predicate, predicates) {
    Guess *guess = ARENA_NEW(flow->arena, Guess);
    guess->function = function;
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
  Proof *proof = proof_with_options(arena, &flow->prover, node->function,
                                    (ConditionOptions){.additions = &flow->trial});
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

static void cut_off_callees(const Flow *flow, const Node *node) {
  FOR_EACH(Guess, guess, node->tried) {
    guess->is_broken = true;
    g_hash_table_add(cut_off_functions(flow->prover.program), (void *)guess->function);
  }
}

static void finish(size_t index, JobStatus status, json_t *outcome, void *data) {
  const Flow *flow = data;
  if (status == JOB_CUT_OFF)
    cut_off_callees(flow, flow->queue->pdata[index]);
  else
    note_outcome(flow->queue->pdata[index], outcome);
}

static const char *name_at(size_t index, void *data) {
  return ((const Node *)((const Flow *)data)->queue->pdata[index])->function->name;
}

// `p == \null || \valid(p)` says nothing beside `\valid(p)`.
static bool is_implied(const Clause *clause, const GPtrArray *requires) {
  FOR_EACH(const Clause, other, clause->predicate->kind == EXPR_OR ? requires : NULL) {
    if (other->role != CLAUSE_CHECK && expr_equal(other->predicate, clause->predicate->operands[1]))
      return true;
  }
  return false;
}

static void settle(const Flow *flow, Recall *recall, const Node *node) {
  Contract *contract = g_hash_table_lookup(flow->trial.contracts, node->function);
  if (!contract)
    return;
  FOR_EACH(const Guess, guess, node->guesses) {
    if (guess->is_met && !guess->is_broken && !is_implied(guess->clause, contract->requires))
      guess->clause->role = CLAUSE_ASSERT;
    else
      g_ptr_array_remove(contract->requires, guess->clause);
  }
  if (contract->requires->len == list_length(node->function->contract->requires))
    return;
  g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(settled, node->function, contract);
  interface_adopt(flow->prover.program, &(Additions){.contracts = settled});
  if (recall)
    recall_note_change(recall, node->function);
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
  if (limit_seconds_left() <= 0 || whole_program_is_cut_off(flow->prover.program, node->function)) {
    cut_off_callees(flow, node);
    return;
  }
  g_autoptr(GString) question = g_string_new("guesses");
  FOR_EACH(const Guess, guess, node->tried)
    g_string_append_printf(question, "\n%s: %s", guess->function->name, guess->clause->text);
  node->slot = recall ? recall_slot_of_guess(recall, question->str, node->function) : NULL;
  json_auto_t *outcome = node->slot ? slot_load(node->slot) : NULL;
  if (outcome)
    note_outcome(node, outcome);
  else
    list_add(flow->queue, node);
}

static Threads *spell_ahead(const Flow *flow, const Recall *recall, const GPtrArray *functions) {
  return parts_spell_ahead(parts_of(flow->prover.program), flow->arena,
                           recall ? functions : arena_list(flow->arena));
}

static void guess_all(Flow *flow, const Recall *recall) {
  const Program *program = flow->prover.program;
  Additions cursors = {.invariants = arena_pointer_map(flow->arena)};
  GPtrArray *unchanging = arena_list(flow->arena);
  FOR_EACH(const Node, node, flow->nodes) {
    unsigned loops = g_hash_table_size(cursors.invariants);
    if (node->function->body && !node->function->is_library)
      guess_cursors(program, node->function, cursors.invariants);
    if (node->is_wanted && g_hash_table_size(cursors.invariants) == loops)
      list_add(unchanging, node->function);
  }
  Threads *spelling = spell_ahead(flow, recall, unchanging);
  FOR_EACH(Node, node, flow->nodes) {
    const Function *function = node->function;
    if (function->has_no_other_callers && !function->is_recursive && function->contract &&
        node->is_wanted)
      add_guesses(flow, node);
  }
  threads_finish(spelling);
  interface_adopt(program, &cursors);
}

static void flow_down(Flow *flow, Recall *recall) {
  for (unsigned depth = 0, settled = 0; settled < flow->nodes->len; depth++) {
    GPtrArray *wanted = arena_list(flow->arena);
    FOR_EACH(const Node, node, flow->nodes) {
      if (node->depth != depth)
        continue;
      settle(flow, recall, node);
      settled++;
      if (node->is_wanted)
        list_add(wanted, node->function);
    }
    threads_finish(spell_ahead(flow, recall, wanted));

    flow->queue = arena_list(flow->arena);
    FOR_EACH(Node, node, flow->nodes) {
      if (node->depth == depth && node->is_wanted && function_is_reported(node->function))
        enqueue(flow, recall, node);
    }
    // There is no second try, and no telling how many are to come.
    double left = limit_seconds_left();
    round_run(&(Round){{flow->queue->len, try_calls, finish, .data = flow},
                       name_at,
                       .seconds = left,
                       .least_slice = left / 2,
                       .most_slice = left / 2,
                       .progress = flow->progress});
  }
}

static void assume_closed(Program *program) {
  program_assume(program, NULL, (Range){0},
                 "these files are the whole program: no other code writes their globals, or calls "
                 "a function that they call themselves");
  g_autoptr(GString) dead = g_string_new(NULL);
  FOR_EACH(const Function, function, program->functions) {
    if (function->is_dead)
      g_string_append_printf(dead, "%s%s", dead->len ? ", " : "", function->name);
  }
  if (dead->len)
    program_assume(program, NULL, (Range){0},
                   arena_printf(program->arena,
                                "no run calls these, so they get no verdict unless --function "
                                "names them: %s",
                                dead->str));
}

void whole_program_narrow(Program *program, const Settings *settings, Diagnostics *diagnostics,
                          const Progress *progress) {
  const Function *unmodelled = program_find_unmodelled(program);
  if (unmodelled) {
    diagnostics_add(diagnostics, SEVERITY_WARNING, "whole-program", unmodelled->range,
                    "--whole-program adds no fact, since what '%s' writes and calls is not known",
                    unmodelled->name);
    // Its helpers get no bug for what only that code could pass.
    program_close_calls(program);
    assume_closed(program);
    return;
  }
  program_close(program);
  assume_closed(program);
  Arena *arena = arena_new();
  Flow flow = {
      .arena = arena,
      .prover = {program, settings, &usual_guessers, .refuted_lemmas = arena_pointer_map(arena)},
      .frames = frames_new(arena, program),
      .progress = progress,
      .trial = {.contracts = arena_pointer_map(arena)},
      .nodes = arena_list(arena),
      .node_of = arena_pointer_map(arena)};
  build_nodes(&flow);
  Recall *recall = recall_new(arena, &flow.prover);
  guess_all(&flow, recall);
  flow_down(&flow, recall);
  arena_free(arena);
}
