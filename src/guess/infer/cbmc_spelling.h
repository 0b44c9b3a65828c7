// Expressions in the syntax of CBMC's clauses. Those compute as C does, so sums that might wrap
// are widened. Each function gives NULL for what CBMC cannot say.
#pragma once

#include "core/program.h"

// `loop` holds the clause, or is NULL if the function's contract does.
const char *cbmc_predicate(Arena *arena, const Expr *predicate, const Function *host,
                           const Stmt *loop);
const char *cbmc_measure(Arena *arena, const Expr *component, const Function *host,
                         const Stmt *loop);
const char *cbmc_target(Arena *arena, const Expr *location);
