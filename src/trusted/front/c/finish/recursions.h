// The pointers that a precondition reaches by a recursive or inductive predicate, which no check at
// the call can name.
#pragma once

#include "front/c/finish/optional.h"

// That the predicate ends within the steps that other checks follow, if those pointers are in
// doubt.
void recursions_check_call(Placing *placing, const Stmt *call);
