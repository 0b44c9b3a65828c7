// The one place that decides that a recursion ends, and that builds induction hypotheses. Callers
// propose measures and steps. Whatever they propose, what is returned here is sound.
#pragma once

#include "logic/term.h"

// The recursive calls of a symbol's cycle that are not yet known to occur only finitely often.
typedef struct Descent Descent;

// `is_valid` may be NULL, to go by the simplifier alone.
Descent *descent_new(const Symbol *symbol, bool (*is_valid)(Term claim, void *data), void *data);
// Takes a measure for each symbol of the cycle. If no open call increases it, those that lessen it
// from a value that is not negative are settled. Returns whether there were any.
bool descent_try(Descent *descent, const Term *measures);
bool descent_ends(const Descent *descent);

// A goal with its universal quantifiers opened.
typedef struct {
  GPtrArray *constants; // Term: the outermost variables, then those of inner quantifiers
  unsigned outer_count;
  Term outer, inner; // the goal over the former, and over all
} Subject;

Subject subject_open(Term goal, bool keeps_predicates);
// Whether `term` has none of the variables of the inner quantifiers.
bool subject_is_outer(const Subject *subject, Term term);

// Each of these returns a formula that gives the subject's goal, or NULL if there is no induction.
// A step is an array with a value for each of the subject's constants, or NULL there for any value.

// Assumes the goal after each step that lessens all `measures`, if one of them is not negative.
Term induct_on_measures(const Subject *subject, const GPtrArray *measures, const GPtrArray *steps);
// Assumes the goal after each step that turns `application` into a call that its definition makes.
Term induct_on_recursion(const Subject *subject, Term application, const Descent *descent,
                         const GPtrArray *steps);
// Shows that the goal is closed under the cases of the inductive predicate that is applied.
Term induct_on_cases(const Subject *subject, Term application);
