// `i++ + i` is undefined, whatever each order gives: a scalar may not be changed in one operand and
// used in another, but inside a call.
#pragma once

#include "front/c/lower/order.h"

// These follow the operands, which were emitted from position `start` of the current list on.
void check_sequenced(Lowering *lowering, const Node *parent, const Operand *operands,
                     unsigned count, unsigned start);
// For `target = value`, whose own write is not sequenced after those in `value`.
void check_single_assignment(Lowering *lowering, const Operand *target, const Operand *value,
                             unsigned start);
