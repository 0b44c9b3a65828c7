// --whole-program: what follows from there being no code but that of the run's files.
#pragma once

#include "base/diagnostics.h"
#include "base/settings.h"
#include "core/program.h"
#include "pipeline/progress.h"

// Changes the program, which is then verified like any other: globals that nothing writes become
// constants, and contracts get the preconditions that all their calls meet.
void whole_program_narrow(Program *program, const Settings *settings, Diagnostics *diagnostics,
                          const Progress *progress);
// Whether the run's limit came before all its calls were tried, so that it may lack preconditions.
bool whole_program_is_cut_off(const Program *program, const Function *function);
