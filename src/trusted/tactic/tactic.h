// Proof search on terms: the simplifier, then the solver under a ladder of encodings, induction and
// a second prover. Results depend on the problem alone, not on load, -j or the cache.
#pragma once

#include "base/settings.h"
#include "logic/term.h"

// An axiom or an earlier lemma: closed, and true in every state.
typedef struct {
  const char *name;
  Term formula;
  const void *origin;
} Premise;

typedef enum {
  CLAIM_OPEN,
  CLAIM_PROVED,
  CLAIM_REFUTED, // the solver has a model, so more effort is useless
} ClaimStatus;

// What cvc5 says of a proved claim, from the best to the worst.
typedef enum {
  OPINION_NONE,
  OPINION_AGREES,
  OPINION_UNDECIDED,
  OPINION_FAILED, // it did not run, crashed, or gave no answer
  OPINION_DISAGREES,
} Opinion;

// facts[0 .. fact_count) && guard ==> formula
typedef struct {
  unsigned fact_count;
  Term guard, formula;
  bool is_lemma;       // induction is worth trying early
  bool is_hurried;     // its answer matters little, so EFFORT_FULL leaves out the longest tries
  bool is_plain_guess; // it is given up once no instance of a fact breaks a model against it
  bool is_brief;       // only the first rungs of the ladder are tried
  unsigned
      waits_after; // if not 0, EFFORT_LEAST leaves it untried once so many before it have failed

  ClaimStatus status;
  const char *tried; // what proved it, or what was tried: a phrase for the user
  bool has_climbed;  // the quick ladder
  bool has_hurried;  // through EFFORT_FULL, so only the longest tries are left
  GPtrArray *used;   // Premise: those that the proof may rest on
  Opinion opinion;
  double seconds; // of processor time, that its last climb of the ladder took
} Claim;

typedef struct {
  Terms *terms;
  const Settings *settings;
  const GPtrArray *facts;    // Term
  const GPtrArray *premises; // Premise
} Problem;

typedef enum {
  EFFORT_LEAST, // the simplifier, and one solver for all the claims
  EFFORT_QUICK, // what nearly every true goal needs: some tens of milliseconds at most
  EFFORT_FULL,  // everything else, within the settings' timeout
} Effort;

// Works on each Claim that is still open, in the pool and through the cache.
void tactic_prove(const Problem *problem, const GPtrArray *claims, Effort effort);
// Only the first step of that, which needs no solver.
void tactic_simplify(const Problem *problem, const GPtrArray *claims);

// Premise: those that bear on the formulas, in the problem's order. The caller frees the list.
GPtrArray *tactic_relevant_premises(const Problem *problem, unsigned count, const Term *formulas);

// Whether a short search derives false from the premises and the first `fact_count` facts.
bool tactic_is_contradictory(const Problem *problem, unsigned fact_count);
// Whether the recursion in the symbol's definition is proved to end.
bool tactic_is_well_founded(const Problem *problem, const Symbol *symbol);
