// --whole-program: what follows from there being no code but that of the run's files.
#pragma once

#include "base/diagnostics.h"
#include "base/settings.h"
#include "core/program.h"

// Changes the program, which is then verified like any other: globals that nothing writes become
// constants, and contracts get the preconditions that all their calls meet.
void whole_program_narrow(Program *program, const Settings *settings, Diagnostics *diagnostics);
