#include "infer/trial.h"

#include "core/print.h"

enum { MOST_ROUNDS = 6, MANY_FACTS = 100, MANY_LOOPS = 12, MANY_OBLIGATIONS = 30, FEW_OPEN = 6 };
// The share of the timeout that one candidate may take.
static const double patience = 0.25;

bool proof_cuts_loop(const Proof *proof, const Stmt *loop) {
  FOR_EACH(const Event, event, proof->conditions->events)
    if (event->kind == EVENT_LOOP_TOP && event->statement == loop)
      return true;
  return false;
}

bool trial_suits(const Proof *attempted) {
  FOR_EACH(const ProofGoal, goal, attempted->goals)
    if (proof_goal_status(goal) != CLAIM_PROVED && goal->goal.clause &&
        goal->goal.kind != GOAL_REQUIRES && form_is_deep(goal->goal.clause->predicate))
      return false;
  unsigned count = 0;
  FOR_EACH(const Obligation, obligation, attempted->conditions->obligations)
    count += obligation->formula->kind != TERM_TRUE;
  unsigned loops = 0;
  FOR_EACH(const Event, event, attempted->conditions->events)
    loops += event->kind == EVENT_LOOP_TOP;
  return count > MANY_OBLIGATIONS &&
         (attempted->conditions->facts->len > MANY_FACTS || loops > MANY_LOOPS);
}

static GPtrArray *propose(const Hunt *hunt, const Proof *attempted) {
  shapes_abstract(hunt->arena, hunt->prover->program, hunt->function, &hunt->given, hunt->shapes,
                  false);
  GPtrArray *candidates = arena_list(hunt->arena);
  bool reads_unset = false;
  FOR_EACH(const ProofGoal, goal, attempted->goals)
    reads_unset |= goal->goal.kind == GOAL_INITIALIZED && proof_goal_status(goal) != CLAIM_PROVED;
  FOR_EACH(const Shape, shape, hunt->shapes) {
    // An invariant would stop the prover from unrolling it.
    if (!proof_cuts_loop(attempted, shape->loop))
      continue;
    Guesses *guesses = guesses_new(shape);
    guesses_extend(guesses, TIER_ABSTRACT, NULL);
    FOR_EACH(const Candidate, candidate, guesses->candidates)
      if (reads_unset || candidate->guess->kind != EXPR_IS_SET)
        list_add(candidates, candidate);
  }
  return candidates;
}

// Its index among the candidates, if the goal is to show one of them.
static bool find_candidate(const GPtrArray *candidates, const Goal *goal, unsigned *index) {
  for (*index = 0; goal->clause && *index < candidates->len; ++*index)
    if (((const Candidate *)candidates->pdata[*index])->predicate == goal->clause->predicate)
      return true;
  return false;
}

// Where many goals are left, more time is unlikely to be what they lack.
static void attempt(Proof *proof) {
  proof_attempt(proof, EFFORT_QUICK);
  unsigned open = 0;
  FOR_EACH(const ProofGoal, goal, proof->goals)
    open += !goal->is_explained && proof_goal_status(goal) == CLAIM_OPEN;
  const Settings *usual = proof->problem.settings;
  Settings brief = *usual;
  brief.timeout *= patience * MIN(1, (double)FEW_OPEN / MAX(open, 1));
  proof->problem.settings = &brief;
  proof_attempt(proof, EFFORT_FULL);
  proof->problem.settings = usual;
}

// Returns whether all the candidates hold. The other goals wait for that.
static bool drop_unproved(Proof *proof, GPtrArray *candidates) {
  unsigned index = 0, count = candidates->len;
  FOR_EACH(ProofGoal, goal, proof->goals)
    goal->is_explained = !find_candidate(candidates, &goal->goal, &index);
  attempt(proof);
  FOR_EACH(ProofGoal, goal, proof->goals) {
    goal->is_explained = false;
    if (proof_goal_status(goal) != CLAIM_PROVED &&
        find_candidate(candidates, &goal->goal, &index)) {
      g_debug("not proved: %s", goal->goal.clause->text);
      g_ptr_array_remove_index(candidates, index);
    }
  }
  return candidates->len == count;
}

Proof *trial_run(const Hunt *hunt, const Proof *attempted) {
  Arena *arena = hunt->arena;
  Haul haul = {.chosen = propose(hunt, attempted), .variants = arena_pointer_map(arena)};
  for (unsigned round = 0; round < MOST_ROUNDS && haul.chosen->len; round++) {
    g_debug("%s: a trial of %u candidates", hunt->function->name, haul.chosen->len);
    Additions *additions = ARENA_NEW(arena, Additions);
    *additions = hunt_additions(hunt, &haul);
    Proof *proof = proof_new(arena, hunt->prover, hunt->function, additions);
    if (conditions_are_void(proof->conditions))
      break;
    if (drop_unproved(proof, haul.chosen)) {
      attempt(proof);
      return proof;
    }
  }
  return NULL;
}
