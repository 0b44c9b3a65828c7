// One path of a symbolic execution. There is no executor here: each trail runs conditions_generate
// afresh, steers it along a route, and stops it at the first fork that the route does not settle.
//
// A fork is a test, a run-time check, an assertion or an assumption that can go both ways, or the
// question whether two pointers meet.
#pragma once

#include "explore/display.h"
#include "prove/conditions.h"

enum { TRAIL_MOST_STEPS = 20000 };

typedef struct {
  const Program *program;
  const Function *function;
  const Settings *settings;
  unsigned unroll; // a loop is cut after this many iterations with a fork, recursion at this depth
  unsigned most_leaves;
  Terms *terms;
  Solver *solver, *prover; // for SOLVER_SEARCH and SOLVER_PROVE; they hold nothing between uses
  unsigned expand;         // as in ConditionOptions
} Explorer;

typedef struct {
  bool holds, is_fork;
} Turn;

// What the user assumes before the statement that is `step`-th on the path.
typedef struct {
  unsigned step;
  const Expr *predicate;
} Assumed;

typedef struct {
  GPtrArray *turns;   // Turn: one for each test whose answer was not yet known
  GPtrArray *assumed; // Assumed
} Route;

typedef enum {
  END_FORK,
  END_PAUSE,
  END_RETURN,
  END_EXIT,
  END_ERROR,
  END_BLOCKED, // by an assumption that is false
  END_CUT,
  END_UNSUPPORTED,
} End;

typedef struct {
  Term term;
  const char *text;
} Constraint;

typedef struct {
  const Stmt *statement;
  bool is_taken;
} Decision;

typedef struct {
  End end;
  Route route; // as far as it got
  const Conditions *conditions;
  Display *display;
  GPtrArray *constraints; // Constraint: the path condition, one for each fork and Assumed
  GPtrArray *decisions;   // Decision: each STMT_IF passed
  // Where it stopped. Its executions are those that meet the facts, `guard` and the constraints.
  unsigned step, fact_count;
  Term guard;
  const Stmt *statement, *last_input;
  Range user_range; // of the latest statement outside the library
  const State *state;
  Goal goal;    // of END_ERROR, and of an END_FORK at a check
  Value result; // of END_RETURN and END_EXIT; its type is NULL if there is none
  Test fork;    // of END_FORK
  bool is_at_assumption;
  Answer answers[2]; // of END_FORK: whether it can fail, and whether it can hold
} Trail;

// These make and free its solvers.
void explorer_start(Explorer *explorer);
void explorer_end(Explorer *explorer);

Route route_new(Arena *arena);
// Copies, with one more fork or assumption.
Route route_turn(Arena *arena, Route route, bool holds);
Route route_assume(Arena *arena, Route route, Assumed assumed);

// Unless `pause_step` is 0, it pauses before the first of the user's statements from that step on.
Trail *trail_follow(const Explorer *explorer, Route route, unsigned pause_step);
// Term: all that holds where it stopped.
GPtrArray *trail_premises(const Trail *trail);
// Whether the solver's other mode shows that they exclude `condition`.
bool trail_excludes(const Explorer *explorer, const Trail *trail, Term condition);
// Whether the premises have a model.
Answer trail_is_feasible(const Explorer *explorer, const Trail *trail);
// Calls `use` with a model whose numbers and blocks are small, and with the trail that it belongs
// to, which may be a twin with its quantifiers expanded. Returns whether there is a model.
bool trail_sample(const Explorer *explorer, const Trail *trail,
                  void (*use)(const Trail *trail, Model *model, void *data), void *data);
