#include "diagnose/stage.h"

#include "base/json.h"
#include "base/pool.h"
#include "core/document.h"

#include <stdio.h>

// Of the time that the inquiry has left, what a stage may take from those after it.
#define PART_FOR_A_STAGE 0.6

// An answer may be read by a later run, so it names a statement by its function and its rank there.
typedef struct {
  const Stmt *statement; // NULL to look for `rank`
  int rank, passed;
  bool is_found;
} Census;

static bool count_statement(const Stmt *statement, void *data) {
  Census *census = data;
  if (!census->is_found &&
      (census->statement ? statement == census->statement : census->passed == census->rank))
    *census = (Census){statement, census->passed, .is_found = true};
  census->passed++;
  return !census->is_found;
}

static json_t *owner_json(const Function *function) {
  return json_pack("[oo]", json_text(function->name),
                   json_text(function->range.file ? function->range.file->path : ""));
}

static json_t *statement_json(const Inquiry *inquiry, const Stmt *statement) {
  FOR_EACH(const Function, function, function_reachable(inquiry->arena, inquiry->function)) {
    Census census = {.statement = statement};
    stmt_walk(function->body, count_statement, &census);
    if (census.is_found)
      return json_pack("[oi]", owner_json(function), census.rank);
  }
  return json_null();
}

static const Stmt *statement_of(const Inquiry *inquiry, const json_t *json) {
  FOR_EACH(const Function, function, function_reachable(inquiry->arena, inquiry->function)) {
    json_auto_t *owner = owner_json(function);
    Census census = {.rank = (int)json_integer_value(json_array_get(json, 1))};
    if (json_equal(owner, json_array_get(json, 0)))
      stmt_walk(function->body, count_statement, &census);
    if (census.is_found)
      return census.statement;
  }
  return NULL;
}

static json_t *case_json(const Inquiry *inquiry, const Case *which) {
  int follows = (int)inquiry->count - 1;
  while (follows >= 0 && inquiry->cases[follows].failure != which->failure->follows)
    follows--;
  return json_pack("{sb sb so? si si}", "refuted", which->is_refuted, "undecided",
                   which->is_undecided, "undefined",
                   which->undefined ? json_text(which->undefined) : NULL, "doubts", which->doubts,
                   "follows", follows);
}

static json_t *reach_json(const Reach *reach) {
  return json_pack("[i b b b b i i]", reach->bound, reach->is_complete, reach->is_stuck,
                   reach->is_unsure, reach->is_vast, reach->tests, reach->shortest_run);
}

// All that the stage starts from, besides the proof.
static const char *question_of(const Inquiry *inquiry, const char *name) {
  json_auto_t *question = json_pack("[s i i f o]", name, inquiry->effort, inquiry->bound,
                                    inquiry_seconds(inquiry), reach_json(&inquiry->reach));
  const GPtrArray *goals = inquiry->proof->goals;
  for (const Case *which = inquiry->cases; which < inquiry->cases + inquiry->count; which++) {
    const Failure *failure = which->failure;
    unsigned rank = 0;
    while (rank < goals->len &&
           !goal_equal(&((ProofGoal *)goals->pdata[rank])->goal, &failure->goal))
      rank++;
    json_array_append_new(question, json_pack("[i b O? o]", rank, which->is_open,
                                              json_object_get(failure->finding, "verdict"),
                                              case_json(inquiry, which)));
  }
  return arena_own(inquiry->arena, json_dumps(question, JSON_COMPACT), g_free);
}

typedef struct {
  Inquiry *inquiry;
  Stage *stage;
} Errand;

static json_t *work(size_t index G_GNUC_UNUSED, void *data) {
  const Errand *errand = data;
  Inquiry *inquiry = errand->inquiry;
  bool *was_known = ARENA_ARRAY(inquiry->arena, bool, inquiry->count);
  for (unsigned i = 0; i < inquiry->count; i++)
    was_known[i] = inquiry->cases[i].failure->finding != NULL;
  solver_share_context();
  errand->stage(inquiry);
  json_t *cases = json_array();
  for (unsigned i = 0; i < inquiry->count; i++) {
    const Failure *failure = inquiry->cases[i].failure;
    json_t *answer = case_json(inquiry, &inquiry->cases[i]);
    json_array_append_new(cases, answer);
    if (was_known[i] || !failure->finding)
      continue;
    json_t *blamed = json_array();
    FOR_EACH(const Stmt, statement, failure->blamed)
      json_array_append_new(blamed, statement_json(inquiry, statement));
    json_object_update_new(answer,
                           json_pack("{sO so}", "finding", failure->finding, "blamed", blamed));
  }
  return json_pack("{so so}", "cases", cases, "reach", reach_json(&inquiry->reach));
}

static void take_case(const Inquiry *inquiry, Case *which, const json_t *answer) {
  Failure *failure = which->failure;
  json_int_t follows = json_integer_value(json_object_get(answer, "follows"));
  which->is_refuted = json_is_true(json_object_get(answer, "refuted"));
  which->is_undecided = json_is_true(json_object_get(answer, "undecided"));
  which->undefined = json_string_value(json_object_get(answer, "undefined"));
  which->doubts = (unsigned)json_integer_value(json_object_get(answer, "doubts"));
  failure->follows = follows < 0 ? NULL : inquiry->cases[follows].failure;
  if (!json_object_get(answer, "finding"))
    return;
  which->is_open = false;
  failure->finding = json_incref(json_object_get(answer, "finding"));
  FOR_EACH_JSON(blamed, answer, "blamed") {
    const Stmt *statement = statement_of(inquiry, blamed);
    if (statement)
      list_add(failure->blamed, statement);
  }
}

static void take_answer(Inquiry *inquiry, const json_t *answer) {
  const json_t *cases = json_object_get(answer, "cases"), *reach = json_object_get(answer, "reach");
  for (unsigned i = 0; i < inquiry->count; i++)
    take_case(inquiry, &inquiry->cases[i], json_array_get(cases, i));
  inquiry->reach = (Reach){(unsigned)json_integer_value(json_array_get(reach, 0)),
                           json_is_true(json_array_get(reach, 1)),
                           json_is_true(json_array_get(reach, 2)),
                           json_is_true(json_array_get(reach, 3)),
                           json_is_true(json_array_get(reach, 4)),
                           (unsigned)json_integer_value(json_array_get(reach, 5)),
                           (unsigned)json_integer_value(json_array_get(reach, 6))};
}

bool stage_isolate(Inquiry *inquiry, const char *name, Stage *stage, double seconds) {
  const Archive *archive = inquiry->archive;
  const char *question = archive ? question_of(inquiry, name) : NULL;
  json_t *answer = archive ? archive->load(question, archive->data) : NULL;
  if (answer && g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "diagnosis of %s: %s is recalled\n", inquiry->function->name, name);
  double left =
      (inquiry->end - pool_seconds_used()) * (stage == stage_blame ? 1 : PART_FOR_A_STAGE);
  if (!answer && left > 0) {
    solver_warm_up();
    seconds = MIN(seconds + diagnose_overhead(inquiry->proof), left);
    Visits visits = visits_from_now(inquiry->prover->program);
    unsigned kills = pool_kill_count();
    answer = pool_isolate(work, &(Errand){inquiry, stage}, seconds);
    // One that ran out of time would do so again.
    answer = answer || kills != pool_kill_count() ? answer : json_object();
    if (answer && archive)
      archive->store(question, visits, answer, archive->data);
  }
  bool has_answer = json_object_get(arena_json(inquiry->arena, answer), "cases");
  if (has_answer)
    take_answer(inquiry, answer);
  return has_answer;
}
