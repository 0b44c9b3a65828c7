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
      [GOAL_LEAK] = "leak",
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
      [CHECK_INITIALIZED] = "initialized",
      [CHECK_ALLOCATION] = "allocation",
  };
  return names[check];
}

Clause *clause_new(Arena *arena, GoalKind kind, const Expr *predicate, Range range) {
  Clause *clause = ARENA_NEW(arena, Clause);
  *clause = (Clause){.kind = kind, .predicate = predicate, .range = range, .whole = range};
  return clause;
}

bool frames_name_any(const GPtrArray *frames) {
  FOR_EACH(const Frame, frame, frames)
    if (frame->locations->len > 0)
      return true;
  return false;
}

const char *clause_text(Arena *arena, const Clause *clause) {
  return clause->text ? clause->text : range_text(arena, clause->range);
}
