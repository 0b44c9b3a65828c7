// Shape analysis: runs a function that builds its own lists and trees on abstract heaps, which
// stand for structures of every size, until no loop meets a new one. docs/heaps.md has the
// argument.
#pragma once

#include "core/program.h"

typedef struct Shapes Shapes;

// Whether the function allocates in a loop, and so is worth the analysis.
bool shapes_may_help(Arena *arena, const Program *program, const Function *function);
// The first try, or with `last` the next and dearer one. NULL if there is no more to be gained.
const Shapes *shapes_analyse(Arena *arena, const Program *program, const Function *function,
                             const Shapes *last);
// Whether no assertion or run-time check can fail.
bool shapes_prove_all(const Shapes *shapes);
// Whether the goal holds on every execution that breaks no assertion before it.
bool shapes_prove(const Shapes *shapes, const Goal *goal);
