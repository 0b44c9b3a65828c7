// Which plain locals and parameters the code may still read. Annotations other than assertions do
// not count.
#pragma once

#include "core/program.h"

// `stmt` is a loop, for its top, or a call, for what comes after it, in the body of `function`.
// True of every variable that is not a plain one of that function.
bool variable_is_live(const Program *program, const Function *function, const Stmt *stmt,
                      const Variable *variable);
