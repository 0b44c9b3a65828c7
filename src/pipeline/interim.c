#include "pipeline/interim.h"

#include "base/limit.h"
#include "base/pool.h"
#include "prove/siblings.h"

#include <math.h>

static json_t *interim_finding(void) {
  return json_pack("{ss ss sb}", "verdict", "unknown", "message",
                   "the run ended before this was decided", "cut_off", true);
}

void interim_mark(json_t *outcome) {
  json_t *entry = outcome_entry(outcome);
  bool is_interrupted = limit_is_interrupted();
  g_autofree char *message =
      g_strdup_printf(isfinite(limit_seconds_left())
                          ? "%s cut off the work on '%s'"
                          : "%s of --auto cut off the work on '%s'; --time-limit replaces it",
                      is_interrupted ? "a signal" : "the time limit", json_get_text(entry, "name"));
  Verdict verdict = json_object_get(entry, "unsupported") ? VERDICT_UNSUPPORTED : VERDICT_UNKNOWN;
  FOR_EACH_JSON(goal, entry, "goals")
    verdict = MIN(verdict, verdict_of(goal));
  json_object_update_new(entry, json_pack("{ss so ss}", "verdict", report_verdicts[verdict],
                                          "message", json_text(message), "cut_off",
                                          is_interrupted ? "signal" : "time-limit"));
}

void interim_tell(const Prover *prover, const json_t *outcome, const Proof *proof,
                  const Failure *failures) {
  pool_before_next(NULL, NULL); // this is newer than what was put off
  if (proof_is_complete(proof) || proof->conditions->unsupported.what)
    return;
  Arena *arena = arena_new();
  json_t *interim = arena_json(arena, json_deep_copy(outcome));
  GHashTable *doubted = siblings_in_doubt(arena, proof);
  for (unsigned i = 0; i < proof->goals->len; i++) {
    const ProofGoal *goal = proof->goals->pdata[i];
    json_t *finding = failures ? failures[i].finding : NULL, *json = goal_json(arena, &goal->goal);
    if (proof_goal_status(goal) == CLAIM_PROVED && !g_hash_table_contains(doubted, goal))
      json_object_update_new(json, proved_finding(goal_opinion(goal)));
    else
      json_object_update_new(json, finding ? json_incref(finding) : interim_finding());
    json_array_append_new(json_object_get(outcome_entry(interim), "goals"), json);
  }
  Judgement judgement = judge_function(arena, prover, proof);
  outcome_set_judgement(interim, prover->program, &judgement);
  interim_mark(interim);
  pool_tell(interim);
  arena_free(arena);
}

static const char *const naming_keys[] = {"kind",     "file",       "line", "column",
                                          "end_line", "end_column", "text", "site"};

// A name for each goal that another proof of the function would give it too.
static GPtrArray *goal_names(Arena *arena, const json_t *entry) {
  GPtrArray *names = arena_list(arena);
  GHashTable *counts = arena_string_map(arena);
  FOR_EACH_JSON(goal, entry, "goals") {
    json_auto_t *parts = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(naming_keys); i++)
      json_array_append(parts, json_object_get(goal, naming_keys[i]));
    char *name = arena_own(arena, json_dumps(parts, JSON_COMPACT), g_free);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
    g_hash_table_insert(counts, name, GUINT_TO_POINTER(count + 1));
    list_add(names, arena_printf(arena, "%s%u", name, count));
  }
  return names;
}

static bool knows_better(const json_t *earlier, const json_t *later) {
  if (json_object_get(later, "cut_off"))
    return !json_object_get(earlier, "cut_off");
  return report_is(earlier, "bug") && !report_is(later, "bug") && !report_is(later, "proved");
}

static void hand_on_goals(Arena *arena, const json_t *earlier, json_t *entry) {
  json_t *goals = json_object_get(entry, "goals");
  const GPtrArray *names = goal_names(arena, entry), *old_names = goal_names(arena, earlier);
  GHashTable *places = arena_string_map(arena);
  for (unsigned i = 0; i < names->len; i++)
    g_hash_table_insert(places, names->pdata[i], GUINT_TO_POINTER(i + 1));
  size_t *new_index = ARENA_ARRAY(arena, size_t, old_names->len + 1);
  GPtrArray *taken = arena_list(arena);
  for (unsigned i = 0; i < old_names->len; i++) {
    json_t *goal = json_array_get(json_object_get(earlier, "goals"), i);
    size_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, old_names->pdata[i]));
    new_index[i] = place ? place - 1 : json_array_size(goals);
    if (place ? !knows_better(goal, json_array_get(goals, place - 1))
              : !json_object_get(entry, "cut_off"))
      continue;
    if (place)
      json_array_set(goals, place - 1, goal);
    else
      json_array_append(goals, goal);
    list_add(taken, goal);
  }
  FOR_EACH(json_t, goal, taken) {
    json_t *follows = json_object_get(goal, "follows");
    if (follows)
      json_integer_set(follows, (json_int_t)new_index[json_integer_value(follows)]);
    if (!report_is(json_array_get(goals, json_integer_value(follows)), "bug"))
      json_object_del(goal, "follows");
    json_object_set_new(entry, "verdict",
                        json_string(report_verdicts[MIN(verdict_of(entry), verdict_of(goal))]));
  }
}

static bool are_namesakes(const json_t *a, const json_t *b) {
  for (size_t i = 0; i < G_N_ELEMENTS(naming_keys); i++) {
    const json_t *own = json_object_get(a, naming_keys[i]);
    const json_t *other = json_object_get(b, naming_keys[i]);
    if (own != other && !json_equal(own, other))
      return false;
  }
  return true;
}

// Naming the goals is dear, and mostly there is nothing to hand on.
static bool may_know_better(const json_t *earlier, const json_t *entry) {
  size_t index = 0;
  FOR_EACH_JSON(goal, earlier, "goals") {
    const json_t *later = json_array_get(json_object_get(entry, "goals"), index++);
    if (report_is(goal, "bug") && !(report_is(later, "bug") && are_namesakes(goal, later)))
      return true;
  }
  FOR_EACH_JSON(goal, entry, "goals")
    if (json_object_get(goal, "cut_off"))
      return true;
  return json_object_get(entry, "cut_off");
}

void interim_hand_on(const json_t *earlier, json_t *outcome) {
  Arena *arena = arena_new();
  json_t *entry = outcome_entry(outcome);
  if (may_know_better(outcome_entry(earlier), entry))
    hand_on_goals(arena, outcome_entry(earlier), entry);
  if (json_object_get(entry, "cut_off")) {
    json_object_update_missing(entry, outcome_entry(earlier));
    json_array_extend(json_object_get(outcome, "grounds"), json_object_get(earlier, "grounds"));
  }
  arena_free(arena);
}

json_t *interim_from_tests(const Prover *prover, const Function *function) {
  Arena *arena = arena_new();
  const Proof *outline = proof_outline(arena, prover, function);
  Failure *failures = ARENA_ARRAY(arena, Failure, outline->goals->len + 1);
  GPtrArray *all = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, outline->goals) {
    failures[all->len] = (Failure){.goal = goal->goal, .blamed = arena_list(arena)};
    list_add(all, &failures[all->len]);
  }
  diagnose_by_tests(prover, outline, all);
  json_t *outcome = arena_json(arena, outcome_new(function->name, function->range));
  FOR_EACH(const Failure, failure, all) {
    json_t *goal = goal_json(arena, &failure->goal);
    json_object_update_new(goal, failure->finding ? failure->finding : interim_finding());
    if (failure->follows)
      json_object_set_new(goal, "follows", json_integer(failure->follows - failures));
    json_array_append_new(json_object_get(outcome_entry(outcome), "goals"), goal);
  }
  if (outline->conditions->unsupported.what)
    outcome_set_unsupported(outcome, outline->conditions->unsupported);
  interim_mark(outcome);
  bool has_bug = report_is(outcome_entry(outcome), "bug");
  if (!has_bug)
    pool_tell(outcome);
  outcome = has_bug ? json_incref(outcome) : NULL;
  arena_free(arena);
  return outcome;
}
