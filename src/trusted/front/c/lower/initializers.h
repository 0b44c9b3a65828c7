#pragma once

#include "front/c/lower/lowering.h"

const Expr *lower_initializer(Lowering *lowering, const Node *node, const Type *type);
