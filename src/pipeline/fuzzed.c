#include "pipeline/fuzzed.h"

#include "analysis/entries.h"
#include "base/pool.h"
#include "convention/conventions.h"
#include "core/document.h"
#include "pipeline/budget.h"

static void set_bug(const json_t *outcome) {
  json_object_set_new(outcome_entry(outcome), "verdict", json_string(report_verdicts[VERDICT_BUG]));
}

json_t *fuzzed_outcome(const Prover *prover, const Function *function, TestPlan plan) {
  Arena *arena = arena_new();
  json_t *texts = arena_json(arena, json_array());
  const GPtrArray *failures = conventions_fuzz(arena, prover, function, plan);
  json_t *outcome = list_length(failures) ? outcome_new(function->name, function->range) : NULL;
  FOR_EACH(const Failure, failure, failures) {
    json_t *goal = goal_json(arena, &failure->goal);
    json_object_update(goal, failure->finding);
    json_array_extend(texts, json_object_get(goal, "texts"));
    json_object_del(goal, "texts");
    json_object_set(outcome, "texts", texts);
    json_array_append_new(json_object_get(outcome_entry(outcome), "goals"), goal);
    set_bug(outcome);
  }
  arena_free(arena);
  return outcome;
}

void fuzzed_complete(const Program *program, const Function *function, json_t *outcome) {
  Arena *arena = arena_new();
  json_t *contract = conventions_insertion(arena, program, function);
  const char *assumption = entry_assumption(arena, function);
  if (contract)
    json_object_set_new(outcome_entry(outcome), "contract", contract);
  if (assumption)
    json_array_append_new(json_object_get(outcome, "grounds"),
                          assumption_json(function->range, assumption));
  arena_free(arena);
}

typedef struct {
  const Prover *prover;
  const Function *function;
} Request;

static json_t *fuzz(G_GNUC_UNUSED size_t index, void *data) {
  const Request *request = data;
  return fuzzed_outcome(request->prover, request->function,
                        (TestPlan){goal_budget(request->prover->settings) / 4, NULL});
}

static bool is_same_goal(const json_t *a, const json_t *b) {
  for (const char **key = (const char *[]){"file", "line", "column", "text", NULL}; *key; key++)
    if (!json_equal(json_object_get(a, *key), json_object_get(b, *key)))
      return false;
  return true;
}

static void add_bug(json_t *goals, json_t *bug) {
  for (size_t i = 0; i < json_array_size(goals); i++)
    if (!report_is(json_array_get(goals, i), "proved") &&
        is_same_goal(json_array_get(goals, i), bug)) {
      json_array_set(goals, i, bug);
      return;
    }
  json_array_append(goals, bug);
}

void fuzzed_add_to(const Prover *prover, const Function *function, json_t *outcome) {
  json_t *entry = outcome_entry(outcome);
  if (!conventions_apply_to(prover->program, function) || report_is(entry, "proved") ||
      report_is(entry, "bug") || conventions_call_for_tests(prover->program, function))
    return;
  json_auto_t *found =
      pool_isolate(fuzz, &(Request){prover, function}, goal_budget(prover->settings));
  FOR_EACH_JSON(bug, outcome_entry(found), "goals") {
    add_bug(json_object_get(entry, "goals"), bug);
    set_bug(outcome);
  }
}
