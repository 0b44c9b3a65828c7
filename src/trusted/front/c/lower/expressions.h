#pragma once

#include "front/c/lower/lowering.h"

const Expr *lower_value(Lowering *lowering, const Node *node);
const Expr *lower_condition(Lowering *lowering, const Node *node);
void lower_effects(Lowering *lowering, const Node *node);
const Type *c_type_of(Lowering *lowering, const Node *node);
const Type *c_promoted(Lowering *lowering, const Type *type);
