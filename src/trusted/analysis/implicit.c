#include "analysis/implicit.h"

static const char LIFETIMES[] = "it allocates and frees only what its contract names";

const Clause *implicit_clause(const Program *program, const void *memo_key, const void *owner,
                              GoalKind kind, Range range, const char *text) {
  GHashTable *clauses = program_memo(program, memo_key);
  Clause *clause = g_hash_table_lookup(clauses, owner);
  if (!clause) {
    clause = clause_new(program->arena, kind, NULL, range);
    clause->text = text;
    g_hash_table_insert(clauses, (void *)owner, clause);
  }
  return clause;
}

const Clause *lifetimes_clause(const Program *program, const void *contract, Range range) {
  return implicit_clause(program, LIFETIMES, contract, GOAL_ASSIGNS, range, LIFETIMES);
}

bool clause_is_about_lifetimes(const Clause *clause) {
  return clause && clause->text == LIFETIMES;
}

Goal leak_goal(const Program *program, const Function *function) {
  static const char text[] = "no block is lost";
  return (Goal){.kind = GOAL_LEAK,
                .clause =
                    implicit_clause(program, text, function, GOAL_LEAK, function->range, text)};
}
