// Which callees with no contract are too large to inline. Each is proved on its own for all
// arguments, and calls see only its interface, as if it were recursive.
#pragma once

#include "core/program.h"

enum { MOST_INLINED_STATEMENTS = 200000 };

// Sets Function.is_too_large. It needs the call graph, and comes before all that asks what is
// inlined.
void inlining_limit(Program *program);
// Sets Function.is_vast.
void inlining_mark_vast(Program *program);
// Of all other functions that it may come to run, each counted once; but at most `enough`.
unsigned statements_in_callees(const Function *function, unsigned enough);
// Whether the body, with all that it inlines, has fewer statements than that.
bool inlining_stays_under(const Function *function, int statements);
