// Whether a call passes what its callee takes. The caller may have seen no prototype, or another
// one than the definition has, and the machine converts nothing on the way.
#pragma once

#include "front/c/lower/lowering.h"

// The Type of each argument as it is passed, but for the variadic ones.
const GPtrArray *types_passed(Lowering *lowering, const Node *call);
// `passed` is NULL for a call that lowering has made up.
bool callee_takes(const Function *callee, const GPtrArray *passed);
