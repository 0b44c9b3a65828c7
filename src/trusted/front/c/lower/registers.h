#pragma once

#include "front/c/lower/lowering.h"

// Whether the pointer is into no object, but an address such as a device has. A condition.
const Expr *is_plain_address(Lowering *lowering, const Expr *pointer, Range range);
// A condition.
const Expr *is_device_register(Lowering *lowering, const Expr *place, const Node *node);
// Shows the analysis that an address in `value` leaves the program, as one does for a transfer.
void hand_to_device(Lowering *lowering, const Expr *value, Range range);
