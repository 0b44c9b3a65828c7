#include "prove/initialization.h"

#include "analysis/inlining.h"
#include "base/pool.h"
#include "core/print.h"
#include "encode/effects.h"
#include "prove/patience.h"

#include <limits.h>
#include <stdio.h>

// The clauses of one Initialization, while they are being tried.
typedef struct {
  const Function *function;
  Given given;
  Initialization *made;
  GPtrArray *untried;  // CellGuess: needs
  GHashTable *guesses; // each Clause of `made->sets` to its CellGuess
  bool is_given_up;
} Trial;

// The functions of one recursion lean on each other's clauses, so they are tried together.
typedef struct {
  const Prover *prover;
  Arena *arena;
  unsigned component;
  GPtrArray *trials;
  Patience patience;
} Trials;

static Clause *clause_of(const Program *program, const Function *function, const Expr *predicate) {
  Clause *clause = clause_new(program->arena, GOAL_INITIALIZED, predicate, function->range);
  clause->role = CLAUSE_CHECK;
  return clause;
}

static void add_need(const Trials *trials, const Trial *trial, const Expr *predicate) {
  FOR_EACH(const Clause, known, trial->made->needs) {
    if (expr_equal(known->predicate, predicate))
      return;
  }
  list_add(trial->made->needs, clause_of(trials->prover->program, trial->function, predicate));
}

static bool is_for(const CellGuess *guess, const void *owner, const Clause *clause) {
  return guess->owner == owner && (!guess->clause || guess->clause == clause);
}

// Takes the next tier of the needs that may mend a goal. False if none is left.
static bool need_more(const Trials *trials, const Trial *trial, const void *owner,
                      const Clause *clause) {
  unsigned tier = UINT_MAX;
  FOR_EACH(const CellGuess, guess, trial->untried)
    tier = is_for(guess, owner, clause) ? MIN(tier, guess->tier) : tier;
  for (unsigned i = trial->untried->len; i-- > 0;) {
    const CellGuess *guess = trial->untried->pdata[i];
    if (guess->tier == tier && is_for(guess, owner, clause))
      add_need(trials, trial,
               ((const CellGuess *)g_ptr_array_remove_index(trial->untried, i))->predicate);
  }
  return tier != UINT_MAX;
}

// No call that may pass an unset cell can be proved, and the others learn nothing.
static Initialization worst_case(const Program *program, const Function *function, Given given) {
  Arena *arena = program->arena;
  Initialization worst = {arena_list(arena), arena_list(arena), NULL};
  if (given != GIVEN_SET)
    list_add(worst.needs, clause_of(program, function, expr_boolean(arena, false)));
  return worst;
}

static void give_up(const Trials *trials, Trial *trial) {
  *trial->made = worst_case(trials->prover->program, trial->function, trial->given);
  trial->is_given_up = true;
}

static Trial *trial_new(const Trials *trials, const Function *function, Given given) {
  const Prover *prover = trials->prover;
  Arena *arena = prover->program->arena;
  CellGuesses guesses = prover->guessers->cells(
      arena, &(CellQuestion){prover->program, function, given, initialization_of, (void *)prover});
  Trial *trial = ARENA_NEW(trials->arena, Trial);
  *trial = (Trial){function, given, ARENA_NEW(arena, Initialization), arena_list(trials->arena),
                   .guesses = arena_pointer_map(trials->arena)};
  *trial->made = (Initialization){arena_list(arena), arena_list(arena),
                                  clause_of(prover->program, function, NULL)};
  FOR_EACH(const CellGuess, guess, guesses.needs) {
    if (guess->tier == 0)
      add_need(trials, trial, guess->predicate);
    else
      list_add(trial->untried, guess);
  }
  FOR_EACH(CellGuess, guess, guesses.sets) {
    Clause *clause = clause_of(prover->program, function, guess->predicate);
    list_add(trial->made->sets, clause);
    g_hash_table_insert(trial->guesses, clause, guess);
  }
  list_add(trials->trials, trial);
  return trial;
}

static const Initialization *on_trial(const Function *function, Given given, void *data) {
  const Trials *trials = data;
  if (function->component != trials->component || function->interface->initialization[given])
    return initialization_of(function, given, (void *)trials->prover);
  FOR_EACH(const Trial, trial, trials->trials) {
    if (trial->function == function && trial->given == given)
      return trial->made;
  }
  return trial_new(trials, function, given)->made;
}

// --- One round ---

static bool is_proved(const ProofGoal *goal) {
  return proof_goal_status(goal) == CLAIM_PROVED;
}

static void attempt(Trials *trials, Proof *proof) {
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  if (trials->patience.is_endless) {
    proof_attempt(proof, EFFORT_QUICK);
    return;
  }
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (!goal->is_explained && proof_goal_status(goal) == CLAIM_OPEN)
      g_ptr_array_extend(claims, goal->claims, NULL, NULL);
  patience_prove(&trials->patience, &proof->problem, claims);
}

// Returns whether the needs had to change.
static bool mend_needs(const Trials *trials, Trial *trial, const Proof *proof) {
  bool has_changed = false, has_general_failure = false;
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    const Clause *clause = goal->goal.clause;
    if (is_proved(goal) || g_hash_table_contains(trial->guesses, clause))
      continue;
    bool is_keeping = clause && clause == trial->made->keeps;
    bool is_mended = need_more(
        trials, trial, is_keeping ? (const void *)trial->function : goal->goal.statement, clause);
    has_changed |= is_mended;
    has_general_failure |= !is_mended && !is_keeping;
  }
  if (has_general_failure && !has_changed && !need_more(trials, trial, NULL, NULL))
    give_up(trials, trial);
  return has_changed || has_general_failure;
}

// A weaker claim is not tried once a stronger one holds, unless a recursion leans on it.
static void attempt_weaker_claims(Trials *trials, const Trial *trial, Proof *proof) {
  g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
  FOR_EACH(const ProofGoal, goal, trial->function->is_recursive ? NULL : proof->goals) {
    const CellGuess *guess = g_hash_table_lookup(trial->guesses, goal->goal.clause);
    if (guess && guess->predicate == guess->owner && is_proved(goal))
      g_hash_table_add(settled, (void *)guess->owner);
  }
  FOR_EACH(ProofGoal, goal, proof->goals) {
    const CellGuess *guess = g_hash_table_lookup(trial->guesses, goal->goal.clause);
    goal->is_explained = !goal->is_explained || g_hash_table_contains(settled, guess->owner);
  }
  attempt(trials, proof);
}

// Returns whether any was dropped. A claim with no goal is one about returns that never happen.
static bool drop_unproved_claims(const Trial *trial, const Proof *proof) {
  bool has_dropped = false;
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    if (is_proved(goal))
      continue;
    has_dropped = true;
    if (goal->goal.clause == trial->made->keeps)
      trial->made->keeps = NULL;
    g_ptr_array_remove(trial->made->sets, (void *)goal->goal.clause);
  }
  return has_dropped;
}

// Returns whether another round is needed.
static bool run_round(Trials *trials, Trial *trial, Arena *arena) {
  Proof *proof = patience_is_over(&trials->patience)
                     ? NULL
                     : proof_with_options(arena, trials->prover, trial->function,
                                          (ConditionOptions){.initializations = {on_trial, trials},
                                                             .trial = trial->made,
                                                             .given = trial->given});
  if (!proof || conditions_are_void(proof->conditions)) {
    give_up(trials, trial);
    return true;
  }
  FOR_EACH(ProofGoal, goal, proof->goals) {
    const CellGuess *guess = g_hash_table_lookup(trial->guesses, goal->goal.clause);
    goal->is_explained = guess && guess->tier > 0;
    FOR_EACH(Claim, claim, goal->claims)
      claim->is_plain_guess = encoder_has_set_ranges(proof->conditions->encoder);
  }
  attempt(trials, proof);
  if (mend_needs(trials, trial, proof))
    return true;
  attempt_weaker_claims(trials, trial, proof);
  return drop_unproved_claims(trial, proof) && trial->function->is_recursive;
}

static void trace_round(Arena *arena, const Trial *trial, double seconds) {
  fprintf(stderr, "cells of %s: %.3f s\n", trial->function->name, seconds);
  FOR_EACH(const Clause, need, trial->made->needs)
    fprintf(stderr, "  needs %s\n", expr_print(arena, need->predicate));
  FOR_EACH(const Clause, claim, trial->made->sets)
    fprintf(stderr, "  sets %s\n", expr_print(arena, claim->predicate));
}

static bool needs_other_trials(const Function *function) {
  Arena *arena = arena_new();
  bool needs = function->is_recursive;
  FOR_EACH(const Function, callee, function_reachable(arena, function))
    needs |= callee != function && !function_is_opaque(callee) && !function_is_inlined(callee) &&
             !callee->contract;
  arena_free(arena);
  return needs;
}

static bool is_worth_trials(const Prover *prover, const Function *function) {
  enum { FEW_STATEMENTS = 100 };
  if (prover->is_settled && function->is_recursive)
    return false;
  if (function_has_written_contract(function) || prover->settings->infer ||
      prover->settings->automatic)
    return true;
  if (prover->is_settled ||
      (!prover->expects_proof && function->is_vast && needs_other_trials(function)))
    return false;
  return !prover->settings->takes_only_easy || inlining_stays_under(function, FEW_STATEMENTS);
}

const Initialization *initialization_of(const Function *function, Given given, void *data) {
  Prover prover = *(const Prover *)data;
  if (!is_worth_trials(&prover, function)) {
    Initialization worst = worst_case(prover.program, function, given);
    return arena_copy(prover.program->arena, &worst, sizeof worst);
  }
  // The answer is kept for other callers, so it must not depend on this one.
  prover.is_settled = prover.is_doubted = prover.expects_proof = false;
  const Initialization **known = &function->interface->initialization[given];
  if (*known)
    return *known;
  Arena *arena = arena_new();
  Trials trials = {&prover, arena, function->component, arena_list(arena),
                   patience_for(&prover, function, true)};
  trial_new(&trials, function, given);
  for (bool must_repeat = true; must_repeat;) {
    must_repeat = false;
    FOR_EACH(Trial, trial, trials.trials) {
      Arena *scratch = arena_new();
      double start = pool_seconds_used();
      must_repeat |= !trial->is_given_up && run_round(&trials, trial, scratch);
      if (g_getenv("PROVISO_TRACE"))
        trace_round(scratch, trial, pool_seconds_used() - start);
      arena_free(scratch);
    }
  }
  FOR_EACH(const Trial, trial, trials.trials)
    trial->function->interface->initialization[trial->given] = trial->made;
  arena_free(arena);
  return *known;
}
