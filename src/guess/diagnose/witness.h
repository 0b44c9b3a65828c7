// Inputs whose run breaks a goal, and making them small.
#pragma once

#include "run/interpreter.h"

typedef struct {
  const Program *program;
  const Lemma *lemma; // NULL for a function
  Goal goal;
  Inputs *inputs;
  bool is_total;           // the function must end whatever its contract says
  bool passes_annotations; // other goals break first
  // A model says that the goal is false, so it is broken also where its value is undefined.
  bool is_from_model;
  bool keeps_outcomes; // they meet invariants that the interpreter does not know of
  bool stays_inside;   // as in RunOptions
  const Expr *trap;    // as in RunOptions, for the goal's loop; may be NULL
  unsigned long step_limit;
} Witness;

// `options` may be NULL; the witness overrides part of them.
Run *witness_run(Arena *arena, const Witness *witness, const RunOptions *options);
// How the run breaks the goal. NULL if it does not, or if it may not be a run that counts.
const Breach *witness_breach(Arena *arena, const Witness *witness, const Run *run);
// Changes the inputs, for as long as that makes them simpler and they still break the goal.
void witness_shrink(Arena *arena, const Witness *witness);

// As the site of a goal of a callee, it stands for every call.
const Stmt *site_anywhere(void);
// Whether `met`, which arises in a callee's own code if `is_foreign`, is an instance of `goal`.
bool goal_is_met_as(const Goal *goal, const Goal *met, bool is_foreign);
// Whether it asks that a loop or call ends, with no pair of measures to compare.
bool goal_asks_for_end(const Goal *goal);
// Whether only a contract says what the statement does.
bool statement_is_opaque(const Stmt *statement);
// Whether it calls outside code whose outcome is an input, and so is never blamed.
bool statement_is_callback(const Stmt *statement);
// The same inputs without the outcomes of loops and calls that can run for real.
Inputs *inputs_for_real(Arena *arena, const Inputs *inputs);
bool inputs_use_contracts(const Inputs *inputs);
bool run_uses_contracts(const Run *run);
