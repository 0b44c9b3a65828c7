#pragma once

#include "front/c/lower/lowering.h"

// A static local needs its `owner`.
Variable *c_variable_of(Loader *loader, Cursor declaration, const Function *owner);
const Expr *string_object(Lowering *lowering, const Node *literal);
// Whether the declaration that `mention` names disagrees with the one that made the global.
bool c_is_declared_otherwise(Loader *loader, const Variable *global, Cursor mention);
