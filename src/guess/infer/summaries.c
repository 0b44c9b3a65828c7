#include "infer/summaries.h"

#include "analysis/callers.h"
#include "base/limit.h"
#include "core/builder.h"
#include "core/print.h"
#include "infer/extents.h"
#include "infer/joint.h"
#include "infer/ranking.h"
#include "infer/samples.h"
#include "infer/summary_guesses.h"

enum { MOST_INVARIANTS = 60 };

// Recursions and the functions that call them, whose proofs depend on each other.
typedef struct {
  Arena *arena;
  const Prover *prover;
  GPtrArray *functions;  // Function: all of them, callers first
  GPtrArray *users;      // those outside any bare recursion
  GPtrArray *summaries;  // Summary: one for each of the others
  GPtrArray *invariants; // JointGuess
} Group;

// Function: the bare recursions that its proof calls.
static void collect_called(const Program *program, const Function *function, GHashTable *seen,
                           GPtrArray *called) {
  FOR_EACH(const Function, callee, function->callees) {
    if (!g_hash_table_add(seen, (void *)callee))
      continue;
    if (function_is_inlined(callee))
      collect_called(program, callee, seen, called);
    else if (recursion_is_bare(program, callee))
      list_add(called, callee);
  }
}

static GPtrArray *called_by(const Program *program, const Function *function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GPtrArray *called = g_ptr_array_new();
  if (function_is_reported(function) && !function_is_opaque(function))
    collect_called(program, function, seen, called);
  return called;
}

bool summaries_concern(const Program *program, const Function *function) {
  g_autoptr(GPtrArray) called = called_by(program, function);
  return called->len > 0;
}

static bool is_selected(const Settings *settings, const Function *function) {
  return !settings->functions ||
         g_strv_contains((const char *const *)settings->functions, function->name);
}

static bool lacks_measure(const Proof *proof) {
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (goal_lacks_measure(&goal->goal) && goal->goal.statement->callee &&
        goal->goal.statement->callee->component == proof->function->component &&
        proof_goal_status(goal) != CLAIM_PROVED)
      return true;
  return false;
}

// Adds to `unranked` one Function of each recursion that needs a measure. Returns whether other
// goals are open.
static bool find_needs(const Group *group, GPtrArray *unranked) {
  bool is_open = false;
  FOR_EACH(const Function, function, group->functions) {
    Proof *proof = proof_new(group->arena, group->prover, function, NULL);
    proof_attempt(proof, EFFORT_LEAST);
    const Function *last = unranked->len ? unranked->pdata[unranked->len - 1] : NULL;
    if (recursion_is_bare(group->prover->program, function) && lacks_measure(proof) &&
        !(last && last->component == function->component))
      list_add(unranked, function);
    FOR_EACH(const ProofGoal, goal, proof->goals)
      is_open |= proof_goal_status(goal) != CLAIM_PROVED && !goal_lacks_measure(&goal->goal);
  }
  return is_open;
}

static void add_guess(Arena *arena, GPtrArray *guesses, JointGuess guess) {
  list_add(guesses, arena_copy(arena, &guess, sizeof guess));
}

// They only let the contracts be found. Each function's own inference finds them again.
static void guess_invariants(const Group *group, const Function *function) {
  Arena *arena = group->arena;
  const GPtrArray *shapes = shapes_of_function(arena, group->prover->program, function);
  if (shapes->len > 0 && !function->is_recursive)
    samples_collect(arena, group->prover->program, function, shapes);
  FOR_EACH(const Shape, shape, shapes) {
    Guesses *guesses = guesses_new(shape);
    guesses_extend(guesses, TIER_SCALARS, NULL);
    for (unsigned i = 0; i < MIN(guesses->candidates->len, MOST_INVARIANTS); i++)
      add_guess(arena, group->invariants,
                (JointGuess){.loop = shape->loop,
                             .kind = GOAL_INVARIANT_INIT,
                             .predicate = ((Candidate *)guesses->candidates->pdata[i])->predicate});
  }
}

static GPtrArray *all_guesses(const Group *group) {
  Arena *arena = group->arena;
  GPtrArray *guesses = arena_list(arena);
  FOR_EACH(const Summary, summary, group->summaries) {
    FOR_EACH(const Expr, predicate, summary->requires)
      add_guess(arena, guesses,
                (JointGuess){summary->function, NULL, GOAL_REQUIRES, predicate, false});
    for (unsigned i = 0; i < summary->ensures->len; i++)
      add_guess(arena, guesses,
                (JointGuess){summary->function, NULL, GOAL_ENSURES, summary->ensures->pdata[i],
                             i >= summary->first_row});
  }
  g_ptr_array_extend(guesses, group->invariants, NULL, NULL);
  return guesses;
}

static bool never_runs(const GPtrArray *guesses, const Function *function) {
  FOR_EACH(const JointGuess, guess, guesses)
    if (guess->function == function && guess->predicate->kind == EXPR_BOOLEAN)
      return true;
  return false;
}

// `guesses` holds JointGuess. A function with none among them is left with no contract.
static void adopt(const Group *group, const GPtrArray *guesses) {
  Arena *arena = group->arena;
  Additions additions = {.contracts = arena_pointer_map(arena)};
  FOR_EACH(const Summary, summary, group->summaries)
    g_hash_table_insert(additions.contracts, (void *)summary->function, NULL);
  FOR_EACH(const JointGuess, guess, guesses) {
    const Function *function = guess->function;
    if (!function || (never_runs(guesses, function) && guess->predicate->kind != EXPR_BOOLEAN))
      continue;
    Contract *contract = g_hash_table_lookup(additions.contracts, function);
    if (!contract) {
      contract = contract_new(arena, (Range){0});
      contract->is_inferred = true;
      g_hash_table_insert(additions.contracts, (void *)function, contract);
    }
    Clause *clause = clause_new(arena, guess->kind, guess->predicate, function->range);
    clause->is_inferred = guess->kind == GOAL_REQUIRES;
    clause->text = expr_print(arena, guess->predicate);
    list_add(guess->kind == GOAL_REQUIRES ? contract->requires : contract->ensures, clause);
    extent_publish(group->prover->program, guess->predicate);
  }
  interface_adopt(group->prover->program, &additions);
}

static double seconds_for_a_tier(const Group *group) {
  return MIN(0.5 + (0.3 * group->prover->settings->timeout), limit_seconds_left() / 8);
}

static bool have_measures(const Group *group, const GPtrArray *unranked) {
  FOR_EACH(const Function, function, unranked)
    if (!ranking_of_recursion(group->arena, group->prover, function))
      return false;
  return true;
}

// A measure goes into the contract that it rests on, so that they are written together.
static void add_measures(const Group *group, const GPtrArray *unranked) {
  FOR_EACH(const Function, function, unranked) {
    GHashTable *measures = ranking_of_recursion(group->arena, group->prover, function);
    FOR_EACH(Function, member,
             measures ? recursion_members(group->prover->program, function) : NULL) {
      member->contract =
          member->contract ? member->contract : contract_new(group->arena, (Range){0});
      member->contract->is_inferred = true;
      member->contract->decreases = g_hash_table_lookup(measures, member);
    }
  }
}

// Widens what is needed by what some measures rest on. Returns whether there are any.
static bool select_for_measures(const Group *group, const GPtrArray *unranked,
                                JointResult *result) {
  Arena *arena = group->arena;
  adopt(group, result->needed);
  bool are_found = have_measures(group, unranked);
  GHashTable *measures = are_found ? NULL : arena_pointer_map(arena);
  if (measures)
    adopt(group, result->inductive);
  FOR_EACH(const Function, function, measures ? unranked : NULL) {
    GHashTable *own = ranking_of_recursion(arena, group->prover, function);
    FOR_EACH(Function, member, own ? recursion_members(group->prover->program, function) : NULL)
      g_hash_table_insert(measures, member, g_hash_table_lookup(own, member));
    are_found = own && (are_found || function == unranked->pdata[0]);
  }
  adopt(group, NULL);
  JointResult wider;
  if (!measures || g_hash_table_size(measures) == 0)
    return are_found;
  if (!joint_select(arena, group->prover, group->functions, result->inductive, measures,
                    seconds_for_a_tier(group), &wider))
    return false;
  result->needed = wider.needed;
  return are_found;
}

static void summarise(Group *group) {
  Arena *arena = group->arena;
  const Program *program = group->prover->program;
  GPtrArray *unranked = arena_list(arena);
  if (!find_needs(group, unranked) && have_measures(group, unranked))
    return;
  FOR_EACH(const Function, function, group->functions) {
    if (recursion_is_bare(program, function))
      list_add(group->summaries, summary_new(arena, program, function, group->users));
    guess_invariants(group, function);
  }
  bool has_bug = false;
  FOR_EACH(const Function, function, group->functions)
    if (!recursion_entries(arena, program, function))
      has_bug |= summaries_sample(arena, program, group->summaries, function) && function->is_main;
  JointResult best = {.open = UINT_MAX, .needed = arena_list(arena)};
  bool is_ranked = false;
  for (SummaryTier tier = 0; tier < (has_bug ? SUMMARY_CASES : SUMMARY_TIERS) &&
                             seconds_for_a_tier(group) > 0 && (best.open > 0 || !is_ranked);
       tier++) {
    unsigned known = all_guesses(group)->len;
    FOR_EACH(Summary, summary, group->summaries)
      summary_extend(summary, tier);
    const GPtrArray *guesses = all_guesses(group);
    JointResult result;
    if (guesses->len == known || !joint_select(arena, group->prover, group->functions, guesses,
                                               NULL, seconds_for_a_tier(group), &result))
      continue;
    bool ranks = unranked->len == 0 || select_for_measures(group, unranked, &result);
    g_debug("recursion: tier %d has %u guesses, %u inductive, %u needed; %u goals open", tier,
            guesses->len, result.inductive->len, result.needed->len, result.open);
    if (result.open + !ranks < (best.open == UINT_MAX ? UINT_MAX : best.open + !is_ranked)) {
      best = result;
      is_ranked = ranks;
    }
  }
  adopt(group, best.needed);
  if (best.needed->len > 0)
    add_measures(group, unranked);
}

static Group group_around(const Prover *prover, const Function *first, GHashTable *taken) {
  const Program *program = prover->program;
  Arena *arena = program->arena;
  g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
  g_hash_table_add(inside, (void *)first);
  for (unsigned count = 0; count != g_hash_table_size(inside);) {
    count = g_hash_table_size(inside);
    FOR_EACH(Function, function, program->functions) {
      g_autoptr(GPtrArray) called = called_by(program, function);
      bool belongs = g_hash_table_contains(inside, function);
      FOR_EACH(const Function, callee, called)
        belongs |= g_hash_table_contains(inside, callee);
      FOR_EACH(Function, callee, belongs ? called : NULL)
        g_hash_table_add(inside, callee);
      if (belongs)
        g_hash_table_add(inside, function);
    }
  }
  Group group = {
      arena, prover, arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)};
  for (unsigned i = program->components->len; i-- > 0;)
    FOR_EACH(Function, function, (const GPtrArray *)program->components->pdata[i]) {
      if (!g_hash_table_contains(inside, function))
        continue;
      g_hash_table_add(taken, function);
      list_add(group.functions, function);
      if (!recursion_is_bare(program, function))
        list_add(group.users, function);
    }
  return group;
}

void summaries_adopt(const Prover *prover) {
  static const char memo_key;
  GHashTable *taken = program_memo(prover->program, &memo_key);
  FOR_EACH(const Function, function, prover->program->functions) {
    if (g_hash_table_contains(taken, function) || !is_selected(prover->settings, function) ||
        !summaries_concern(prover->program, function) || limit_seconds_left() <= 0)
      continue;
    Group group = group_around(prover, function, taken);
    summarise(&group);
  }
}
