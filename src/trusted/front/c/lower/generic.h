#pragma once

#include "front/c/lower/lowering.h"

// NULL if it cannot be told.
const Node *selected_arm(Lowering *lowering, const Node *selection);
