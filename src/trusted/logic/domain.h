// A size that follows links, as `p == NULL ? 0 : 1 + size(p->next)` does, has no value on a cycle,
// where its equation would prove anything. So it is defined only where its recursion ends, and so
// is a predicate that denies its own call.
#pragma once

#include "logic/term.h"

// `parts` are the symbols of one function, which have their bodies and have not been unfolded yet.
// If it is such a size, each body becomes `ends ? body : unknown`, with an inductive `ends`.
void symbols_keep_to_domain(Symbol *const *parts, unsigned count);
// That test, over the parameters; NULL if it has none.
Term symbol_domain_test(const Symbol *symbol);
