// Volatile places that a `volatile` clause gives a model: each access calls its function.
#pragma once

#include "front/c/lower/lowering.h"

// The value of a volatile read.
const Expr *read_port(Lowering *lowering, const Expr *place, const Node *node);
// Goes with a write of `value`.
void write_port(Lowering *lowering, const Expr *place, const Expr *value, const Node *node);
