#include "infer/hunt.h"

#include "base/pool.h"
#include "core/print.h"
#include "infer/infer.h"
#include "infer/phases.h"
#include "infer/ranking.h"
#include "infer/reachability.h"
#include "infer/samples.h"
#include "infer/selection.h"

// No tier's budget is enough to weed more candidates than this.
enum { MOST_CANDIDATES = 3000, FEW_LOOPS = 3 };

bool goals_have(const GPtrArray *goals, const Goal *goal) {
  FOR_EACH(const Goal, other, goals)
    if (goal_equal(other, goal))
      return true;
  return false;
}

bool goal_lacks_measure(const Goal *goal) {
  return !goal->clause && goal->statement &&
         (goal->kind == GOAL_VARIANT || goal->kind == GOAL_DECREASES ||
          goal->kind == GOAL_TERMINATES);
}

static const Shape *shape_of(const Hunt *hunt, const Stmt *loop) {
  FOR_EACH(const Shape, shape, hunt->shapes)
    if (shape->loop == loop)
      return shape;
  return NULL;
}

// How many facts come before the first place that can get an annotation.
static unsigned first_reach(const Hunt *hunt) {
  if (hunt->preconditions)
    return 0;
  FOR_EACH(const Event, event, hunt->conditions->events)
    if (event->kind == EVENT_LOOP_TOP && shape_of(hunt, event->statement))
      return event->fact_count;
  return G_MAXUINT;
}

static void find_targets(Hunt *hunt) {
  unsigned reach = first_reach(hunt);
  FOR_EACH(const Obligation, obligation, hunt->conditions->obligations) {
    const Goal *goal = &obligation->goal;
    if (obligation->is_foreign || obligation->formula->kind == TERM_TRUE ||
        obligation->guard->kind == TERM_FALSE || (hunt->only && !goal_equal(goal, hunt->only)) ||
        goals_have(hunt->settled, goal))
      continue;
    if (!goal_lacks_measure(goal)) {
      if (obligation->fact_count >= reach && !goals_have(hunt->targets, goal))
        list_add(hunt->targets, goal);
      continue;
    }
    const Shape *shape = shape_of(hunt, goal->statement);
    if (shape && !g_hash_table_contains(hunt->measures, shape)) {
      list_add(hunt->unranked, shape);
      g_hash_table_insert(hunt->measures, (void *)shape, ranking_guesses(shape));
    }
  }
}

static void take_candidates(Hunt *hunt, const GPtrArray *candidates, Tier tier) {
  FOR_EACH(Candidate, candidate, candidates)
    if (candidate->tier == tier) {
      candidate->id = hunt->candidates->len;
      list_add(hunt->candidates, candidate);
    }
}

// Returns whether the tier has any. `alive` is what the last tier left.
static bool add_tier(Hunt *hunt, GHashTable *guesses_of, Tier tier, const GPtrArray *alive) {
  unsigned known = hunt->candidates->len;
  if (tier == TIER_ABSTRACT || tier == TIER_CASES)
    shapes_abstract(hunt->arena, hunt->prover->program, hunt->function, &hunt->given, hunt->shapes,
                    tier == TIER_CASES);
  FOR_EACH(const Shape, shape, hunt->shapes) {
    if (!shape->loop)
      continue;
    if (!g_hash_table_contains(guesses_of, shape))
      g_hash_table_insert(guesses_of, (void *)shape, guesses_new(shape));
    guesses_extend(g_hash_table_lookup(guesses_of, shape), tier,
                   g_hash_table_lookup(guesses_of, shape->outer));
  }
  if (tier == TIER_CASES)
    phases_guess(hunt, alive, guesses_of);
  if (tier == TIER_HORN)
    reachability_guess(hunt, alive, guesses_of);
  take_candidates(hunt, hunt->preconditions, tier);
  FOR_EACH(const Shape, shape, hunt->shapes)
    if (shape->loop)
      take_candidates(hunt, ((const Guesses *)g_hash_table_lookup(guesses_of, shape))->candidates,
                      tier);
  g_debug("%s: tier %d has %u candidates", hunt->function->name, tier,
          hunt->candidates->len - known);
  return hunt->candidates->len > known;
}

static GPtrArray *pick(Arena *arena, const GPtrArray *items, const json_t *indexes) {
  GPtrArray *picked = arena_list(arena);
  for (size_t i = 0; i < json_array_size(indexes); i++)
    list_add(picked, items->pdata[json_integer_value(json_array_get(indexes, i))]);
  return picked;
}

// `answer` may be NULL, for a job that was lost.
static Haul *read_haul(const Hunt *hunt, const json_t *answer) {
  Arena *arena = hunt->arena;
  Haul *haul = ARENA_NEW(arena, Haul);
  *haul = (Haul){pick(arena, hunt->candidates, json_object_get(answer, "chosen")),
                 arena_pointer_map(arena),
                 pick(arena, hunt->targets, json_object_get(answer, "met")), false};
  for (unsigned i = 0; i < hunt->unranked->len; i++) {
    const json_t *indexes = json_array_get(json_object_get(answer, "variants"), i);
    void *shape = hunt->unranked->pdata[i];
    if (json_array_size(indexes))
      g_hash_table_insert(haul->variants, shape,
                          pick(arena, g_hash_table_lookup(hunt->measures, shape), indexes));
  }
  haul->is_complete = haul->met->len == hunt->targets->len &&
                      g_hash_table_size(haul->variants) == hunt->unranked->len;
  return haul;
}

static json_t *select_in_worker(size_t index, void *request) {
  (void)index;
  solver_share_context();
  return selection_run(request);
}

// NULL if the job was lost.
static Haul *run_selection(const Hunt *hunt, SelectionRequest *request) {
  solver_warm_up();
  json_t *answer = pool_isolate(select_in_worker, request, 1 + 3.5 * selection_seconds(request));
  if (!answer)
    return NULL;
  request->hardest = json_integer_value(json_object_get(answer, "hardest"));
  request->alive = pick(hunt->arena, hunt->candidates, json_object_get(answer, "alive"));
  request->is_plausible = json_is_true(json_object_get(answer, "plausible"));
  Haul *haul = read_haul(hunt, answer);
  json_decref(answer);
  return haul;
}

static bool has_deep_target(const Hunt *hunt) {
  FOR_EACH(const Goal, goal, hunt->targets)
    if (goal->clause && form_is_deep(goal->clause->predicate))
      return true;
  return false;
}

static bool has_asserted_target(const Hunt *hunt) {
  FOR_EACH(const Goal, goal, hunt->targets)
    if (goal->kind == GOAL_ASSERT || goal->kind == GOAL_REQUIRES || goal->kind == GOAL_ENSURES)
      return true;
  return false;
}

// NULL unless the tier completes the proof.
static Haul *try_aside(Hunt *hunt, SelectionRequest request, Tier tier) {
  if (hunt->tells_all || hunt->preconditions || hunt->targets->len == 0 || has_deep_target(hunt) ||
      (!has_asserted_target(hunt) && (tier == TIER_SWEEPS || hunt->shapes->len > FEW_LOOPS)))
    return NULL;
  unsigned known = hunt->candidates->len;
  add_tier(hunt, arena_pointer_map(hunt->arena), tier, request.alive);
  request.count = hunt->candidates->len;
  request.tier = tier;
  bool is_worthwhile = false;
  for (unsigned i = known; i < request.count; i++) {
    const Candidate *candidate = hunt->candidates->pdata[i];
    is_worthwhile |=
        tier == TIER_HORN || candidate->is_nonlinear || expr_contains(candidate->guess, EXPR_INDEX);
  }
  Haul *haul = is_worthwhile ? run_selection(hunt, &request) : NULL;
  g_ptr_array_set_size(hunt->candidates, (int)known);
  return haul && haul->is_complete ? haul : NULL;
}

// --auto has no use for a frame but to prove the rest, so that is not worth the dearer tiers.
static bool fails_at_guessed_frame(const Hunt *hunt, const SelectionRequest *request) {
  const Goal *goal =
      request->hardest < hunt->targets->len ? hunt->targets->pdata[request->hardest] : NULL;
  return hunt->prover->settings->automatic && goal && goal->kind == GOAL_LOOP_ASSIGNS &&
         hunt->given.frames && g_hash_table_contains(hunt->given.frames, goal->statement);
}

// Returns whether that has left fewer targets.
static bool take_samples(Hunt *hunt) {
  GPtrArray *settled =
      samples_collect(hunt->arena, hunt->prover->program, hunt->function, hunt->shapes);
  unsigned count = hunt->targets->len;
  for (unsigned i = count; i-- > 0;)
    if (goals_have(settled, hunt->targets->pdata[i]))
      g_ptr_array_remove_index(hunt->targets, i);
  FOR_EACH(const Goal, goal, hunt->settled)
    list_add(settled, goal);
  hunt->settled = settled;
  hunt->lacks_samples = false;
  FOR_EACH(const Shape, shape, hunt->shapes)
    g_debug("%s: %u samples", hunt->function->name, shape->samples->len);
  return hunt->targets->len < count;
}

Haul *hunt_run(Hunt *hunt) {
  Arena *arena = hunt->arena;
  const Prover *prover = hunt->prover;
  Terms *terms = terms_new(arena);
  hunt->conditions = conditions_generate(
      terms, prover->program, hunt->function,
      &(ConditionOptions){.settings = prover->settings, .additions = &hunt->given});
  hunt->targets = arena_list(arena);
  hunt->unranked = arena_list(arena);
  hunt->measures = arena_pointer_map(arena);
  hunt->candidates = arena_list(arena);
  if (hunt->conditions->unsupported.what)
    return read_haul(hunt, NULL);
  find_targets(hunt);
  if (hunt->targets->len + hunt->unranked->len == 0 && !hunt->tells_all)
    return read_haul(hunt, NULL);

  GHashTable *guesses_of = arena_pointer_map(arena);
  SelectionRequest request = {.hunt = hunt};
  // What is salvaged comes from the first tier that seemed enough, or else from all that ran.
  unsigned salvaged = 0;
  bool is_enough = false, is_untried = true;
  Tier horn_turn = reachability_is_called_for(hunt) ? TIER_SWEEPS : TIER_WIDE;
  for (Tier tier = hunt->first_tier; tier <= hunt->last_tier; tier++) {
    ShortcutResult other = tier > TIER_LIKELY && hunt->shortcut
                               ? hunt->shortcut->take(hunt->shortcut->data)
                               : SHORTCUT_NONE;
    if (other == SHORTCUT_PROOF)
      return read_haul(hunt, NULL);
    if (other == SHORTCUT_BUG)
      break;
    if (tier == TIER_SWEEPS && hunt->lacks_samples && take_samples(hunt)) {
      if (hunt->targets->len + hunt->unranked->len == 0 && !hunt->tells_all)
        return read_haul(hunt, NULL);
      is_untried = true;
    }
    Haul *aside = tier == TIER_SWEEPS ? try_aside(hunt, request, TIER_SWEEPS) : NULL;
    if (!aside && tier == horn_turn)
      aside = try_aside(hunt, request, TIER_HORN);
    if (aside)
      return aside;
    if (tier == TIER_SWEEPS)
      continue;
    if (!add_tier(hunt, guesses_of, tier, request.alive) && !is_untried)
      continue;
    if (hunt->candidates->len > MOST_CANDIDATES && tier > TIER_LIKELY)
      break;
    request.count = hunt->candidates->len;
    request.tier = tier;
    // A quantified goal will need the next tier too, and is slow to fail without it.
    bool waits = hunt->tells_all ||
                 (tier <= TIER_SCALARS && tier < hunt->last_tier && has_deep_target(hunt));
    is_untried = waits && !hunt->tells_all;
    if (!waits) {
      Haul *haul = run_selection(hunt, &request);
      if (!haul)
        break;
      if (haul->is_complete)
        return haul;
    }
    if (!is_enough)
      salvaged = request.count;
    if (tier >= TIER_SCALARS && fails_at_guessed_frame(hunt, &request))
      break;
    is_enough |= request.is_plausible;
  }
  request.count = salvaged;
  request.salvages = true;
  Haul *haul = hunt->salvages || hunt->tells_all ? run_selection(hunt, &request) : NULL;
  return haul ? haul : read_haul(hunt, NULL);
}

GPtrArray *haul_predicates(const Haul *haul, const Shape *shape) {
  GPtrArray *predicates = arena_list(shape->arena);
  for (unsigned is_deep = 0; is_deep < 2; is_deep++)
    FOR_EACH(const Candidate, candidate, haul ? haul->chosen : NULL)
      if (candidate->shape == shape && candidate->is_deep == is_deep)
        list_add(predicates, candidate->predicate);
  return predicates;
}

const Measure *measure_new(Arena *arena, GoalKind kind, GPtrArray *components, Range range) {
  Clause *clause = clause_new(arena, kind, NULL, range);
  clause->text = expr_print(arena, components->pdata[0]);
  return arena_copy(arena, &(Measure){clause, .components = components}, sizeof(Measure));
}

// The loop's keyword, where an inferred clause is reported.
static Range keyword_range(const Stmt *loop) {
  Range range = loop->range;
  range.end = range.start;
  while (range.file && g_ascii_isalnum(range.file->text[range.end]))
    range.end++;
  return range;
}

Additions hunt_additions(const Hunt *hunt, const Haul *haul) {
  Arena *arena = hunt->arena;
  Additions additions = hunt->given;
  additions.invariants = arena_pointer_map(arena);
  additions.variants = arena_pointer_map(arena);
  FOR_EACH(const Shape, shape, hunt->shapes) {
    if (!shape->loop)
      continue;
    Range range = keyword_range(shape->loop);
    GPtrArray *clauses = arena_list(arena);
    GHashTable *given = hunt->given.invariants;
    FOR_EACH(const Clause, clause, given ? g_hash_table_lookup(given, shape->loop) : NULL)
      list_add(clauses, clause);
    FOR_EACH(const Expr, predicate, haul_predicates(haul, shape)) {
      Clause *clause = clause_new(arena, GOAL_INVARIANT_INIT, predicate, range);
      clause->text = expr_print_in(arena, predicate, shape->program->language);
      list_add(clauses, clause);
    }
    g_hash_table_insert(additions.invariants, (void *)shape->loop, clauses);
    GPtrArray *components = haul ? g_hash_table_lookup(haul->variants, shape) : NULL;
    if (components)
      g_hash_table_insert(additions.variants, (void *)shape->loop,
                          (void *)measure_new(arena, GOAL_VARIANT, components, range));
  }
  return additions;
}
