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

GHashTable *siblings_reconsider(Arena *arena, Proof *proof) {
  GHashTable *owners = arena_pointer_map(arena), *causes = arena_pointer_map(arena);
  GHashTable *claims = arena_pointer_map(arena);
  FOR_EACH(ProofGoal, goal, proof->goals)
    for (unsigned i = 0; i < goal->claims->len; i++) {
      g_hash_table_insert(claims, goal->obligations->pdata[i], goal->claims->pdata[i]);
      g_hash_table_insert(owners, goal->claims->pdata[i], goal);
    }
  GPtrArray *doubted = arena_list(arena), *points = arena_list(arena),
            *failures = arena_list(arena);
  const Obligation *failed = NULL;
  const ProofGoal *cause = NULL;
  FOR_EACH(const Obligation, obligation, proof->conditions->obligations) {
    Claim *claim = g_hash_table_lookup(claims, obligation);
    if (!claim)
      continue;
    ProofGoal *goal = g_hash_table_lookup(owners, claim);
    failed = failed && are_at_one_point(failed, obligation) ? failed : NULL;
    if (failed && claim->status == CLAIM_PROVED && proof_goal_status(goal) == CLAIM_PROVED) {
      list_add(doubted, claim);
      list_add(points, failed);
      list_add(failures, cause);
    } else if (!failed && claim->status != CLAIM_PROVED && helps_siblings(&goal->goal)) {
      failed = obligation;
      cause = goal;
    }
  }
  for (unsigned i = 0; i < doubted->len; i++) {
    Claim *claim = doubted->pdata[i];
    *claim = (Claim){((const Obligation *)points->pdata[i])->fact_count, claim->guard,
                     .formula = claim->formula};
  }
  if (doubted->len > 0)
    tactic_prove(&proof->problem, doubted, EFFORT_QUICK);
  for (unsigned i = 0; i < doubted->len; i++)
    if (((const Claim *)doubted->pdata[i])->status != CLAIM_PROVED)
      g_hash_table_insert(causes, g_hash_table_lookup(owners, doubted->pdata[i]),
                          failures->pdata[i]);
  return causes;
}
