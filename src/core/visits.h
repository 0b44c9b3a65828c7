// Which functions' bodies the engines have gone through, in this process and in its workers.
#pragma once

#include "core/program.h"

// Starts a new record, which lasts as long as the arena.
void visits_begin(Arena *arena, const Program *program);
// Does nothing while there is no record.
void visits_note(const Function *function);
bool visits_hold(const Function *function);
