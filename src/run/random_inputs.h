// Seeded inputs made without a solver, for testing and for sampling states.
#pragma once

#include "run/inputs.h"

// Integers are mostly at most `scale` in size, or near a constant of the function or a limit of
// their type. Blocks are as large as the precondition asks. Returns NULL if a few tries give nothing
// that surely meets the precondition.
Inputs *inputs_random(Arena *arena, const Program *program, const Function *function,
                      uint32_t seed, long scale);
