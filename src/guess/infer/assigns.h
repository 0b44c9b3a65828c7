// A `loop assigns` that a person would write.
#pragma once

#include "infer/shape.h"

// NULL if the loop has its own, or changes something that cannot be named. An array is narrowed to
// the range that the function's contract gives it, which is a guess.
const Frame *assigns_of_loop(const Shape *shape);
// The frame of a clause that nobody wrote, reported at `range`.
const Frame *assigns_frame(Arena *arena, GoalKind kind, GPtrArray *locations, Range range);
