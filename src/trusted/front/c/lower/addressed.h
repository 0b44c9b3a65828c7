// Some checks are needed only for a variable whose address is taken, which later text may do. The
// program is then lowered again, with that known from the start.
#pragma once

#include "front/c/lower/emit.h"

// Whether the variable is in memory, for a check that is left out if it is not.
bool variable_is_addressed(Lowering *lowering, const Variable *variable);
// After all is lowered: whether such an answer has turned out wrong.
bool find_late_addresses(Loader *loader);
