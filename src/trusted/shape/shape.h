// Shape analysis: runs a function that builds its own lists and trees on abstract heaps, which
// stand for structures of every size, until no loop meets a new one. docs/heaps.md has the
// argument.
#pragma once

#include "core/program.h"

typedef struct Shapes Shapes;

typedef struct {
  const Stmt *loop;
  GPtrArray *texts; // char: what each variable leads to at its top
} LoopShapes;

// Whether the function allocates in a loop or has a client, and so is worth the analysis.
bool shapes_may_help(Arena *arena, const Program *program, const Function *function);
// The first try, or with `last` the next and dearer one. NULL if there is no more to be gained.
Shapes *shapes_analyse(Arena *arena, const Program *program, const Function *function,
                       const Shapes *last);
// Finds which loops end because they walk or free a structure.
void shapes_watch_loops(Arena *arena, const Program *program, Shapes *shapes);
// LoopShapes; NULL unless the analysis came to its end.
const GPtrArray *shapes_of_loops(const Shapes *shapes);
// Whether no assertion or run-time check can fail.
bool shapes_prove_all(const Shapes *shapes);
// Whether the goal holds on every execution that breaks no assertion before it.
bool shapes_prove(const Shapes *shapes, const Goal *goal);
