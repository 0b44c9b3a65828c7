// Formulas as terms. Integers, truth values and maps keep their meaning; anything else becomes an
// unknown, the same for the same expression. So what is valid as a term is valid as a formula.
#pragma once

#include "core/program.h"
#include "logic/term.h"

typedef struct {
  Terms *terms;
  GHashTable *values;     // Variable to Term; one that is missing gets a new constant
  GHashTable *old_values; // the same, for the function's entry
  GPtrArray *bound;       // Variable
  GPtrArray *unknowns;
  bool is_exact; // there has been no unknown
} Abstraction;

Abstraction *abstraction_new(Terms *terms);
// NULL for a type that has no exact sort.
const Sort *abstraction_sort(Terms *terms, const Type *type);
// `expr` is as formula_of leaves it, and has a type with a sort.
Term abstraction_term(Abstraction *abstraction, const Expr *expr);
