#include "prove/siblings.h"

static bool helps_siblings(const Goal *goal) {
  return goal->clause && goal->clause->role == CLAUSE_ASSERT &&
         (goal->kind == GOAL_ENSURES || goal->kind == GOAL_REQUIRES ||
          goal->kind == GOAL_INVARIANT_INIT || goal->kind == GOAL_INVARIANT_STEP);
}

static bool are_at_one_point(const Obligation *a, const Obligation *b) {
  return a->state == b->state && a->goal.statement == b->goal.statement &&
         a->goal.site == b->goal.site;
}

typedef struct {
  Claim *claim;
  ProofGoal *goal;
  const Obligation *failed; // the first at its point
  const ProofGoal *cause;   // of that
} Doubt;

static GPtrArray *find_doubts(Arena *arena, const Proof *proof) {
  GHashTable *owners = arena_pointer_map(arena);
  GHashTable *claims = arena_pointer_map(arena);
  FOR_EACH(ProofGoal, goal, proof->goals)
    for (unsigned i = 0; i < goal->claims->len; i++) {
      g_hash_table_insert(claims, goal->obligations->pdata[i], goal->claims->pdata[i]);
      g_hash_table_insert(owners, goal->claims->pdata[i], goal);
    }
  GPtrArray *doubts = arena_list(arena);
  const Obligation *failed = NULL;
  const ProofGoal *cause = NULL;
  FOR_EACH(const Obligation, obligation, proof->conditions->obligations) {
    Claim *claim = g_hash_table_lookup(claims, obligation);
    if (!claim)
      continue;
    ProofGoal *goal = g_hash_table_lookup(owners, claim);
    failed = failed && are_at_one_point(failed, obligation) ? failed : NULL;
    if (failed && claim->status == CLAIM_PROVED && proof_goal_status(goal) == CLAIM_PROVED) {
      list_add(doubts, arena_copy(arena, &(Doubt){claim, goal, failed, cause}, sizeof(Doubt)));
    } else if (!failed && claim->status != CLAIM_PROVED && helps_siblings(&goal->goal)) {
      failed = obligation;
      cause = goal;
    }
  }
  return doubts;
}

GHashTable *siblings_in_doubt(Arena *arena, const Proof *proof) {
  GHashTable *goals = arena_pointer_map(arena);
  const GPtrArray *doubts = find_doubts(arena, proof);
  FOR_EACH(const Doubt, doubt, doubts)
    g_hash_table_add(goals, doubt->goal);
  return goals;
}

GHashTable *siblings_reconsider(Arena *arena, Proof *proof) {
  const GPtrArray *doubts = find_doubts(arena, proof);
  GPtrArray *claims = arena_list(arena);
  FOR_EACH(const Doubt, doubt, doubts) {
    Claim *claim = doubt->claim;
    *claim = (Claim){doubt->failed->fact_count, claim->guard, .formula = claim->formula};
    list_add(claims, claim);
  }
  if (claims->len > 0)
    tactic_prove(&proof->problem, claims, proof->function->is_vast ? EFFORT_LEAST : EFFORT_QUICK);
  GHashTable *causes = arena_pointer_map(arena);
  FOR_EACH(const Doubt, doubt, doubts)
    if (doubt->claim->status != CLAIM_PROVED)
      g_hash_table_insert(causes, doubt->goal, (void *)doubt->cause);
  return causes;
}
