// The pointers in memory that a callee tests, converts or returns. Its own proof takes for granted
// that they do not dangle.
#pragma once

#include "front/c/finish/optional.h"

// Finds them for the callees of the function. It needs their checks, so it comes before any is
// dropped.
void examined_find(Placing *placing, const Function *function);
// Checks those that the call can name.
void examined_check_call(Placing *placing, const Stmt *call);
