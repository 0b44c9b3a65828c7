#pragma once

#include "front/c/lower/order.h"

bool is_scheduling(const Lowering *lowering);
void schedule_operands(Lowering *lowering, const Node *parent, Operand *operands, unsigned count);
// While scheduling, takes each value that has been lowered, and returns what stands for it.
const Expr *schedule_value(Lowering *lowering, const Node *node, const Expr *value);
