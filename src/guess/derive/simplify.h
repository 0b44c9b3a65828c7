// Shorter formulas that mean the same, and stay close to how they were written.
#pragma once

#include "derive/formula.h"
#include "logic/term.h"

// By rules alone: arithmetic, truth tables, and the quantifiers that can be eliminated.
const Expr *simplify_by_rules(Arena *arena, const Expr *expr);
// The same, and then without the parts that the rest decides. Asks the solver, in this process.
const Expr *simplify_fully(Terms *terms, const Expr *formula);
// `formula` without `variable`, which `exists` binds in it; NULL if that was not found.
const Expr *eliminate_exists(Arena *arena, const Variable *variable, const Expr *formula);
