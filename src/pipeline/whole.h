// --whole-program: what follows from there being no code but that of the run's files.
#pragma once

#include "analysis/frames.h"
#include "base/diagnostics.h"
#include "base/settings.h"

// Changes the program, which is then verified like any other: globals that nothing writes become
// constants, and contracts get the preconditions that all their calls meet.
void whole_program_narrow(Program *program, const Settings *settings, Diagnostics *diagnostics);

// constants.c. This part is trusted.
void constants_find(Program *program);

// habits.c: guesses, which are checked.
// Expr: what the function may take for granted beyond its contract. Its callees come first, since
// it inherits what they require.
GPtrArray *habits_preconditions(const Program *program, Frames *frames, const Function *function);
// Adds to each loop the invariant that a pointer which it only moves stays in its block.
void habits_add_invariants(const Program *program, const Function *function);
