// Looks for failures of any kind by tests that are bred for coverage. It needs no goals and no
// solver, so its cost does not grow with what a function would inline.
#pragma once

#include "diagnose/diagnose.h"

typedef struct {
  double seconds;      // roughly, as it counts the interpreter's steps. It ends sooner if stale.
  const json_t *texts; // to start from, each a list of bytes; may be NULL
} TestPlan;

typedef struct {
  const Function *function;
  bool (*counts)(const Goal *goal, void *data); // whether a failure of it is to be reported
  void *data;
  TestPlan plan;
} Fuzzing;

// Failure: each with a bug as its finding, which the arena owns. That also has the "texts" of
// its test.
GPtrArray *diagnose_by_fuzzing(Arena *arena, const Prover *prover, const Fuzzing *fuzzing);
