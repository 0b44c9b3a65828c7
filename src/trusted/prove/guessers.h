// How guesses enter a proof. Nothing that a guesser gives is taken on trust: each is proved like a
// written clause, and one that fails is dropped without a word.
#pragma once

#include "analysis/interface.h"

// An invariant that is of use only if `cell` may be unset, or in any case if that is NULL.
typedef struct {
  const Expr *predicate, *cell;
  GPtrArray
      *samples; // Expr: nor is it needed if these cells of its buffer are all set; may be NULL
} SetGuess;

// Facts about a loop that users take for granted, and that no ordinary clause says.
typedef struct {
  GPtrArray *invariants; // SetGuess: which cells the iterations so far have set
  GPtrArray *frames;     // each a list of locations: how far they have written
} LoopGuesses;

typedef struct {
  const Program *program;
  const Stmt *loop;
  const GPtrArray *invariants; // Clause: those that it has already
  const Contract *contract;    // of the function that holds it; may be NULL
  const Frame *computed;
  bool has_set_ranges; // so guesses at whole ranges of cells are cheap to prove
} LoopQuestion;

// A clause for an Initialization. Those of one `owner` are tried by rising `tier`: preconditions
// while a goal of that statement fails, and postconditions unless the one that is their owner
// holds. A precondition with no owner is for any goal, and one that the function owns is for
// `keeps`.
typedef struct {
  const Expr *predicate;
  const void *owner;
  const Clause *clause; // if not NULL, it is only for the goal that this clause of a callee gives
  unsigned tier;        // a precondition of tier 0 is taken at once
} CellGuess;

typedef struct {
  GPtrArray *needs, *sets; // CellGuess
} CellGuesses;

typedef struct {
  const Program *program;
  const Function *function;
  Given given;
  // Of a callee that is outside the function's own recursion.
  const Initialization *(*of_callee)(const Function *callee, Given given, void *data);
  void *data;
} CellQuestion;

typedef struct {
  LoopGuesses (*loop)(Arena *arena, const LoopQuestion *question);
  CellGuesses (*cells)(Arena *arena, const CellQuestion *question);
} Guessers;
