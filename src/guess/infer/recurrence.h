// Sets of states that a loop never leaves. The solver shows that a turn from any of them neither
// ends, breaks a goal, nor leads out of the set. For use inside a pool job.
#pragma once

#include "prove/proof.h"
#include "run/interpreter.h"

typedef struct Recurrence Recurrence;

// For the loop and site of the goal. NULL if the function's proof has no such loop.
Recurrence *recurrence_new(Arena *arena, const Prover *prover, const Function *function,
                           const Goal *goal);
// An annotation that holds of `sample`, a state at the loop's top, and then for ever if each nondet
// call gives `input`. NULL if none is found.
const Expr *recurrence_find(Recurrence *recurrence, const Snapshot *sample, long input);
