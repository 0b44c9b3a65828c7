// A measure for code that walks a list or a tree which its annotations describe, where none is
// written: how many nodes lie below the pointers that it moves.
#pragma once

#include "core/program.h"

// Each is NULL if nothing suggests one.
const Measure *depth_of_loop(const Program *program, const Function *function, const Stmt *loop);
const Measure *depth_of_recursion(const Program *program, const Function *function);
