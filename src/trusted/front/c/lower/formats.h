// The printf and scanf families. A contract cannot speak of variable arguments, so each format gets
// a version of its function with a parameter for each conversion, written as C and ACSL.
#pragma once

#include "front/c/lower/lowering.h"

// The version of `callee` for this call, whose `arguments` it adjusts; else `callee` itself.
const Function *version_for_format(Lowering *lowering, const Node *call, const Function *callee,
                                   const char *name, GPtrArray *arguments);
