// Satisfiability of terms, in this process. The solver may hang or crash, so use it inside a pool
// job. Budgets count the solver's steps, and repeat exactly.
//
// Asserting a formula also asserts what its symbols promise: their bounds, definitions, cases and
// axioms. Quantifiers are rebased and given triggers here.
#pragma once

#include "logic/term.h"

typedef struct Solver Solver;
typedef struct Model Model;

typedef enum { ANSWER_UNSAT, ANSWER_SAT, ANSWER_UNKNOWN } Answer;

typedef enum {
  SOLVER_PROVE,  // tuned for unsat; gives up quickly rather than build models of quantifiers
  SOLVER_SEARCH, // tuned for sat
} SolverMode;

// Pays for the solver's start once, before forking workers.
void solver_warm_up(void);

Solver *solver_new(Terms *terms, SolverMode mode);
void solver_free(Solver *solver);
void solver_push(Solver *solver);
void solver_pop(Solver *solver);
void solver_assert(Solver *solver, Term formula);
// Within about `seconds`, under `assumptions` (any formulas) for this check only.
Answer solver_check(Solver *solver, double seconds, unsigned count, const Term *assumptions);

// After ANSWER_SAT; after ANSWER_UNKNOWN it may give a candidate, or NULL. It stays valid until it
// or the solver is freed.
Model *solver_model(Solver *solver);
void model_free(Model *model);
// A literal for a closed term of a scalar sort, choosing where the model leaves it open (within
// the symbols' bounds). NULL if it has no such value.
Term model_value(Model *model, Term term);
