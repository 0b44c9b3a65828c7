// Which rule on memory a false check breaks, and by how much.
#pragma once

#include "run/interpreter.h"

typedef struct {
  const char *deed;   // follows "this can": "read through a null pointer"
  const char *detail; // "it goes 1 element past the end of t, which has 2"; may be NULL
} Fault;

// `deed` is NULL if the clause, which is false at `at`, is about no such rule.
Fault snapshot_fault(const Snapshot *at, const Clause *clause);
