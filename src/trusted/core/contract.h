// What code promises. Behaviors are gone by now: their clauses carry their `assumes` as a premise.
// Every list may be NULL, for empty.
#pragma once

#include "core/expr.h"

typedef enum {
  GOAL_ENSURES,
  GOAL_REQUIRES,
  GOAL_ASSERT,
  GOAL_ASSIGNS,
  GOAL_INVARIANT_INIT,
  GOAL_INVARIANT_STEP,
  GOAL_LOOP_ASSIGNS,
  GOAL_VARIANT,
  GOAL_DECREASES,
  GOAL_TERMINATES,
  GOAL_COMPLETE,
  GOAL_DISJOINT,
  GOAL_LEMMA,
  GOAL_OVERFLOW,
  GOAL_DIVISION,
  GOAL_SHIFT,
  GOAL_MEMORY,
  GOAL_INITIALIZED,
  GOAL_RETURN,
  GOAL_LEAK,
} GoalKind;

const char *goal_kind_name(GoalKind kind); // as in the JSON report

// The run-time checks that --no-check can leave out.
typedef enum {
  CHECK_NONE,
  CHECK_POINTER_ARITHMETIC,
  CHECK_DANGLING,
  CHECK_SUBOBJECT,
  CHECK_ALIASING,
  CHECK_NULL_EMPTY,
  CHECK_INITIALIZED, // its goals have a kind of their own
  CHECK_ALLOCATION,  // no goal, but that code must cope with a null from malloc
  CHECK_COUNT,
} Check;

const char *check_name(Check check); // as on the command line; NULL for CHECK_NONE

typedef enum {
  CLAUSE_ASSERT, // proved, then assumed
  CLAUSE_CHECK,  // proved, never assumed
  CLAUSE_ADMIT,  // assumed, never proved
} ClauseRole;

// One conjunct of what the user wrote, or one run-time check.
typedef struct {
  GoalKind kind; // GOAL_INVARIANT_INIT for an invariant
  ClauseRole role;
  const Expr *predicate; // NULL in the clause that stands for a frame or a measure
  Range range;           // of the conjunct, or of the operation that is checked
  Range whole;           // of the whole clause, keyword included
  const char *name;      // as in `ensures name: ...`; may be NULL
  const char *behavior;  // may be NULL
  const char *text;      // says what must hold where `range` does not; may be NULL
  bool is_inferred;      // a precondition that nobody wrote, and that every call meets
  bool is_conventional;  // nobody wrote it: it is what --auto expects of outside callers
  bool is_cautious;      // asks more than C does, so a run that breaks it shows no bug
  Check check;
} Clause;

// Nothing outside `locations` differs afterwards, if `condition` held before. Objects that did not
// exist before are exempt, and so are a function's own parameters.
typedef struct {
  const Clause *clause;  // NULL in a computed frame
  const Expr *condition; // NULL for always
  GPtrArray *locations;  // Expr: lvalues and sets of lvalues
  // It restricts each write, even one that is undone, and a loop's is read at the loop's entry.
  bool is_strict;
  // Expr: the whole objects that some locations were written as, which a call forgets as well.
  GPtrArray *objects;
} Frame;

// Between the start of an iteration and the next, or a function's entry and a recursive call, some
// component falls from a value that is not negative, and those before it stay the same.
typedef struct {
  const Clause *clause;
  GPtrArray *components;         // Expr
  const LogicFunction *relation; // `for R`: one component, and R(old, new) must hold instead
  bool may_be_negative;          // each component has a machine type, and so a least value
} Measure;

// In a function's contract a parameter is the value that was passed, in every state. Frames and
// all but `ensures` and `exits` are read at the entry.
typedef struct {
  Range range;
  GPtrArray *requires;
  GPtrArray *typically; // narrows the search for bugs; no part of a proof
  GPtrArray *coverage;  // complete and disjoint behaviors
  GPtrArray *ensures;   // Clause, like the three above
  GPtrArray *exits;     // Clause of GOAL_ENSURES, for leaving through exit()
  GPtrArray *assigns;   // Frame; all hold. Computed if there is none without a condition.
  // Frame, whose locations are pointers; all hold. They are read at the exit, and at the entry.
  GPtrArray *allocations, *deallocations;
  const Clause *terminates;
  const Measure *decreases;
  const Label *old; // of a statement contract: the state before the statement
  bool is_inferred; // nobody wrote any of it
} Contract;

// Holds whenever control is at the top of the loop's body, before the test.
typedef struct {
  GPtrArray *invariants; // Clause
  GPtrArray *assigns;    // Frame: read at the top, and compared with the loop's entry
  // Frame, whose locations are pointers. They are read at the top, and at the loop's entry.
  GPtrArray *allocations, *deallocations;
  const Measure *variant;
  unsigned unrolled; // how many turns a proof is asked to follow one by one
  Range annotation;  // the comment that holds the last clause, if there is one
} LoopContract;

Clause *clause_new(Arena *arena, GoalKind kind, const Expr *predicate, Range range);
// Whether some Frame of the list has a location.
bool frames_name_any(const GPtrArray *frames);
const char *clause_text(Arena *arena, const Clause *clause);
