// Frames for loops and functions that have none written: a superset of what they can change.
#pragma once

#include "core/program.h"

typedef struct Frames Frames; // remembers each answer

Frames *frames_new(Arena *arena, const Program *program);
// From now on no location is named through memory: any write may change any cell's type too.
void frames_distrust_memory(Frames *frames);
// Its locations are read at the loop's entry. They leave out the loop's own locals, and what is
// written only on the way out of it.
const Frame *frames_of_loop(Frames *frames, const Stmt *loop);
// The written frame if there is one without a condition. Read at the function's entry.
const Frame *frames_of_function(Frames *frames, const Function *function);

// The first frame among `frames` (Frame) that has no condition, or NULL.
const Frame *frames_unconditional(const GPtrArray *frames);
