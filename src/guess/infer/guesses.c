#include "infer/guesses.h"

#include "core/print.h"
#include "run/interpreter.h"

// Without samples each candidate costs solver time, so a tier takes only so many.
enum { ROOM = 400, LARGEST_GUESS = 160 };

static const char memo_key;

void guesses_suggest(const Program *program, const Stmt *loop, GPtrArray *guesses) {
  g_hash_table_insert(program_memo(program, &memo_key), (void *)loop, guesses);
}

static void guess_suggested(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  FOR_EACH(const Expr, guess,
           g_hash_table_lookup(program_memo(shape->program, &memo_key), shape->loop))
    guess_add_whole(guesses, guess, 0);
}

// clang-format off
static const struct {
  Tier tier;
  void (*run)(Guesses *guesses);
} sources[] = {
    {TIER_ABSTRACT, guess_from_abstraction},
    {TIER_ABSTRACT, guess_set_variables},
    {TIER_ABSTRACT, guess_suggested},
    {TIER_SWEEPS, guess_sweeps},
    {TIER_SWEEPS, guess_asserted},
    {TIER_SCALARS, guess_conserved_sums},
    {TIER_SCALARS, guess_bounds},
    {TIER_SCALARS, guess_strides},
    {TIER_SCALARS, guess_string_ends},
    {TIER_SCALARS, guess_asserted},
    {TIER_SCALARS, guess_from_small_abstraction},
    {TIER_LIKELY, guess_from_claims},
    {TIER_LIKELY, guess_echoes},
    {TIER_LIKELY, guess_from_accesses},
    {TIER_LIKELY, guess_untouched_tails},
    {TIER_LIKELY, guess_marks},
    {TIER_CASES, guess_from_abstraction},
    {TIER_CASES, guess_from_abstract_cases},
    {TIER_CASES, guess_polynomials},
    {TIER_CASES, guess_from_unfolded_claims},
    {TIER_CASES, guess_on_ranges},
    {TIER_CASES, guess_rates},
    {TIER_CASES, guess_geometric},
    {TIER_CASES, guess_scalar_cases},
    {TIER_CASES, guess_either_end},
    {TIER_CASES, guess_at_writes},
    {TIER_WIDE, guess_orderings},
    {TIER_WIDE, guess_under_premises},
    {TIER_WIDE, guess_claims_at_exit},
};
// clang-format on

Guesses *guesses_new(const Shape *shape) {
  Arena *arena = shape->arena;
  Guesses *guesses = ARENA_NEW(arena, Guesses);
  *guesses =
      (Guesses){arena, shape, TIER_ABSTRACT, arena_list(arena), arena_string_map(arena), ROOM};
  return guesses;
}

void guesses_extend(Guesses *guesses, Tier tier, const Guesses *outer) {
  guesses->tier = tier;
  for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++) {
    guesses->room = ROOM;
    if (sources[i].tier == tier)
      sources[i].run(guesses);
  }
  guesses->room = ROOM;
  if (outer && tier != TIER_ABSTRACT)
    FOR_EACH(const Candidate, candidate, outer->candidates)
      if (candidate->tier == tier)
        guess_add_whole(guesses, candidate->guess, candidate->penalty);
}

static bool survives(const Shape *shape, const Expr *predicate) {
  GPtrArray *samples = shape->samples;
  unsigned undecided = 0;
  for (unsigned i = 0; i < samples->len && undecided < 16; i++) {
    Truth truth = snapshot_test(samples->pdata[i], predicate);
    undecided += truth == TRUTH_UNKNOWN;
    if (truth == TRUTH_FALSE) {
      // A sample that refutes one guess tends to refute the next.
      g_ptr_array_insert(samples, 0, g_ptr_array_steal_index(samples, i));
      return false;
    }
  }
  return true;
}

bool guess_survives(const Shape *shape, const Expr *guess) {
  return shape_can_name(shape, guess) && survives(shape, shape_annotation(shape, guess));
}

void guess_add(Guesses *guesses, const Expr *guess, unsigned penalty) {
  if (guess && guess->kind == EXPR_AND) {
    guess_add(guesses, guess->operands[0], penalty);
    guess_add(guesses, guess->operands[1], penalty);
  } else if (form_size(guess) <= LARGEST_GUESS) {
    guess_add_whole(guesses, guess, penalty);
  }
}

void guess_add_whole(Guesses *guesses, const Expr *guess, unsigned penalty) {
  const Shape *shape = guesses->shape;
  if (!guess || guess->kind == EXPR_BOOLEAN || guesses->room == 0 ||
      !shape_can_name(shape, guess) ||
      (shape->loop && !shape_changes(shape, guess) && !expr_contains(guess, EXPR_IS_SET)))
    return;
  const Expr *predicate = shape_annotation(shape, guess);
  if (!g_hash_table_add(guesses->seen, (void *)expr_print(guesses->arena, predicate)) ||
      !survives(shape, predicate))
    return;
  // One equality reads better than the two bounds that make it.
  unsigned cost = form_size(guess) + penalty + (guess->kind == EXPR_EQUAL ? 0 : 2);
  Candidate candidate = {.shape = shape,
                         .guess = guess,
                         .predicate = predicate,
                         .cost = cost,
                         .tier = guesses->tier,
                         .is_deep = form_is_deep(guess),
                         .is_opaque = form_is_opaque(guess),
                         .is_nonlinear = form_has_product(guess),
                         .penalty = penalty};
  list_add(guesses->candidates, arena_copy(guesses->arena, &candidate, sizeof candidate));
  guesses->room--;
}
