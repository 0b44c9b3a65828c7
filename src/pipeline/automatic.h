// --auto: gives a program its contracts before it is verified.
#pragma once

#include "base/settings.h"
#include "core/program.h"
#include "pipeline/progress.h"

// Does nothing the second time. `progress` may be NULL.
void automatic_prepare(Program *program, const Settings *settings, const Progress *progress);
// Of a helper with a summary, which has been verified already; else NULL. It is borrowed.
json_t *automatic_outcome(const Program *program, const Function *function);
