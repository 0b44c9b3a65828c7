// Houdini's algorithm over several functions at once, for guessed contracts and the invariants of
// the loops round their calls. Each guess is checked wherever it is owed, and is assumed under a
// switch, so the conditions are generated once.
#pragma once

#include "infer/guesses.h"
#include "prove/proof.h"

typedef struct {
  const Function *function; // whose contract it belongs to; NULL for an invariant
  const Stmt *loop;
  GoalKind kind; // GOAL_REQUIRES, GOAL_ENSURES or GOAL_INVARIANT_INIT
  const Expr *predicate;
  bool is_row; // of a table, whose rows are too many to weigh one by one
} JointGuess;

typedef struct {
  unsigned open, met; // how many of the functions' own goals stay open; and hold thanks to guesses
  GPtrArray *needed;  // JointGuess: enough for those, and inductive
  GPtrArray *inductive; // JointGuess: all that hold
} JointResult;

// `functions` are those whose proofs are looked at, with the `measures` of Additions.decreases,
// which may be NULL. False if it runs out of `seconds`.
bool joint_select(Arena *arena, const Prover *prover, const GPtrArray *functions,
                  const GPtrArray *guesses, GHashTable *measures, double seconds,
                  JointResult *result);
