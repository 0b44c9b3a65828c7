// The preconditions that code takes for granted, read off its own checks. They are guesses: each
// is tried on a failing input, and by a proof, before anyone is told of it.
#pragma once

#include "infer/demands.h"

typedef struct {
  const Expr *predicate; // NULL if no simple clause says it
  const Expr *narrower;  // the same, but only on the paths that need it; may be NULL
  const Expr *subject;   // the pointer that it is about; may be NULL
  // It is a convention, such as that a pointer is valid. The others ask exactly what one operation
  // needs, which may as well be a fault in the code.
  bool is_usual;
  GPtrArray *demands; // Demand: those that it answers
} Need;

// Need: those that the written precondition says nothing of, in the order of the code.
GPtrArray *needs_of(Arena *arena, const Program *program, const Function *function);
bool need_answers(const Need *need, const Goal *goal);
// Whether a usual one that has a predicate answers it.
bool needs_cover(const GPtrArray *needs, const Goal *goal);
