// The `breaks`, `continues` and `returns` clauses of a statement's contract.
#pragma once

#include "front/c/lower/lowering.h"

// Puts their assertions before each such jump out of `body`, which has just been lowered.
void check_jumps_out(Lowering *lowering, const Stmt *body, Abrupt abrupt);
