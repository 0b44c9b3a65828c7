// Inline assembly.
#pragma once

#include "front/c/lower/lowering.h"

// `contract` is that of the statement, and may be NULL.
void lower_assembly(Lowering *lowering, const Node *node, const Contract *contract);
