#include "core/contract.h"

const char *goal_kind_name(GoalKind kind) {
  static const char *const names[] = {
      [GOAL_ENSURES] = "ensures",
      [GOAL_REQUIRES] = "requires",
      [GOAL_ASSERT] = "assert",
      [GOAL_ASSIGNS] = "assigns",
      [GOAL_INVARIANT_INIT] = "invariant-init",
      [GOAL_INVARIANT_STEP] = "invariant-step",
      [GOAL_LOOP_ASSIGNS] = "loop-assigns",
      [GOAL_VARIANT] = "variant",
      [GOAL_DECREASES] = "decreases",
      [GOAL_TERMINATES] = "terminates",
      [GOAL_COMPLETE] = "complete",
      [GOAL_DISJOINT] = "disjoint",
      [GOAL_LEMMA] = "lemma",
      [GOAL_OVERFLOW] = "overflow",
      [GOAL_DIVISION] = "division",
      [GOAL_SHIFT] = "shift",
      [GOAL_MEMORY] = "memory",
      [GOAL_INITIALIZED] = "initialized",
      [GOAL_RETURN] = "return",
  };
  return names[kind];
}

const char *check_name(Check check) {
  static const char *const names[] = {
      [CHECK_POINTER_ARITHMETIC] = "pointer-arithmetic",
      [CHECK_DANGLING] = "dangling",
      [CHECK_SUBOBJECT] = "subobject",
      [CHECK_ALIASING] = "aliasing",
      [CHECK_NULL_EMPTY] = "null-empty",
  };
  return names[check];
}

Clause *clause_new(Arena *arena, GoalKind kind, const Expr *predicate, Range range) {
  Clause *clause = ARENA_NEW(arena, Clause);
  *clause = (Clause){.kind = kind, .predicate = predicate, .range = range, .whole = range};
  return clause;
}

void clause_add_conjuncts(Arena *arena, const Clause *whole, GPtrArray *clauses) {
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  expr_split(arena, whole->predicate, conjuncts);
  FOR_EACH(const Expr, conjunct, conjuncts) {
    Clause *clause = arena_copy(arena, whole, sizeof *whole);
    clause->predicate = conjunct;
    if (conjuncts->len > 1 && conjunct->range.file)
      clause->range = conjunct->range;
    list_add(clauses, clause);
  }
}

const char *clause_text(Arena *arena, const Clause *clause) {
  return clause->text ? clause->text : range_text(arena, clause->range);
}
