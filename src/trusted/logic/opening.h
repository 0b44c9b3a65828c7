// Goals with new constants in place of their universal quantifiers.
#pragma once

#include "logic/term.h"

// Like term_open, but appends the constants to a list.
Term binder_open(Term binder, GPtrArray *constants);
// Opens the universal quantifiers that `goal` must meet, adding a new constant for each variable.
Term goal_open(Term goal, GPtrArray *constants);
// Replaces each defined predicate that `goal` is to establish by its body.
Term goal_reveal(Term goal);
