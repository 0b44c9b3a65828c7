#include "infer/exhaustion.h"

#include "analysis/callers.h"
#include "base/pool.h"
#include "run/random_inputs.h"

enum {
  RUNS = 24,
  STEPS_OF_A_RUN = 150000,
  STEPS_OF_ALL_RUNS = 400000,
  MOST_TURNS = 1100,
  DEEPEST = 130,
  MOST_STATEMENTS = 40000,
  MOST_CLAIMS = 1500,
  TRIES = 4
};

// False if some run goes wrong, or is too long for a search to follow.
static bool measure_runs(Arena *arena, const Program *program, const Function *function,
                         SearchBounds *bounds) {
  static const long scales[] = {1, 4, 30, 100000};
  const Hints *hints = hints_new(arena, function, NULL);
  bool is_short = true;
  for (unsigned long i = 0, steps = 0; i < RUNS && steps < STEPS_OF_ALL_RUNS && is_short; i++) {
    Arena *own = arena_new();
    Inputs *inputs = inputs_new(own, function);
    RunOptions options = {.step_limit = STEPS_OF_A_RUN,
                          .supplier = random_supplier(own, hints, inputs, (uint32_t)i,
                                                      scales[i % G_N_ELEMENTS(scales)])};
    const Run *run = run_function(own, program, inputs, &options);
    steps += run->steps_taken;
    if (!run->is_uncertain && run->status != RUN_EXCLUDED) {
      bounds->turns = MAX(bounds->turns, run->longest_loop);
      bounds->depth = MAX(bounds->depth, run->deepest_call);
      bool is_real = true;
      FOR_EACH(const Choice, choice, run->choices)
        is_real &= !choice_is_contract(choice);
      is_short = run->status != RUN_REPEATS && !(run->status == RUN_BROKEN && is_real) &&
                 run->steps_taken < STEPS_OF_A_RUN && bounds->turns <= MOST_TURNS &&
                 bounds->depth <= DEEPEST;
    }
    arena_free(own);
  }
  return is_short;
}

static bool is_cut(const ProofGoal *goal) {
  return goal->goal.kind == GOAL_TERMINATES && !goal->goal.clause;
}

static bool is_affordable(const Proof *proof) {
  unsigned count = 0;
  FOR_EACH(const Obligation, obligation, proof->conditions->obligations)
    count += obligation->formula->kind != TERM_TRUE;
  return !proof->conditions->unsupported.what && count <= MOST_CLAIMS;
}

// Tries the goals of the cuts, or the others. One claim that fails ends the work.
static bool prove_part(const Proof *proof, bool are_cuts) {
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    if (is_cut(goal) == are_cuts)
      g_ptr_array_extend(claims, goal->claims, NULL, NULL);
  }
  tactic_prove(&proof->problem, claims, EFFORT_LEAST);
  FOR_EACH(const Claim, claim, claims) {
    if (claim->status == CLAIM_REFUTED)
      return false;
  }
  double end = pool_seconds_used() + (proof->problem.settings->timeout / 2);
  FOR_EACH(Claim, claim, claims) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    list_add(alone, claim);
    if (claim->status == CLAIM_OPEN && pool_seconds_used() < end)
      tactic_prove(&proof->problem, alone, EFFORT_QUICK);
    if (claim->status != CLAIM_PROVED)
      return false;
  }
  return true;
}

static bool find_bare_loop(const Stmt *stmt, void *found) {
  *(bool *)found |= stmt->kind == STMT_LOOP && !stmt->loop->contract.annotation.file;
  return true;
}

// Whether a search would see more than the ordinary proof.
static bool has_hidden_paths(const Function *function, GHashTable *seen) {
  bool has_any = false;
  stmt_walk(function->body, find_bare_loop, &has_any);
  FOR_EACH(const Function, callee, function->callees) {
    if (!has_any && callee->body && !function_has_written_contract(callee) &&
        g_hash_table_add(seen, (void *)callee))
      has_any = callee->is_recursive || has_hidden_paths(callee, seen);
  }
  return has_any;
}

Proof *exhaustion_prove(Arena *arena, const Prover *prover, const Function *function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  SearchBounds bounds = {1, 1, MOST_STATEMENTS};
  if (!prover->settings->infer || prover->settings->writes_annotations ||
      prover->program->language != LANGUAGE_C || !has_hidden_paths(function, seen) ||
      !measure_runs(arena, prover->program, function, &bounds))
    return NULL;
  // Runs seldom miss the longest path of a loop over bits by much, and each turn is dear.
  bool is_gentle = prover->settings->automatic;
  for (unsigned i = 0; i < (unsigned)TRIES + is_gentle; i++) {
    Proof *proof = proof_by_search(arena, prover, function, bounds);
    g_debug("%s: a search of %u turns and %u calls has %u claims", function->name, bounds.turns,
            bounds.depth, proof->conditions->obligations->len);
    if (!is_affordable(proof))
      return NULL;
    if (prove_part(proof, true))
      return prove_part(proof, false) ? proof : NULL;
    // The runs may have missed the longest path. Where there is none, each try is dearer.
    if (terms_count(proof->problem.terms) > MOST_STATEMENTS / 8)
      return NULL;
    bounds.turns = MIN(is_gentle && i == 0 ? bounds.turns + 2 : (2 * bounds.turns) + 4, MOST_TURNS);
    bounds.depth = MIN((2 * bounds.depth) + 2, DEEPEST);
  }
  return NULL;
}

GPtrArray *exhaustion_prove_entries(Arena *arena, const Prover *prover, const Function *function) {
  const GPtrArray *entries = recursion_entries(arena, prover->program, function);
  if (!entries || program_find_unmodelled(prover->program))
    return NULL;
  GPtrArray *searches = arena_list(arena);
  FOR_EACH(const Function, entry, entries) {
    Proof *search = exhaustion_prove(arena, prover, entry);
    if (!search)
      return NULL;
    list_add(searches, search);
  }
  return searches;
}
