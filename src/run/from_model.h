// Turns a solver's model of a function's conditions into inputs.
#pragma once

#include "prove/conditions.h"
#include "run/inputs.h"
#include "solver/solver.h"

// It runs the function, and asks the model for each value as the run needs it. Events whose guards
// hold become the choices. Small blocks are then filled in whole. The result no longer needs the
// model, and is never NULL; run_function tells what it does.
Inputs *inputs_from_model(Arena *arena, const Program *program, const Function *function,
                          const Conditions *conditions, Model *model);
