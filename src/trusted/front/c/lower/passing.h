// Whether a call passes what its callee takes. The caller may have seen no prototype, or another
// one than the definition has, and the machine converts nothing on the way.
#pragma once

#include "front/c/lower/lowering.h"

// The Type of each argument as it is passed.
typedef struct {
  const GPtrArray *named;
  const GPtrArray *rest; // NULL unless the caller has seen a prototype with `...`
} Passed;

const Passed *types_passed(Lowering *lowering, const Node *call);
// `types` is NULL for a call that lowering has made up.
bool callee_takes(const Loader *loader, const Function *callee, const Passed *types);
