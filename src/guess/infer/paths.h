// A rough symbolic run of statements, in the user's own terms, to take guesses from. It ignores
// aliasing. Expressions speak of the state where the run started; a value that it cannot follow is
// a temporary variable, which no annotation can name. Where a loop or a merge lost the value, the
// variable's `initializer` is what the place held before, on one of the paths.
#pragma once

#include "analysis/frames.h"
#include "infer/forms.h"

typedef struct {
  const Expr *place, *value;
} PathWrite;

typedef struct {
  GPtrArray *bindings;   // PathWrite: the last value of each place that changed
  GPtrArray *writes;     // PathWrite: each write to an element or through a pointer, in order
  GPtrArray *conditions; // Expr
  const Expr *result;    // of a path that returned
} Path;

typedef struct {
  Arena *arena;
  const Program *program;
  Frames *frames;
  unsigned width; // more paths than this are merged into one
  void *data;
  // Sees each loop, and a path that enters it. May be NULL.
  void (*on_loop)(const Stmt *loop, const Path *entry, void *data);
  GPtrArray *checks;   // Expr: gets each assertion, run-time check and callee's precondition
  GPtrArray *returned; // Path: gets those that return
  // These may be NULL too. They see each check, in place of `checks`, and each value that is
  // tested, assigned or returned.
  void (*on_check)(const Stmt *statement, const Clause *clause, const Expr *check, const Path *path,
                   void *data);
  void (*on_value)(const Expr *value, bool is_in_callee, void *data);
  // After a loop's body: what its places held at the top (PathWrite), and each Path that goes
  // round.
  void (*on_turn)(const GPtrArray *tops, const GPtrArray *again, void *data);
  const bool *is_over; // once this is set, every path ends; may be NULL
} PathWalk;

// Path: those that reach the end of `body`. The walk's two lists are made here.
GPtrArray *paths_through(PathWalk *walk, const Stmt *body);
// The value of an lvalue at the end of the path; NULL if it did not change.
const Expr *path_lookup(const Path *path, const Expr *place);
// What a loop may change, by its code or by its own `loop assigns`. Expr.
GPtrArray *paths_loop_locations(Arena *arena, Frames *frames, const Stmt *loop);
