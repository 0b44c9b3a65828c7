// A bug that tests find saves a proof. Where it lies in code that other functions share, they are
// then tested again, starting from the text that showed it.
#include "base/limit.h"
#include "cache/cache.h"
#include "pipeline/budget.h"
#include "pipeline/fuzzed.h"
#include "pipeline/preparation.h"
#include "pipeline/round.h"

// Of the time that a limit or the run's allowance leaves, for each of the two rounds.
#define PART_FOR_TESTS 0.22
// Of a goal's budget, for each function.
#define SHARE_OF_TESTS 0.3

typedef struct {
  const Preparation *preparation;
  TestPlan plan;
  GPtrArray *functions;
  GPtrArray *keys;  // char: one for each, or NULL. The cache only knows where tests were in vain.
  json_t **answers; // one for each
} Testing;

static json_t *test(size_t index, void *data) {
  const Testing *testing = data;
  return fuzzed_outcome(testing->preparation->prover, testing->functions->pdata[index],
                        testing->plan);
}

static void take_answer(size_t index, JobStatus status, json_t *answer, void *data) {
  const Testing *testing = data;
  const char *key = testing->keys->pdata[index];
  testing->answers[index] = json_incref(answer);
  if (!answer && key && status == JOB_DONE)
    cache_store(testing->preparation->prover->settings->cache_directory, key, json_true());
}

static const char *name_at(size_t index, void *data) {
  return ((const Function *)((const Testing *)data)->functions->pdata[index])->name;
}

static void add_unless_known(const Testing *testing, const Function *function) {
  const Preparation *preparation = testing->preparation;
  Arena *arena = preparation->arena;
  const char *directory = preparation->prover->settings->cache_directory;
  g_autofree char *texts = json_dumps(testing->plan.texts, JSON_COMPACT);
  const char *key =
      directory ? preparation_key(preparation, arena_printf(arena, "tests from %s", texts),
                                  conventions_in_tests(arena, preparation->library, function))
                : NULL;
  if (key && arena_json(arena, cache_load(directory, key)))
    return;
  list_add(testing->functions, function);
  list_add(testing->keys, key);
}

// Moves those with a bug from `open` to `faulty`. Returns the texts that show the bugs.
static json_t *test_all(const Preparation *preparation, const json_t *texts, GPtrArray *open,
                        GPtrArray *faulty) {
  Arena *arena = preparation->arena;
  double share = allowance_share(preparation->allowance, PART_FOR_TESTS, open->len),
         usual = SHARE_OF_TESTS * goal_budget(preparation->prover->settings),
         fair = allowance_fair_share(preparation->allowance, PART_FOR_TESTS, open->len);
  Testing testing = {preparation,
                     {MIN(usual, fair), texts},
                     arena_list(arena),
                     arena_list(arena),
                     ARENA_ARRAY(arena, json_t *, open->len + 1)};
  FOR_EACH(const Function, function, open)
    add_unless_known(&testing, function);
  double seconds = limit_seconds_left() * PART_FOR_TESTS;
  round_run(&(Round){{testing.functions->len, test, take_answer, &testing, 2 * share, .stretch = 1},
                     name_at,
                     .seconds = seconds,
                     .least_slice = MIN(seconds, 1),
                     .most_slice = seconds,
                     .progress = preparation->progress,
                     .allowance = preparation->allowance});
  json_t *found = arena_json(arena, json_array());
  for (unsigned i = 0; i < testing.functions->len; i++) {
    Function *function = testing.functions->pdata[i];
    if (!testing.answers[i])
      continue;
    json_array_extend(found, json_object_get(testing.answers[i], "texts"));
    preparation_keep(preparation, function, testing.answers[i]);
    conventions_settle(preparation->library, function);
    g_ptr_array_remove(open, function);
    list_add(faulty, function);
  }
  return found;
}

static bool shares_code(Arena *arena, const Function *function, const GPtrArray *others) {
  GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, other, others) {
    const GPtrArray *theirs = function_reachable(arena, other->inner);
    FOR_EACH(const Function, callee, theirs)
      if (!callee->is_library && g_ptr_array_find(reached, callee, NULL))
        return true;
  }
  return false;
}

GPtrArray *preparation_test(const Preparation *preparation) {
  Arena *arena = preparation->arena;
  GPtrArray *open = arena_list(arena), *faulty = arena_list(arena);
  FOR_EACH(const Function, function, preparation->program->functions)
    if (conventions_call_for_tests(preparation->program, function))
      list_add(open, function);
  const json_t *texts = test_all(preparation, arena_json(arena, json_array()), open, faulty);
  for (unsigned i = open->len; i-- > 0;)
    if (!shares_code(arena, open->pdata[i], faulty))
      g_ptr_array_remove_index(open, i);
  if (json_array_size(texts) > 0)
    test_all(preparation, texts, open, faulty);
  return faulty;
}
