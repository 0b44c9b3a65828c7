#pragma once

#include "front/c/lower/lowering.h"

// False if `name` is an ordinary function. `result` is NULL for void.
bool lower_builtin(Lowering *lowering, const Node *call, const char *name, const Expr **result);
