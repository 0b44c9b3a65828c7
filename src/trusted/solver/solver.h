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

typedef enum {
  BITS_EXACT,    // bit operations go through bit-vectors, and all else stays in integers
  BITS_ABSTRACT, // they are unknown functions with a few laws
  BITS_VECTORS,  // every bounded comparison is one of bit-vectors
  BITS_ONLY,     // so too, and whatever is no bit-vector or float is an unknown
} BitEncoding;

typedef enum {
  ARITHMETIC_SIMPLEX,    // fast, and weak on products
  ARITHMETIC_NONLINEAR,  // adds lemmas about products
  ARITHMETIC_POLYNOMIAL, // decides over the reals; only for problems with no quantifier or array
} Arithmetic;

// How formulas are put to the solver. Every choice is sound.
typedef struct {
  BitEncoding bits;
  Arithmetic arithmetic;
  bool drops_quantifiers; // leaves out what holds for all
  bool drops_recursion;   // takes recursive functions for unknown ones
  bool keeps_predicates;  // leaves defined predicates folded, so that they can trigger lemmas
  bool bounds_all_cells;  // also bounds the array cells that only instances of quantifiers read
  bool is_liberal;        // allows triggers whose instances trigger the same lemma again
  bool models_quantifiers;
  unsigned model_rounds;   // of that, before a model that may be wrong is given; 0 for no limit
  bool follows_models;     // picks the instances itself, by what the models break
  bool takes_least;        // with that: an integer that exists is the least one, if it has a floor
  bool rounds_reals;       // a float is a real with an error bound
  bool takes_whole_tables; // no fact about one waits for a model, and no read is split into cases
  bool shuns_tables;       // it first looks for a model in which no pointer leads to a long table
  unsigned depth;          // how many generations of instances to make; 0 for the default
  unsigned seed;
} Encoding;

// Pays for the solver's start once, before forking workers: the first solver of each is then cheap.
void solver_warm_up(void);
// The same on a thread, which the next fork or solver waits for.
void solver_warm_up_aside(void);
// Makes every later solver of this process cheap, but lets each sway the steps that the next takes.
// For a process that does one job and ends.
void solver_share_context(void);

// Names the solver and its version.
const char *solver_version(void);

Solver *solver_new(Terms *terms, SolverMode mode);
Solver *solver_new_encoded(Terms *terms, Encoding encoding);
void solver_free(Solver *solver);
void solver_push(Solver *solver);
void solver_pop(Solver *solver);
void solver_assert(Solver *solver, Term formula);

// For the denial of the goal: instances are sought near it first.
void solver_assert_denial(Solver *solver, Term formula);
// For a lemma or axiom: it is instantiated more sparingly than a fact.
void solver_assert_premise(Solver *solver, Term formula);
// Within about `seconds`, under `assumptions` (any formulas) for this check only.
Answer solver_check(Solver *solver, double seconds, unsigned count, const Term *assumptions);
// After ANSWER_UNSAT, whether the proof used that assumption of the check.
bool solver_needed(Solver *solver, unsigned index);
// The steps of all checks so far, in the unit of solver_check.
double solver_spent(const Solver *solver);
// After ANSWER_UNKNOWN, whether it has a model of all the instances of quantifiers that it made.
bool solver_meets_instances(const Solver *solver);
// After ANSWER_SAT, whether the model is sure to meet the formulas and all their symbols promise.
bool solver_is_exact(const Solver *solver);

// After ANSWER_SAT; after ANSWER_UNKNOWN it may give a candidate, or NULL. It stays valid until it
// or the solver is freed.
Model *solver_model(Solver *solver);
void model_free(Model *model);
// A literal for a closed term of a scalar sort, choosing where the model leaves it open (within
// the symbols' bounds). NULL if it has no such value.
Term model_value(Model *model, Term term);
