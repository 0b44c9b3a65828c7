// Looks for failures of any kind by tests that are bred for coverage. It needs no goals and no
// solver, so its cost does not grow with what a function would inline.
#pragma once

#include "diagnose/diagnose.h"

typedef struct {
  const Function *function;
  bool (*counts)(const Goal *goal, void *data); // whether a failure of it is to be reported
  void *data;
  unsigned long steps; // for all its runs. It stops sooner once they see nothing new.
} Fuzzing;

// Failure: each with a bug as its finding, which the arena owns.
GPtrArray *diagnose_by_fuzzing(Arena *arena, const Prover *prover, const Fuzzing *fuzzing);
