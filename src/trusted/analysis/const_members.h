// Constants that the memory model does not keep from being written.
#pragma once

#include "core/program.h"

// The variable is `const`, but also `volatile`, so its block is not read-only.
void const_members_note_volatile(const Program *program, const Variable *variable);
