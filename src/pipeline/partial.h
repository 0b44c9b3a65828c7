#pragma once

#include "base/settings.h"
#include "core/program.h"

// Whether the function's proof leaves open that it ends: nothing asks for that, and it or a callee
// that it inlines has a loop or recursion with no written measure.
bool proof_is_partial(const Program *program, const Settings *settings, const Function *function);
