#include "pipeline/unit.h"

#include "analysis/inlining.h"
#include "base/limit.h"
#include "base/threads.h"
#include "cache/digest.h"
#include "convention/conventions.h"
#include "pipeline/interim.h"
#include "pipeline/round.h"
#include "pipeline/unconfirmed.h"

#include <math.h>

enum { LOADS_A_BATCH = 32, EASY_UNITS_A_WORKER = 24, MOST_EASY_STATEMENTS = 400 };
#define SECONDS_AN_EASY_UNIT 1.0
#define WORTH_ANOTHER_TRY 1.5

// The least and the most wall time that a unit gets in a round.
static const double slices[][2] = {[ROUND_WHOLE] = {INFINITY, INFINITY},
                                   [ROUND_GLANCE] = {0.3, 3},
                                   [ROUND_UNDECIDED] = {1, INFINITY},
                                   [ROUND_REST] = {2, INFINITY}};

typedef struct {
  Run *run;
  RoundKind kind;
  GPtrArray *units;
} Shift;

uint32_t unit_size(const Unit *unit) {
  Range range = unit->function ? unit->function->extent
                : unit->lemma  ? unit->lemma->clause->range
                               : (Range){0};
  return range.end - range.start;
}

unsigned lightest_of(const uint64_t *loads, unsigned count) {
  unsigned lightest = 0;
  for (unsigned i = 1; i < count; i++)
    lightest = loads[i] < loads[lightest] ? i : lightest;
  return lightest;
}

static const char *unit_name(const Unit *unit) {
  return unit->function ? unit->function->name : unit->lemma ? unit->lemma->name : "the axioms";
}

static Range unit_range(const Unit *unit) {
  return unit->function ? unit->function->range : unit->lemma ? unit->lemma->range : (Range){0};
}

static json_t *verify_axioms(const Prover *prover) {
  Arena *arena = arena_new();
  json_t *outcome = outcome_new("", (Range){0});
  Judgement judgement = judge_axioms(arena, prover);
  outcome_set_judgement(outcome, prover->program, &judgement);
  arena_free(arena);
  return outcome;
}

static void warn_of_death(const Unit *unit, json_t *outcome) {
  g_autofree char *message = g_strdup_printf(
      "a worker died while verifying '%s', so another run may decide more", unit_name(unit));
  json_array_append_new(
      json_object_get(outcome, "diagnostics"),
      json_diagnostic(&(Diagnostic){SEVERITY_WARNING, "worker", message, unit_range(unit)}));
}

static json_t *verify_unit(const Prover *prover, Recall *recall, const Unit *unit) {
  return unit->function ? verify_function(prover, recall, unit->function)
         : unit->lemma  ? verify_lemma(prover, unit->lemma)
                        : verify_axioms(prover);
}

static json_t *work_if_easy(size_t index, void *data) {
  const Shift *shift = data;
  const Unit *unit = shift->units->pdata[index];
  Prover prover = shift->run->prover;
  Settings settings = *prover.settings;
  settings.takes_only_easy = true;
  prover.settings = &settings;
  json_auto_t *outcome = verify_unit(&prover, NULL, unit);
  if (!report_is(outcome_entry(outcome), "proved"))
    return NULL;
  if (unit->slot)
    slot_store(unit->slot, outcome);
  return json_incref(outcome);
}

// One that looks as if it needs a contract gets so short a proof that it may be `weak` for no more.
static bool may_yet_be_easy(const Prover *prover, const Function *function, const json_t *entry) {
  return report_is(entry, "unknown") ||
         (report_is(entry, "weak") && diagnose_expects_bug(prover, function));
}

// A function that had no easy proof skips that round in the next run. It gets its try here unless
// it is proved or refuted, so the skip loses no proof. NULL unless that proves it.
static json_t *make_up_easy_try(size_t index, const Shift *shift, const json_t *outcome) {
  const Unit *unit = shift->units->pdata[index];
  if (!unit->hard_verdict ||
      !may_yet_be_easy(&shift->run->prover, unit->function, outcome_entry(outcome)))
    return NULL;
  g_autoptr(GPtrArray) alone = g_ptr_array_new();
  list_add(alone, unit);
  return pool_isolate(work_if_easy, &(Shift){shift->run, shift->kind, alone}, SECONDS_AN_EASY_UNIT);
}

static void remember_hardness(const Run *run, const Unit *unit, const json_t *outcome) {
  const json_t *entry = outcome_entry(outcome);
  const char *verdict = json_get_text(entry, "verdict");
  if (!run->recall || !unit->function || g_strcmp0(unit->hard_verdict, verdict) == 0)
    return;
  // One that has just been mended may now be easy.
  bool is_hard = !report_is(entry, "unknown") &&
                 (unit->hard_verdict ? !report_is(entry, "proved") : unit->was_in_easy_round);
  if (is_hard || unit->hard_verdict)
    recall_set_hard_verdict(run->recall, unit->function, is_hard ? verdict : NULL);
}

static json_t *work(size_t index, void *data) {
  const Shift *shift = data;
  const Run *run = shift->run;
  const Unit *unit = shift->units->pdata[index];
  json_t *outcome = shift->kind == ROUND_GLANCE && unit->function &&
                            !conventions_apply_to(run->prover.program, unit->function)
                        ? interim_from_tests(&run->prover, unit->function)
                        : NULL;
  if (outcome)
    return outcome;
  unsigned kills = pool_kill_count();
  outcome = verify_unit(&run->prover, run->recall, unit);
  // A worker that was killed may have an answer next time.
  bool has_kills = kills != pool_kill_count();
  json_t *easy = make_up_easy_try(index, shift, outcome);
  remember_hardness(run, unit, easy ? easy : outcome);
  if (easy) {
    json_decref(outcome);
    return easy;
  }
  if (has_kills && !report_is(outcome_entry(outcome), "proved"))
    warn_of_death(unit, outcome);
  else if (unit->slot)
    slot_store(unit->slot, outcome);
  return outcome;
}

static void add_extent(const Unit *unit, json_t *outcome) {
  if (unit->function)
    json_object_update_new(outcome_entry(outcome),
                           json_pack("{si si}", "first_line",
                                     range_start(unit->function->extent).line, "last_line",
                                     range_end(unit->function->extent).line));
}

// The outcome is borrowed, and need not be finished.
static void take_outcome(const Run *run, Unit *unit, json_t *outcome) {
  json_t *entry = outcome_entry(outcome);
  unconfirmed_withdraw(unit->function, outcome);
  if (unit->interim)
    interim_hand_on(unit->interim, outcome);
  json_decref(g_steal_pointer(&unit->interim));
  add_extent(unit, outcome);
  const Progress *progress = run->progress;
  if (unit->is_shown && progress->on_failure && !report_is(entry, "proved"))
    progress->on_failure(entry, run->build, progress->data);
  if (json_object_get(entry, "cut_off")) {
    unit->interim = json_incref(outcome);
    return;
  }
  unit->outcome = arena_json(run->arena, json_incref(outcome));
  unit->is_queued = false;
  run->tally->done += unit->is_shown;
  if (unit->is_shown && progress->on_result)
    progress->on_result(entry, run->tally->done, run->tally->total, progress->data);
}

static const char *name_at(size_t index, void *data) {
  return unit_name(((const Shift *)data)->units->pdata[index]);
}

static void hear(size_t index, json_t *interim, void *data) {
  const Shift *shift = data;
  take_outcome(shift->run, shift->units->pdata[index], interim);
}

static void spend(size_t index, double seconds, void *data) {
  const Shift *shift = data;
  const Progress *progress = shift->run->progress;
  const Unit *unit = shift->units->pdata[index];
  json_auto_t *blank = outcome_new(unit_name(unit), unit_range(unit));
  if (progress->on_time)
    progress->on_time(outcome_entry(blank), seconds, progress->data);
}

static void finish(size_t index, JobStatus status, json_t *answer, void *data) {
  const Shift *shift = data;
  Unit *unit = shift->units->pdata[index];
  if (status == JOB_CUT_OFF || status == JOB_TIMED_OUT)
    return;
  json_auto_t *outcome = json_incref(answer);
  if (!outcome) {
    outcome = outcome_new(unit_name(unit), unit_range(unit));
    outcome_set_unknown(outcome, "the worker that verified it crashed");
  }
  take_outcome(shift->run, unit, outcome);
}

static void finish_if_easy(size_t index, JobStatus status, json_t *answer, void *data) {
  if (answer)
    finish(index, status, answer, data);
}

static bool is_small(const Unit *unit) {
  return !unit->function || inlining_stays_under(unit->function, MOST_EASY_STATEMENTS);
}

// A function takes longer than a lemma of its size.
static uint64_t weight_of(const Unit *unit) {
  return 1 + ((uint64_t)unit_size(unit) * (unit->function ? 3 : 2));
}

static int heaviest_first(const void *first, const void *second) {
  uint64_t a = weight_of(*(const Unit *const *)first), b = weight_of(*(const Unit *const *)second);
  return (a < b) - (a > b);
}

// Adds the units to `dealt`, in stretches of about equal weight, and marks where each begins. The
// number of slots has no say, as a proof may go otherwise after other proofs.
static const bool *deal_stretches(Arena *arena, GPtrArray *units, GPtrArray *dealt) {
  unsigned count = 2 * (1 + (units->len / (2 * EASY_UNITS_A_WORKER)));
  uint64_t *loads = ARENA_ARRAY(arena, uint64_t, count);
  GPtrArray **stretches = ARENA_ARRAY(arena, GPtrArray *, count);
  for (unsigned i = 0; i < count; i++)
    stretches[i] = arena_list(arena);
  g_ptr_array_sort(units, heaviest_first);
  FOR_EACH(const Unit, unit, units) {
    unsigned lightest = lightest_of(loads, count);
    loads[lightest] += weight_of(unit);
    list_add(stretches[lightest], unit);
  }
  bool *begins = ARENA_ARRAY(arena, bool, units->len + 1);
  for (unsigned i = 0; i < count; i++) {
    begins[dealt->len] = true;
    g_ptr_array_extend(dealt, stretches[i], NULL, NULL);
  }
  return begins;
}

// Most proofs cost less than the workers that guard them. So the small units are first tried many
// to a worker, with no guard of their own. Only a proof counts: the others start afresh later.
static void prove_easy_units(Run *run, const GPtrArray *units, double seconds) {
  const Settings *settings = run->prover.settings;
  if (settings->infer || settings->automatic || settings->second_opinion || run->progress->first)
    return;
  GPtrArray *small = arena_list(run->arena);
  FOR_EACH(Unit, unit, units) {
    bool is_due = !unit->outcome && !unit->has_had_easy_try && is_small(unit);
    unit->has_had_easy_try = true;
    unit->hard_verdict = is_due && unit->function && run->recall && isinf(seconds)
                             ? recall_hard_verdict(run->recall, unit->function)
                             : NULL;
    unit->was_in_easy_round = is_due && !unit->hard_verdict && isinf(seconds);
    if (is_due && !unit->hard_verdict)
      list_add(small, unit);
  }
  Shift shift = {run, ROUND_WHOLE, arena_list(run->arena)};
  const bool *begins_stretch = deal_stretches(run->arena, small, shift.units);
  round_run(&(Round){{small->len, work_if_easy, finish_if_easy, &shift, SECONDS_AN_EASY_UNIT,
                      small->len, begins_stretch},
                     name_at,
                     .spend = spend,
                     seconds,
                     INFINITY,
                     INFINITY,
                     run->progress});
}

static void load_batch(size_t batch, void *data) {
  const GPtrArray *units = data;
  for (size_t i = batch * LOADS_A_BATCH; i < MIN((batch + 1) * LOADS_A_BATCH, units->len); i++) {
    Unit *unit = units->pdata[i];
    unit->recalled = unit->slot ? slot_load(unit->slot) : NULL;
  }
}

// Finishes the units that the cache knows.
static void recall_outcomes(const Run *run, GPtrArray *units) {
  Arena *scratch = arena_new();
  GPtrArray *functions = arena_list(scratch);
  FOR_EACH(const Unit, unit, units)
    if (unit->function)
      list_add(functions, unit->function);
  threads_finish(parts_spell_ahead(parts_of(run->prover.program), scratch, functions));
  FOR_EACH(Unit, unit, units)
    unit->slot = limit_seconds_left() > 0
                     ? recall_slot(run->recall, "outcome", unit->function, unit->lemma)
                     : NULL;
  arena_free(scratch);
  threads_run((units->len + LOADS_A_BATCH - 1) / LOADS_A_BATCH, load_batch, units);
  FOR_EACH(Unit, unit, units) {
    json_auto_t *outcome = g_steal_pointer(&unit->recalled);
    if (outcome)
      take_outcome(run, unit, outcome);
  }
}

static GPtrArray *unfinished(Arena *arena, const GPtrArray *units) {
  GPtrArray *rest = arena_list(arena);
  FOR_EACH(Unit, unit, units)
    if (!unit->outcome)
      list_add(rest, unit);
  return rest;
}

// The largest go first, to keep all slots busy to the end. Against the clock, or with one slot, the
// smallest do, so that results come early.
static GPtrArray *in_turn(const Run *run, RoundKind kind) {
  GPtrArray *units = arena_list(run->arena);
  bool is_reversed = kind != ROUND_WHOLE || (pool_slot_count() == 1 && !run->progress->first);
  for (unsigned i = 0; i < run->queue->len; i++) {
    Unit *unit = run->queue->pdata[is_reversed ? run->queue->len - 1 - i : i];
    if ((kind != ROUND_UNDECIDED && unit->share == 0) || !unit->interim ||
        report_is(outcome_entry(unit->interim), "unknown"))
      list_add(units, unit);
  }
  return units;
}

bool units_work(Run *run, RoundKind kind, double seconds) {
  GPtrArray *units = in_turn(run, kind);
  const Progress *progress = run->progress;
  if (progress->on_count)
    progress->on_count(run->tally->done, run->tally->total, progress->data);
  if (run->recall)
    recall_outcomes(run, units);
  g_autoptr(GTimer) timer = g_timer_new();
  prove_easy_units(run, units, seconds / 4);
  Shift shift = {run, kind, unfinished(run->arena, units)};
  Allowance *allowance = allowance_of(run->prover.program, run->prover.settings);
  double share = allowance_share(allowance, 1, shift.units->len);
  // Work that was stopped is done again only if it can now get much further.
  for (unsigned i = shift.units->len; share > 0 && i-- > 0;) {
    Unit *unit = shift.units->pdata[i];
    if (share < WORTH_ANOTHER_TRY * unit->share)
      g_ptr_array_remove_index(shift.units, i);
    else
      unit->share = share;
  }
  round_run(&(Round){{shift.units->len, work, finish, &shift, .seconds = share},
                     name_at,
                     hear,
                     spend,
                     seconds - g_timer_elapsed(timer, NULL),
                     slices[kind][0],
                     slices[kind][1],
                     progress,
                     allowance});
  unsigned waiting = run->queue->len;
  run->queue = unfinished(run->arena, run->queue);
  return share == 0 || shift.units->len > 0 || run->queue->len < waiting;
}

void units_cut_off(Run *run) {
  FOR_EACH(Unit, unit, run->units) {
    if (!unit->is_queued)
      continue;
    unit->outcome =
        arena_json(run->arena, unit->interim ? g_steal_pointer(&unit->interim)
                                             : outcome_new(unit_name(unit), unit_range(unit)));
    add_extent(unit, unit->outcome);
    interim_mark(unit->outcome);
  }
}
