// Clauses that nobody wrote. Goals are compared by their clauses, so every engine gets the same.
#pragma once

#include "core/program.h"

// One for each `owner`, in the table that `memo_key` names.
const Clause *implicit_clause(const Program *program, const void *memo_key, const void *owner,
                              GoalKind kind, Range range, const char *text);
// Stands for all `allocates` and `frees` of a Contract or LoopContract.
const Clause *lifetimes_clause(const Program *program, const void *contract, Range range);
bool clause_is_about_lifetimes(const Clause *clause);
Goal leak_goal(const Program *program, const Function *function);
