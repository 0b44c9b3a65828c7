// Questions about one set of conditions with candidates assumed at the loops' tops, all put to one
// solver. For use inside a pool job.
#pragma once

#include "infer/hunt.h"
#include "solver/solver.h"

typedef enum {
  CHECK_EXACT,
  // Looks for counterexamples that meet the instances of the quantified facts, such as frames.
  CHECK_INSTANCES,
  // These two only look for counterexamples. They leave out the facts that hold a quantifier.
  CHECK_GROUND,
  CHECK_BOUNDED, // on short arrays, where most quantifiers can be written out
} CheckMode;

// facts[0 .. fact_count) && guard ==> formula, after the first `top_count` tops.
typedef struct {
  unsigned fact_count, top_count;
  Term guard, formula;
} Question;

// Where the candidates of a shape must hold: on entry to its loop, or after an iteration.
typedef struct {
  const Shape *shape;
  const State *state;
  const State *top;  // where they are then assumed
  Question question; // with no formula
  bool is_back;
} Checkpoint;

typedef struct {
  Arena *arena;
  const Conditions *conditions;
  CheckMode mode;
  bool takes_products;
  GPtrArray *checkpoints; // Checkpoint, in the order of execution
  GPtrArray *tops;        // Checkpoint: where candidates are assumed
  Solver *solver;
  unsigned asserted; // facts that the solver holds
  unsigned candidate_count;
  GHashTable *reads;    // for reads_spell_out
  GHashTable *meanings; // State to what each candidate is there
} Checker;

// `shapes` may be NULL. The arena of the conditions owns the result.
Checker *checker_new(const Conditions *conditions, CheckMode mode, Encoding encoding,
                     const GPtrArray *shapes, unsigned candidate_count);
// The same questions for a solver of their own, which takes products too. It is many times slower.
Checker *checker_with_products(const Checker *checker, Encoding encoding);
// What suits most questions: linear arithmetic, with bit operations and floats left vague.
Encoding checker_plain_encoding(void);

// What to check of the candidate in that state.
Term checker_claim(Checker *checker, const Candidate *candidate, const State *state);
// Whether a counterexample can be sought to it; if not, it is not assumed either.
bool checker_handles(Checker *checker, const Candidate *candidate);
// Whether assuming it also confines the search to short arrays.
bool checker_confines(Checker *checker, const Candidate *candidate);
Question checker_question(const Checker *checker, const Obligation *obligation);

// Looks for a counterexample under `assumed` (Candidate), so ANSWER_UNSAT means that it holds.
// `needed`, unless NULL, then gets those that this rests on.
Answer checker_ask(Checker *checker, Question question, const GPtrArray *assumed, double seconds,
                   GPtrArray *needed);
// The first of the candidates that would rule out the model if it were assumed, or NULL. Those of
// the latest loop come first.
const Candidate *checker_find_broken(Checker *checker, Model *model, const GPtrArray *candidates,
                                     Question question);
// Whether the candidate is assumed anywhere before the question.
bool checker_reaches(Checker *checker, const Candidate *candidate, Question question);
// The question as a claim for the prover's own search, which knows the lemmas.
Claim checker_pose(Checker *checker, Question question, const GPtrArray *assumed);
// Whether the formula is false in the model.
bool model_refutes(Model *model, Term formula);
