#include "infer/selection.h"

#include "core/print.h"
#include "infer/ranking.h"
#include "infer/support.h"

enum { SHORT_ARRAY = 3, MOST_ROUNDS = 4, FEW_BURDENS = 12 };
static const double seconds_to_simplify = 0.02, seconds_to_trim = 0.15;

typedef struct {
  Selection selection;
  const SelectionRequest *request;
  Support *support;
  json_t *variants; // for each unranked loop, the indexes of its measure
  unsigned hardest;
  bool is_plausible;
  bool is_lazy; // some candidates are dormant
} Job;

static bool is_blind(const SelectionRequest *request) {
  FOR_EACH(const Goal, goal, request->tier == TIER_LIKELY ? request->hunt->targets : NULL)
    if (goal->kind == GOAL_ASSERT && form_is_recursive(goal->clause->predicate))
      return !request->salvages && !request->hunt->preconditions && request->hunt->salvages;
  return false;
}

double selection_seconds(const SelectionRequest *request) {
  return request->hunt->seconds * (is_blind(request) ? 4 : 1);
}

static int by_cost(const void *a, const void *b) {
  const Candidate *one = *(const Candidate *const *)a, *two = *(const Candidate *const *)b;
  return one->cost != two->cost ? (int)one->cost - (int)two->cost : (int)one->id - (int)two->id;
}

static void make_checkers(Selection *selection, Tier tier) {
  const Hunt *hunt = selection->hunt;
  const Conditions *conditions = hunt->conditions;
  unsigned count = selection->candidates->len;
  bool is_deep = false, is_nonlinear = false;
  FOR_EACH(const Candidate, candidate, selection->candidates) {
    is_deep |= candidate->is_deep && tier > TIER_ABSTRACT;
    is_nonlinear |= candidate->is_nonlinear;
  }
  FOR_EACH(const struct TermNode, fact, conditions->facts)
    is_deep |= fact->has_quantifier && tier > TIER_SCALARS;
  is_deep &= !tier_is_aside(tier);
  Encoding plain = checker_plain_encoding(), search = plain;
  if (tier >= TIER_CASES)
    search.bits = BITS_EXACT;
  selection->exact = checker_new(conditions, CHECK_EXACT, plain, hunt->shapes, count);
  selection->ground =
      checker_new(conditions, tier == TIER_ABSTRACT ? CHECK_INSTANCES : CHECK_GROUND, search,
                  hunt->shapes, count);
  selection->rough = selection->ground;
  if (is_deep) {
    ConditionOptions options = {
        .settings = hunt->prover->settings, .additions = &hunt->given, .expand = SHORT_ARRAY};
    conditions = conditions_generate(terms_new(hunt->arena), hunt->prover->program, hunt->function,
                                     &options);
    selection->rough = checker_new(conditions, CHECK_BOUNDED, search, hunt->shapes, count);
  }
  selection->fine =
      is_nonlinear ? checker_with_products(selection->rough, search) : selection->rough;
}

static void trace(const Job *job, const char *stage) {
  const Selection *selection = &job->selection;
  if (g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, G_LOG_DOMAIN))
    return;
  const GPtrArray *alive = selection_alive(selection, selection->exact);
  const GPtrArray *targets = selection->hunt->targets;
  if (job->hardest < targets->len &&
      (g_str_equal(stage, "doubted") || g_str_equal(stage, "failed")))
    g_debug("open: %s", goal_text(selection->exact->arena, targets->pdata[job->hardest]));
  g_debug("%s: %u alive, %.3f s of solving", stage, alive->len,
          solver_spent(selection->exact->solver));
  FOR_EACH(const Candidate, candidate, alive)
    if (g_str_equal(stage, "shelved"))
      g_debug("  line %u: %s",
              candidate->shape->loop ? range_start(candidate->shape->loop->range).line : 0,
              expr_print(selection->exact->arena, candidate->predicate));
}

// The hardest target first, then the rest in order.
static unsigned target_in_turn(const Job *job, unsigned turn) {
  unsigned hardest = job->hardest < job->selection.hunt->targets->len ? job->hardest : 0;
  return turn == 0 ? hardest : turn <= hardest ? turn - 1 : turn;
}

// Whether the rough checker has left out nothing that a proof could use, short arrays aside.
static bool sees_all(Job *job) {
  Selection *selection = &job->selection;
  FOR_EACH(const struct TermNode, fact, selection->rough->conditions->facts)
    if (fact->has_quantifier)
      return false;
  FOR_EACH(const Candidate, candidate, selection_alive(selection, selection->exact))
    if (!checker_handles(selection->fine, candidate))
      return false;
  return true;
}

// Returns whether every loop that needs a variant has one in view.
static bool add_targets(Job *job) {
  Selection *selection = &job->selection;
  const Hunt *hunt = selection->hunt;
  Checker *checker = selection->exact;
  job->support = support_new(selection);
  for (unsigned turn = 0; turn < hunt->targets->len; turn++) {
    unsigned target = target_in_turn(job, turn);
    FOR_EACH(const Obligation, obligation, checker->conditions->obligations)
      if (goal_equal(&obligation->goal, hunt->targets->pdata[target]))
        support_add_target(job->support, target, checker_question(checker, obligation));
  }
  json_array_clear(job->variants);
  bool are_ranked = true;
  for (unsigned i = 0; i < hunt->unranked->len; i++) {
    const Shape *shape = hunt->unranked->pdata[i];
    const GPtrArray *measures = g_hash_table_lookup(hunt->measures, shape);
    const GPtrArray *moves = ranking_moves_of_loop(checker, shape, measures);
    json_t *order = ranking_find(moves, measures->len, selection_alive(selection, checker));
    json_array_append_new(job->variants, order);
    are_ranked &= json_array_size(order) > 0;
    if (json_array_size(order))
      FOR_EACH(const Move, move, moves)
        support_add_target(job->support, hunt->targets->len + i, ranking_question(move, order));
  }
  return are_ranked;
}

static unsigned count_fallen(const Selection *selection) {
  unsigned count = 0;
  FOR_EACH(const Candidate, candidate, selection->candidates)
    count += selection->standings[candidate->id] == STANDING_FALLEN;
  return count;
}

// Products are slow to weed, so they wait until the rest is few.
static void weed_products(Selection *selection) {
  if (selection->fine == selection->rough)
    return;
  weed_shelve_implied(selection);
  unsigned linear = selection_alive(selection, selection->rough)->len;
  weed_candidates(selection, selection->fine);
  if (selection_alive(selection, selection->rough)->len < linear &&
      selection_recall(selection, STANDING_SHELVED))
    weed_candidates(selection, selection->fine);
}

// Returns whether the target has a counterexample that all the candidates together allow.
static bool probe_target(Job *job, unsigned target, bool *has_woken) {
  Selection *selection = &job->selection;
  Checker *checker = selection->fine;
  FOR_EACH(const Obligation, obligation, checker->conditions->obligations)
    if (goal_equal(&obligation->goal, selection->hunt->targets->pdata[target]) &&
        !obligation->formula->has_quantifier &&
        weed_probe(selection, checker, checker_question(checker, obligation), has_woken) ==
            ANSWER_SAT)
      return true;
  return false;
}

// Weeds, and wakes what the targets call for. Returns whether one of them is out of reach.
static bool find_doubt(Job *job) {
  Selection *selection = &job->selection;
  for (bool has_woken = true; has_woken;) {
    has_woken = false;
    weed_candidates(selection, selection->rough);
    weed_products(selection);
    bool can_doubt = !job->request->salvages && job->request->tier > TIER_SCALARS && sees_all(job);
    for (unsigned turn = 0; turn < selection->hunt->targets->len && (can_doubt || job->is_lazy);
         turn++)
      if (probe_target(job, target_in_turn(job, turn), &has_woken) && can_doubt) {
        job->hardest = target_in_turn(job, turn);
        return true;
      }
  }
  return false;
}

static bool is_burdensome(const Candidate *candidate) {
  return candidate->is_deep || expr_contains(candidate->guess, EXPR_INDEX) ||
         candidate->guess->kind == EXPR_IMPLIES;
}

static void put_to_sleep(Job *job) {
  Selection *selection = &job->selection;
  const Hunt *hunt = selection->hunt;
  g_autoptr(GPtrArray) sleepers = g_ptr_array_new();
  FOR_EACH(const Candidate, candidate, selection_alive(selection, selection->fine))
    if (is_burdensome(candidate) && candidate->shape->loop)
      list_add(sleepers, candidate);
  job->is_lazy = sleepers->len > FEW_BURDENS && !hunt->tells_all;
  FOR_EACH(const Candidate, candidate, job->is_lazy ? sleepers : NULL)
    selection->standings[candidate->id] = STANDING_DORMANT;
}

// Whether short arrays can get to the last target, so that it had its say in what woke.
static bool reaches_the_end(Job *job) {
  Checker *checker = job->selection.rough;
  const GPtrArray *targets = job->selection.hunt->targets;
  Answer answer = ANSWER_UNSAT;
  FOR_EACH(const Obligation, obligation, checker->conditions->obligations) {
    if (answer == ANSWER_SAT || targets->len == 0 ||
        !goal_equal(&obligation->goal, targets->pdata[targets->len - 1]))
      continue;
    Question question = checker_question(checker, obligation);
    question.formula = term_bool(term_table(question.guard), false);
    answer = selection_refute(&job->selection, checker, question, NULL);
  }
  return answer == ANSWER_SAT;
}

// Returns whether any woke.
static bool wake_all(Job *job) {
  job->is_lazy = false;
  return selection_recall(&job->selection, STANDING_DORMANT);
}

// Returns whether what is left is worth a proof.
static bool weed(Job *job) {
  Selection *selection = &job->selection;
  if (find_doubt(job) ||
      (job->is_lazy && !reaches_the_end(job) && wake_all(job) && find_doubt(job))) {
    trace(job, "doubted");
    return false;
  }
  trace(job, "weeded");
  job->is_plausible |= selection->rough->mode == CHECK_BOUNDED;
  weed_shelve_implied(selection);
  trace(job, "shelved");
  return true;
}

// Short arrays would let through bounds such as `i == 0`, which then hide the right ones.
static void weed_scalars(Selection *selection) {
  FOR_EACH(const Candidate, candidate, selection->candidates)
    if (candidate->tier > TIER_SCALARS || expr_contains(candidate->guess, EXPR_INDEX))
      selection->standings[candidate->id] = STANDING_SHELVED;
  weed_candidates(selection, selection->ground);
  selection_recall(selection, STANDING_SHELVED);
}

// Returns whether every target holds.
static bool select_candidates(Job *job) {
  Selection *selection = &job->selection;
  bool salvages = job->request->salvages;
  if (tier_is_aside(job->request->tier))
    return add_targets(job) && support_settle(job->support, false);
  if (selection->is_blind)
    weed_scalars(selection);
  else
    put_to_sleep(job);
  for (unsigned round = 0; round < MOST_ROUNDS && weed(job); round++) {
    // What has come through a long weeding is likely to do.
    if (round == 0 && job->request->tier == TIER_LIKELY && selection->is_patient)
      selection->seconds = MAX(selection->seconds,
                               solver_spent(selection->exact->solver) + selection->hunt->seconds);
    unsigned fallen = count_fallen(selection);
    bool are_ranked = add_targets(job);
    if ((are_ranked || salvages) && support_settle(job->support, salvages) && are_ranked)
      return !selection->hunt->tells_all;
    job->hardest = support_failure(job->support);
    trace(job, "failed");
    if (salvages || !selection_has_time(selection))
      break;
    bool has_fallen = count_fallen(selection) > fallen;
    bool has_more = has_fallen ? selection_recall(selection, STANDING_SHELVED) || job->is_lazy ||
                                     selection->hunt->unranked->len
                               : wake_all(job);
    if (!has_more)
      break;
  }
  return false;
}

// Drops each proved candidate that the others imply at the top of its loop.
static void drop_implied(Selection *selection, GPtrArray *chosen) {
  Checker *checker = selection->exact;
  for (unsigned i = chosen->len; i-- > 0;) {
    const Candidate *candidate = g_ptr_array_steal_index(chosen, i);
    bool is_implied = candidate->shape->loop != NULL;
    FOR_EACH(const Checkpoint, top, checker->tops) {
      Question question = top->question;
      if (top->shape != candidate->shape || !is_implied)
        continue;
      question.formula = checker_claim(checker, candidate, top->state);
      is_implied =
          checker_ask(checker, question, chosen, seconds_to_simplify, NULL) == ANSWER_UNSAT;
    }
    if (!is_implied)
      g_ptr_array_insert(chosen, (int)i, (void *)candidate);
  }
}

// Proves what else is inductive, since the prover's longer search may finish with it.
static GPtrArray *establish_all(Job *job) {
  Selection *selection = &job->selection;
  GPtrArray *needed = support_needed(job->support);
  if (selection->hunt->preconditions)
    return needed;
  selection->seconds += selection->hunt->seconds / 2;
  GPtrArray *wanted = selection_alive(selection, selection->exact);
  drop_implied(selection, wanted);
  Support *extra = support_new(selection);
  FOR_EACH(const Candidate, candidate, wanted)
    support_add_candidate(extra, candidate);
  support_settle(extra, true);
  FOR_EACH(const Candidate, candidate, support_needed(extra))
    if (!g_ptr_array_find(needed, candidate, NULL))
      list_add(needed, candidate);
  g_ptr_array_sort(needed, by_cost);
  drop_implied(selection, needed);
  return needed;
}

static json_t *ids_of(const GPtrArray *candidates) {
  json_t *ids = json_array();
  FOR_EACH(const Candidate, candidate, candidates)
    json_array_append_new(ids, json_integer(candidate->id));
  return ids;
}

static json_t *answer(Job *job, const GPtrArray *chosen) {
  const Hunt *hunt = job->selection.hunt;
  json_t *met = json_array();
  for (unsigned i = 0; chosen && i < hunt->targets->len; i++)
    if (support_meets(job->support, i))
      json_array_append_new(met, json_integer(i));
  for (unsigned i = 0; i < json_array_size(job->variants); i++)
    if (!chosen || !support_meets(job->support, hunt->targets->len + i))
      json_array_clear(json_array_get(job->variants, i));
  return json_pack("{so so so so si sb}", "chosen", ids_of(chosen), "alive",
                   ids_of(selection_alive(&job->selection, job->selection.ground)), "met", met,
                   "variants", job->variants, "hardest", job->hardest, "plausible",
                   job->is_plausible);
}

json_t *selection_run(const SelectionRequest *request) {
  const Hunt *hunt = request->hunt;
  GPtrArray *candidates = arena_list(hunt->arena);
  for (unsigned i = 0; i < request->count; i++)
    list_add(candidates, hunt->candidates->pdata[i]);
  g_ptr_array_sort(candidates, by_cost);
  Job job = {.selection = {.hunt = hunt,
                           .candidates = candidates,
                           .standings = ARENA_ARRAY(hunt->arena, Standing, request->count + 1),
                           .seconds = selection_seconds(request),
                           .is_blind = is_blind(request),
                           .is_patient = hunt->salvages && !request->salvages &&
                                         request->tier > TIER_SCALARS},
             .request = request,
             .variants = json_array(),
             .hardest = request->hardest};
  FOR_EACH(const Candidate, candidate, request->tier == TIER_HORN ? candidates : NULL)
    if (candidate->tier != TIER_HORN &&
        !(request->alive && g_ptr_array_find((GPtrArray *)request->alive, candidate, NULL)))
      job.selection.standings[candidate->id] = STANDING_FALLEN;
  make_checkers(&job.selection, request->tier);
  weed_preconditions(&job.selection);
  bool is_complete = select_candidates(&job);
  if (!is_complete && !request->salvages)
    return answer(&job, NULL);
  // Here a long time for trimming would be out of proportion, or each trial needs a search.
  if (request->tier == TIER_ABSTRACT || tier_is_aside(request->tier) || is_blind(request))
    job.selection.seconds = solver_spent(job.selection.exact->solver) + seconds_to_trim;
  if (is_complete || hunt->preconditions)
    support_trim(job.support);
  trace(&job, "trimmed");
  return answer(&job, is_complete ? support_needed(job.support) : establish_all(&job));
}
