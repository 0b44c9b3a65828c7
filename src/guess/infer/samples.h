// Real runs on small random inputs. They refute most wrong guesses before any solver sees them.
#pragma once

#include "infer/shape.h"

// Fills the samples of each Shape. Returns the goals (Goal) that some run breaks.
GPtrArray *samples_collect(Arena *arena, const Program *program, const Function *function,
                           const GPtrArray *shapes);
