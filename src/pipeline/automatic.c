// The guesses are sifted, and the helpers proved from the bottom up. One that is not proved is
// inlined again, so that its callers answer for it.
#include "pipeline/automatic.h"

#include "base/limit.h"
#include "convention/conventions.h"
#include "core/document.h"
#include "hints/hints.h"
#include "pipeline/fuzzed.h"
#include "pipeline/preparation.h"
#include "pipeline/recall.h"
#include "pipeline/round.h"
#include "prove/sight.h"
#include "solver/solver.h"

// Of the time that a limit leaves, the most for each step.
#define PART_FOR_SIFTING 0.3
#define PART_FOR_HELPERS 0.5
// The same for the run's allowance.
#define ALLOWANCE_FOR_SIFTING 0.5
#define ALLOWANCE_FOR_HELPERS 0.4

static const char memo_key;

json_t *automatic_outcome(const Program *program, const Function *function) {
  return g_hash_table_lookup(program_memo(program, &memo_key), function);
}

// --- Sifting ---

static json_t *sift(G_GNUC_UNUSED size_t index, void *data) {
  return conventions_sift(((const Preparation *)data)->library);
}

static void take_sifted(G_GNUC_UNUSED size_t index, G_GNUC_UNUSED JobStatus status, json_t *answer,
                        void *data) {
  Preparation *preparation = data;
  preparation->answer = arena_json(preparation->arena, json_incref(answer));
}

static const char *name_of_sifting(G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data) {
  return "the invariants";
}

const char *preparation_key(const Preparation *preparation, const char *name,
                            const GPtrArray *functions) {
  Sights *sights = sights_new(preparation->arena, preparation->prover);
  CacheKey *key = cache_key_new(name);
  cache_key_add_text(key, conventions_question(preparation->library));
  FOR_EACH(const Function, function, functions)
    sight_of(sights, function, NULL, NULL, key);
  return cache_key_finish(key, preparation->arena);
}

static void run_sifting(Preparation *preparation, Sifting sifting) {
  const GPtrArray *functions = conventions_guess(preparation->library, sifting);
  if (functions->len == 0)
    return;
  const Settings *settings = preparation->prover->settings;
  const char *directory = settings->cache_directory,
             *key = directory ? preparation_key(preparation, "sifting", functions) : NULL;
  preparation->answer = key ? arena_json(preparation->arena, cache_load(directory, key)) : NULL;
  if (!preparation->answer) {
    double seconds = limit_seconds_left() * PART_FOR_SIFTING;
    solver_warm_up();
    round_run(
        &(Round){{1, sift, take_sifted, preparation,
                  .seconds = allowance_share(preparation->allowance, ALLOWANCE_FOR_SIFTING, 1)},
                 name_of_sifting,
                 .seconds = seconds,
                 .least_slice = seconds,
                 .most_slice = seconds,
                 .progress = preparation->progress,
                 .allowance = preparation->allowance});
    if (key && preparation->answer)
      cache_store(directory, key, preparation->answer);
  }
  conventions_take(preparation->library, preparation->answer);
}

// --- Helpers ---

static void note_changes(const Preparation *preparation) {
  Sights *sights = sights_new(preparation->arena, preparation->prover);
  FOR_EACH(const Function, function, preparation->program->functions)
    sights_note_change(sights, function);
}

void preparation_keep(const Preparation *preparation, const Function *function, json_t *outcome) {
  g_hash_table_insert(program_memo(preparation->program, &memo_key), (void *)function,
                      arena_json(preparation->program->arena, outcome));
}

static json_t *prove_helper(size_t index, void *data) {
  const Preparation *preparation = data;
  unsigned kills = pool_kill_count();
  json_t *outcome = verify_function(preparation->prover, NULL, preparation->level->pdata[index]);
  if (preparation->slots->pdata[index] && kills == pool_kill_count())
    slot_store(preparation->slots->pdata[index], outcome);
  return outcome;
}

static void take_helper(size_t index, G_GNUC_UNUSED JobStatus status, json_t *answer, void *data) {
  const Preparation *preparation = data;
  const Function *helper = preparation->level->pdata[index];
  preparation_keep(preparation, helper,
                   answer ? json_incref(answer) : outcome_new(helper->name, helper->range));
}

static void ignore_news(G_GNUC_UNUSED size_t index, G_GNUC_UNUSED json_t *news,
                        G_GNUC_UNUSED void *data) {
}

static const char *name_of_helper(size_t index, void *data) {
  return ((const Function *)((const Preparation *)data)->level->pdata[index])->name;
}

static bool is_pending(const Program *program, const Function *function) {
  return function->is_summarised && !automatic_outcome(program, function);
}

static bool is_ready(const Preparation *preparation, const Function *helper) {
  const GPtrArray *reached = function_reachable(preparation->arena, helper);
  FOR_EACH(const Function, callee, reached)
    if (callee->component != helper->component && is_pending(preparation->program, callee))
      return false;
  return true;
}

// Function: those that it has settled, from the cache or by proofs.
static GPtrArray *prove_level(Preparation *preparation) {
  Arena *arena = preparation->arena;
  Recall *recall = recall_new(arena, preparation->prover);
  GPtrArray *ready = arena_list(arena);
  FOR_EACH(const Function, function, preparation->program->functions)
    if (is_pending(preparation->program, function) && is_ready(preparation, function))
      list_add(ready, function);
  preparation->level = arena_list(arena);
  preparation->slots = arena_list(arena);
  FOR_EACH(const Function, helper, ready) {
    Slot *slot = recall ? recall_slot(recall, "outcome", helper, NULL) : NULL;
    json_t *known = slot ? slot_load(slot) : NULL;
    if (known) {
      preparation_keep(preparation, helper, known);
      continue;
    }
    list_add(preparation->level, helper);
    list_add(preparation->slots, slot);
  }
  double seconds = limit_seconds_left() * PART_FOR_HELPERS;
  round_run(&(Round){{preparation->level->len, prove_helper, take_helper, preparation,
                      .seconds = allowance_share(preparation->allowance, ALLOWANCE_FOR_HELPERS,
                                                 (preparation->level->len + 1) / 2)},
                     name_of_helper,
                     ignore_news,
                     .seconds = seconds,
                     .least_slice = seconds / 4,
                     .most_slice = seconds,
                     .progress = preparation->progress,
                     .allowance = preparation->allowance});
  FOR_EACH(const Function, helper, ready)
    if (is_pending(preparation->program, helper))
      preparation_keep(preparation, helper, outcome_new(helper->name, helper->range));
  return ready;
}

static void prove_helpers(Preparation *preparation) {
  for (const GPtrArray *settled = prove_level(preparation); settled->len > 0;
       settled = prove_level(preparation)) {
    FOR_EACH(Function, helper, settled) {
      const json_t *entry = outcome_entry(automatic_outcome(preparation->program, helper));
      g_debug("helper %s: %s", helper->name, json_get_text(entry, "verdict"));
      FOR_EACH_JSON(goal, entry, "goals")
        if (!report_is(goal, "proved"))
          g_debug("open in %s: %s", helper->name, json_get_text(goal, "text"));
      if (!report_is(entry, "proved") && conventions_drop_summary(helper))
        g_hash_table_remove(program_memo(preparation->program, &memo_key), helper);
    }
    note_changes(preparation);
  }
}

void automatic_prepare(Program *program, const Settings *settings, const Progress *progress) {
  GHashTable *memo = program_memo(program, &memo_key);
  if (program->language != LANGUAGE_C || g_hash_table_contains(memo, program))
    return;
  g_hash_table_add(memo, program);
  Prover prover = {program, arena_copy(program->arena, settings, sizeof *settings), &usual_guessers,
                   .refuted_lemmas = arena_pointer_map(program->arena)};
  Preparation preparation = {arena_new(), program,
                             arena_copy(program->arena, &prover, sizeof prover),
                             .progress = progress, .allowance = allowance_of(program, settings)};
  preparation.library = conventions_survey(program, preparation.prover);
  note_changes(&preparation);
  const GPtrArray *faulty = preparation_test(&preparation);
  conventions_choose_helpers(preparation.library);
  for (Sifting sifting = 0; sifting < SIFTING_COUNT; sifting++)
    run_sifting(&preparation, sifting);
  conventions_adopt(preparation.library);
  FOR_EACH(const Function, function, faulty)
    fuzzed_complete(program, function, automatic_outcome(program, function));
  note_changes(&preparation);
  prove_helpers(&preparation);
  arena_free(preparation.arena);
}
