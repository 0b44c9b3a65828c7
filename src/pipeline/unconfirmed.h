// A helper that is too large to inline is verified on all arguments, though all its callers are
// known. An input that breaks it is then no bug, since perhaps none of them passes it.
#pragma once

#include "pipeline/outcome.h"

// Makes such bugs `unknown`. `function` may be NULL.
void unconfirmed_withdraw(const Function *function, json_t *outcome);
