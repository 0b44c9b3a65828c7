#pragma once

#include "front/c/lower/lowering.h"

// A condition.
const Expr *is_device_register(Lowering *lowering, const Expr *place, const Node *node);
