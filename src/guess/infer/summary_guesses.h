// Guesses at the contract of a recursive function, from its code and from runs of it.
#pragma once

#include "infer/shape.h"

typedef enum {
  SUMMARY_PLAIN,  // bounds, validity and linear equations
  SUMMARY_CASES,  // those under a premise, and products and parities
  SUMMARY_TABLES, // the result for each small argument
  SUMMARY_TIERS,
} SummaryTier;

typedef struct {
  const Function *function;
  bool has_known_callers; // so that it may have preconditions
  GPtrArray *constants;   // Expr: the numbers in it and in its callers
  GPtrArray *samples;     // Snapshot: where its calls returned
  Shape *shape;

  // Expr: the guesses so far, which no sample refutes.
  GPtrArray *requires, *ensures;
  unsigned first_row; // of the table among `ensures`; UINT_MAX if there is none
} Summary;

// `users` holds the Function that call it from outside its recursion.
Summary *summary_new(Arena *arena, const Program *program, const Function *function,
                     const GPtrArray *users);
// Runs the function and fills in the samples of each Summary. Returns whether a run breaks a goal.
bool summaries_sample(Arena *arena, const Program *program, const GPtrArray *summaries,
                      const Function *function);
void summary_extend(Summary *summary, SummaryTier tier);
