// Where the calls of a function can come from.
#pragma once

#include "core/program.h"

// Function: all that can call each other and `function`.
const GPtrArray *recursion_members(const Program *program, const Function *function);
// Whether it recurses, and no member of its recursion has a written contract.
bool recursion_is_bare(const Program *program, const Function *function);
// Function: for a bare recursion whose callers are all known, those with a verdict of their own
// through which every run comes to it. Otherwise NULL: any input may then reach it.
GPtrArray *recursion_entries(Arena *arena, const Program *program, const Function *function);
// The first function with code that is not modelled, and so may call anything; or NULL.
const Function *program_find_unmodelled(const Program *program);
