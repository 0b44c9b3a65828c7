// The parts of the proof search. Private to src/tactic.
//
// All that runs in a worker first copies its terms into a table of its own, so that its answer
// depends on the question alone and not on what the worker did before.
#pragma once

#include "logic/wellfounded.h"
#include "solver/solver.h"
#include "tactic/tactic.h"

#include <jansson.h>

// One claim, in a table of its own: the hypotheses and premises are to give the goal.
typedef struct {
  Terms *terms;
  GPtrArray *hypotheses; // Term, oldest first
  GPtrArray *premises;   // Term: the closely related ones come first
  unsigned close_count;
  Term goal;
  bool is_lemma, is_hurried, is_brief;
  bool is_plain_guess;       // it is given up once no instance of a fact breaks a model against it
  bool takes_only_easy;      // as in Settings
  const char *tried_hurried; // if all but the longest tries are over, their methods; else NULL
} Sequent;

// What one try at a sequent comes to.
typedef struct {
  ClaimStatus status;
  const char *method;     // a phrase for the user
  unsigned premise_count; // the proof rests on no more than this many of the first premises
} Outcome;

// Premise: adds those that are closely related to the formulas, and returns their number; then
// adds those that only share a symbol with them.
unsigned premises_select(const Problem *problem, unsigned count, const Term *formulas,
                         GPtrArray *selected);

typedef enum {
  FEATURE_QUANTIFIERS = 1,
  FEATURE_PREDICATES = 2, // defined ones
  FEATURE_RECURSION = 4,  // or an inductive predicate
  FEATURE_PRODUCTS = 8,   // or quotients by an unknown
  FEATURE_BITS = 16,
  FEATURE_WRAPS = 32, // or quotients by a literal
  FEATURE_FLOATS = 64,
  FEATURE_REALS = 128,
  FEATURE_ARRAYS = 256,
  FEATURE_LOOKUPS = 512,     // a read at a place that a table of literals gives
  FEATURE_ALIASES = 1 << 12, // writes to several blocks that may be one
} Feature;

// The set of Feature in the formulas and their definitions.
unsigned features_of(unsigned count, const Term *formulas);
// The same, for formulas that come one by one.
typedef struct {
  GHashTable *seen;
  unsigned features;
} Survey;
void survey_add(Survey *survey, Term formula);

// Term: goals that together give `goal`; at most `limit`.
GPtrArray *goal_split(Term goal, unsigned limit);
// Term: formulas that can be met together exactly if the given ones can. What one of them says
// outright is used to simplify the others.
GPtrArray *formulas_simplify(Terms *terms, const GPtrArray *formulas);

// Term: formulas that follow from the given ones and have instances in place of their quantifiers.
// `witnesses` (Term) are tried for every variable.
GPtrArray *formulas_ground(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses);

// Term: formulas that can be met if the given ones can, with no product of unknowns outside a
// quantifier.
GPtrArray *formulas_linearize(Terms *terms, const GPtrArray *formulas);

// Term: formulas that can be met if the given ones can, with their equations of polynomials put to
// use. NULL if they have none.
GPtrArray *formulas_solve_polynomials(Terms *terms, const GPtrArray *formulas);

// The same with no laws: each product is a mere unknown.
GPtrArray *formulas_hide_products(Terms *terms, GPtrArray *formulas);

// Each of these returns formulas (Term) that can be met if the given ones can, or NULL where it has
// nothing to add. `witnesses` (Term) are the goal's own constants.
typedef GPtrArray *Restatement(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses);
// Instances in place of quantifiers: those that match through remainders and products, and all
// those of a short range.
Restatement restate_by_shapes;
// The same, also of the cases of the inductive predicates, for a few steps forwards and back.
Restatement restate_by_cases;
// The same where the quantifiers allow it, and then laws in place of remainders by unknowns.
Restatement restate_remainders;
// Remainders by unknowns as a function, so that a quantifier can match `a[(head + i) % size]`.
Restatement restate_ring_indexes;
// Instances in place of quantifiers, and then laws in place of products.
Restatement restate_products;
// Each read of a heap as one of the cells written before it, or what it was before those.
Restatement restate_reads;
// Bit operations on unbounded integers, as what they do at each place.
Restatement restate_bits;
// Each recursion that the bounds of its arguments bring to an end, unfolded to that end.
Restatement restate_recursions;

// Like formulas_ground, but with the instances of shapes_match. Sets `is_new` if one needed that.
GPtrArray *formulas_ground_by_shapes(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses,
                                     bool *is_new);
// Arrays of values for the `variables` of a quantifier, at which its `body` says something of the
// `reads` (Term).
GPtrArray *shapes_match(Term body, bool is_universal, unsigned count, const Term *variables,
                        const GPtrArray *reads, const GPtrArray *witnesses, bool *is_new);
// Term: adds the cells and applications in `term` that have no bound variable.
void term_collect_reads(Term term, GHashTable *seen, GPtrArray *reads);
// Whether they apply one function, or read one array or heap.
bool reads_have_one_source(Term a, Term b);

// Term: for each way to try induction, a goal with its induction hypothesis. Any one gives `goal`.
GPtrArray *induction_goals(Term goal, bool keeps_predicates);
// What measures can be guessed, in this process: by the shape of the recursion alone, and with the
// solver as well.
const Descent *recursion_plain_descent(const Symbol *symbol);
const Descent *recursion_descent(const Symbol *symbol);

// Whether it has a recursive or inductive definition that follows pointers.
bool sequent_is_linked(const Sequent *sequent);
typedef enum { LINKED_PROVED, LINKED_STUCK, LINKED_BUSY } LinkedResult; // the last if time ran out
// For such a sequent. It uses the close premises. A thorough try goes in another order.
LinkedResult linked_prove(const Sequent *sequent, double seconds, bool is_thorough);

// In a worker. FULL leaves out what QUICK tries.
Outcome ladder_climb(const Sequent *sequent, Effort effort, double timeout);

// What a batch says of a claim whose proof may rest on the premises.
enum { BATCH_PROVED_BY_PREMISES = CLAIM_REFUTED + 1 };
// In a worker: one solver takes the claims in turn. Gives that or a ClaimStatus for each that it
// tries. Only if there is a list of `premises` (Premise) do models choose instances, of those and
// of the facts.
json_t *batch_prove(const Problem *problem, unsigned count, Claim *const *claims,
                    const GPtrArray *premises);

// The path of cvc5, or NULL.
const char *second_solver_path(void);
// On whether the sequent's hypotheses and first premises imply its goal.
Opinion second_solver_check(const Sequent *sequent, unsigned premise_count, double seconds);
