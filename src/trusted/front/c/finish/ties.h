// An annotation that compares two pointers lets whoever assumes it reach by the one what it may
// reach by the other. So whoever proves it shows that no inner array stands in the way.
#pragma once

#include "front/c/finish/optional.h"

// What that asks of one of the `claims`: the invariants of `loop`, or with NULL the postconditions.
// It may be plainly true.
const Expr *ties_of_claim(Lowering *lowering, const Expr *predicate, const GPtrArray *claims,
                          const Loop *loop);
// The same for a part of the callee's precondition, in the callee's terms.
const Expr *ties_of_precondition(Lowering *lowering, const Function *callee, const Expr *predicate);
