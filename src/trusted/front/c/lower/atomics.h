// The atomic operations of C11 and GCC, as they behave with one thread.
#pragma once

#include "front/c/lower/lowering.h"

// False if `name` is no such operation. `node` is a call, or clang's expression for one.
bool lower_atomic(Lowering *lowering, const Node *node, const char *name, const Expr **result);
