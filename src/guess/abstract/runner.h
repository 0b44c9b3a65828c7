// What the parts of the abstract interpreter share. A list of states (World) is their disjunction,
// and a function that takes one uses it up.
#pragma once

#include "abstract/abstract.h"
#include "abstract/meaning.h"
#include "analysis/frames.h"

typedef struct {
  Universe *universe;
  Arena *arena, *results;
  const Additions *additions;
  Frames *frames;
  GHashTable *watches;
  GHashTable *leaving;      // a block, a loop or a function to the states that leave it
  GHashTable *deaths;       // a statement to the temporaries that it is the last to use
  GHashTable *memories;     // a loop to what loops.c keeps of it
  const Function *function; // that is running
  unsigned width;           // more states than this are merged
  bool has_weakened;        // some loop's hulls have grown after they were used
} Runner;

static inline View runner_view(const Runner *runner, World *world) {
  return (View){runner->universe, world, NULL, NULL};
}
// The view's own world is ignored.
GPtrArray *runner_assume(Runner *runner, View view, GPtrArray *worlds, const GPtrArray *clauses);
GPtrArray *runner_run(Runner *runner, const Stmt *stmt, GPtrArray *worlds);
// Takes out the states that have left `target`. Never NULL.
GPtrArray *runner_take_leaving(Runner *runner, const void *target);

// loops.c
GPtrArray *runner_run_loop(Runner *runner, const Stmt *loop, GPtrArray *worlds);
