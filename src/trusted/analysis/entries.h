// Contracts that bind outside callers only. Such a function is two: an *entry*, which has the
// contract and which nothing calls, and the *inner* function, whose body each call runs.
#pragma once

#include "core/program.h"

// The name that marks the clauses of a written one.
#define CONVENTION_NAME "by_convention"

// Before the analysis: a contract whose clauses all have that name becomes the `convention`.
void entries_detach_conventions(const Program *program);
// After it: the entry of a function that has a `convention` takes its place among the program's
// functions, and the inner one goes last.
Function *entry_open(Program *program, Function *function);
void entries_open_all(Program *program);
// What --auto takes on trust of the function's callers, as a sentence; NULL if nothing.
const char *entry_assumption(Arena *arena, const Function *function);
