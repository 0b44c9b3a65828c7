// Candidate invariants. A source is a function that calls guess_add for one loop; to add one, list
// it in guesses.c. The sources of a tier run only if the earlier tiers leave a goal open.
#pragma once

#include "analysis/interface.h"
#include "infer/shape.h"

typedef enum {
  TIER_ABSTRACT, // what the abstract interpreter finds
  TIER_SWEEPS,   // what loops do to long arrays, and the polynomials that the code asserts
  TIER_SCALARS,  // bounds and linear relations
  TIER_LIKELY,   // what the goals and the body spell out
  TIER_CASES,    // disjunctions, polynomials, and the facts of an array on other ranges
  TIER_WIDE,     // orderings, and quantified facts under a premise
  TIER_HORN,     // what solves the Horn clauses; its turn depends on the loops
  TIER_COUNT,
} Tier;

// Its candidates are few and mostly right. They go straight to proof, and no later tier has them.
static inline bool tier_is_aside(Tier tier) {
  return tier == TIER_SWEEPS || tier == TIER_HORN;
}

typedef struct {
  const Shape *shape;
  const Expr *guess;     // as in forms.h
  const Expr *predicate; // the annotation
  unsigned cost;         // the cheapest set that completes the proof is kept
  Tier tier;
  bool is_deep;      // form_is_deep
  bool is_opaque;    // form_is_opaque
  bool is_nonlinear; // form_has_product
  unsigned penalty;
  unsigned id; // its place among all candidates of a hunt
} Candidate;

typedef struct {
  Arena *arena;
  const Shape *shape;
  Tier tier;
  GPtrArray *candidates; // Candidate: those of this loop so far
  GHashTable *seen;      // their texts, and those that were refused
  unsigned room;         // for more in this tier
} Guesses;

Guesses *guesses_new(const Shape *shape);
// Runs the tier's sources. `outer` belongs to the enclosing loop, or is NULL.
void guesses_extend(Guesses *guesses, Tier tier, const Guesses *outer);

// Takes a tidy guess unless it is NULL, known, false in a sample, unaffected by the loop or not
// something that the loop can name. `penalty` is added to its size to give its cost.
void guess_add(Guesses *guesses, const Expr *guess, unsigned penalty);
// Likewise, but a conjunction stays one candidate, of any size.
void guess_add_whole(Guesses *guesses, const Expr *guess, unsigned penalty);
// Whether no sample has it false.
bool guess_survives(const Shape *shape, const Expr *guess);

// Expr: what an earlier step has found to hold of the loop. It is tried first, in every function.
void guesses_suggest(const Program *program, const Stmt *loop, GPtrArray *guesses);

// Runs the abstract interpreter for the Shapes that lack that watch.
void shapes_abstract(Arena *arena, const Program *program, const Function *function,
                     const Additions *additions, const GPtrArray *shapes, bool has_cases);

// The sources.
void guess_from_abstraction(Guesses *guesses);
void guess_from_small_abstraction(Guesses *guesses);
void guess_from_abstract_cases(Guesses *guesses);
void guess_set_variables(Guesses *guesses);
void guess_bounds(Guesses *guesses);
void guess_sweeps(Guesses *guesses);
void guess_string_ends(Guesses *guesses);
void guess_asserted(Guesses *guesses);
void guess_echoes(Guesses *guesses);
void guess_conserved_sums(Guesses *guesses);
void guess_scalar_cases(Guesses *guesses);
void guess_strides(Guesses *guesses);
void guess_rates(Guesses *guesses);
void guess_geometric(Guesses *guesses);
void guess_polynomials(Guesses *guesses);
void guess_from_claims(Guesses *guesses);
void guess_from_unfolded_claims(Guesses *guesses);
void guess_from_accesses(Guesses *guesses);
void guess_on_ranges(Guesses *guesses);
void guess_orderings(Guesses *guesses);
void guess_under_premises(Guesses *guesses);
void guess_untouched_tails(Guesses *guesses);
void guess_claims_at_exit(Guesses *guesses);
void guess_either_end(Guesses *guesses);
void guess_at_writes(Guesses *guesses);
void guess_marks(Guesses *guesses);

// What sources share. Each is a list of Expr.
// Where the finished part of an array may end or begin.
GPtrArray *guess_frontiers(const Shape *shape);
// The integers that equalities may relate: those that stay, then counters, then other movers.
GPtrArray *guess_arithmetic_terms(const Shape *shape, unsigned most);
// A sum of the columns (Expr), the last among them, that is zero in each Snapshot; or NULL.
Affine guess_dependency(Arena *arena, const GPtrArray *columns, const GPtrArray *samples);
// Tests that tell the phases of a loop apart: its guard, having been round, its flags.
GPtrArray *guess_premises(const Shape *shape);
// The conjuncts and sides of the claims, with \result replaced and definitions unfolded if asked.
GPtrArray *guess_claim_pieces(const Shape *shape, bool unfolds);
