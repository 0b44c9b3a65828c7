// Choosing the functions and lemmas of a run, and putting their outcomes together.
#include "pipeline/verify.h"

#include "base/pool.h"
#include "base/threads.h"
#include "cache/cache.h"
#include "core/document.h"
#include "hints/hints.h"
#include "pipeline/partial.h"
#include "pipeline/recall.h"
#include "solver/solver.h"
#include "tactic/search.h"

enum { LOADS_A_BATCH = 32 };

// A function, a lemma or, with neither, the axioms as a whole.
typedef struct {
  const Function *function;
  const Lemma *lemma;
  bool is_shown;
  json_t *outcome;
  Slot *slot;         // in the cache; may be NULL
  GPtrArray *callers; // Unit: of a function; NULL until some verdict rests on callers
  json_t *recalled;   // from the slot, until the unit is finished with it
} Unit;

typedef struct {
  Arena *arena;
  Prover prover;
  Recall *recall; // may be NULL
  const Progress *progress;
  Unit *functions, *lemmas; // one for each of the program's
  Unit axioms;
  GPtrArray *queue; // Unit
  unsigned done, total;
} Run;

static uint32_t unit_size(const Unit *unit) {
  Range range = unit->function ? unit->function->extent
                : unit->lemma  ? unit->lemma->clause->range
                               : (Range){0};
  return range.end - range.start;
}

static int compare_sizes(const void *first, const void *second) {
  uint32_t a = unit_size(*(const Unit *const *)first), b = unit_size(*(const Unit *const *)second);
  return (a < b) - (a > b);
}

static bool is_to_be_proved(const Run *run, const Lemma *lemma) {
  return lemma_is_judged(run->prover.settings, lemma);
}

static bool is_selected(const Settings *settings, const char *name) {
  return !settings->functions || g_strv_contains((const char *const *)settings->functions, name);
}

// Largest first, each to the shard that has least so far.
static void keep_own_shard(Run *run) {
  const Settings *settings = run->prover.settings;
  unsigned count = MIN(settings->shard_count, run->queue->len + 1);
  uint64_t *loads = ARENA_ARRAY(run->arena, uint64_t, count);
  GPtrArray *own = arena_list(run->arena);
  FOR_EACH(Unit, unit, run->queue) {
    unsigned lightest = 0;
    for (unsigned i = 1; i < count; i++)
      lightest = loads[i] < loads[lightest] ? i : lightest;
    loads[lightest] += unit_size(unit) + 1;
    if (lightest + 1 == settings->shard)
      list_add(own, unit);
  }
  run->queue = own;
}

static void choose_units(Run *run) {
  const Program *program = run->prover.program;
  const Settings *settings = run->prover.settings;
  bool has_axioms = false;
  for (unsigned i = 0; i < program->lemmas->len; i++) {
    const Lemma *lemma = run->lemmas[i].lemma = program->lemmas->pdata[i];
    has_axioms |= lemma->is_axiom && !lemma->is_library;
    if (is_to_be_proved(run, lemma) && is_selected(settings, lemma->name))
      list_add(run->queue, &run->lemmas[i]);
  }
  for (unsigned i = 0; i < program->functions->len; i++) {
    const Function *function = run->functions[i].function = program->functions->pdata[i];
    // A helper that is asked for by name gets a verdict of its own.
    if (is_selected(settings, function->name) &&
        (function_is_reported(function) ||
         (settings->functions && function->body && !function->is_library)))
      list_add(run->queue, &run->functions[i]);
  }
  if (has_axioms)
    list_add(run->queue, &run->axioms);
  g_ptr_array_sort(run->queue, compare_sizes);
  if (settings->shard_count > 0)
    keep_own_shard(run);
  const char *first = run->progress ? run->progress->first : NULL;
  for (unsigned i = 0; i < run->queue->len; i++) {
    Unit *unit = run->queue->pdata[i];
    unit->is_shown = unit != &run->axioms;
    run->total += unit->is_shown;
    if (first && unit->function && g_str_equal(unit->function->name, first))
      g_ptr_array_insert(run->queue, 0, g_ptr_array_remove_index(run->queue, i));
  }
}

static json_t *verify_axioms(const Prover *prover) {
  Arena *arena = arena_new();
  json_t *outcome = outcome_new("", (Range){0});
  Judgement judgement = judge_axioms(arena, prover);
  outcome_set_judgement(outcome, prover->program, &judgement);
  arena_free(arena);
  return outcome;
}

static json_t *work(size_t index, void *data) {
  const Run *run = data;
  const Unit *unit = run->queue->pdata[index];
  unsigned kills = pool_kill_count();
  g_autoptr(GTimer) timer = g_timer_new();
  json_t *outcome = unit->function ? verify_function(&run->prover, run->recall, unit->function)
                    : unit->lemma  ? verify_lemma(&run->prover, unit->lemma)
                                   : verify_axioms(&run->prover);
  // A worker that was killed may have an answer next time.
  if (unit->slot && (kills == pool_kill_count() || report_is(outcome_entry(outcome), "proved")))
    slot_store(unit->slot, outcome);
  json_object_set_new(outcome, "seconds", json_real(g_timer_elapsed(timer, NULL)));
  return outcome;
}

static void finish(size_t index, JobStatus status, json_t *answer, void *data) {
  Run *run = data;
  Unit *unit = run->queue->pdata[index];
  const Function *function = unit->function;
  if (status == JOB_DONE && answer) {
    json_incref(answer);
  } else {
    answer = function      ? outcome_new(function->name, function->range)
             : unit->lemma ? outcome_new(unit->lemma->name, unit->lemma->range)
                           : outcome_new("", (Range){0});
    outcome_set_unknown(answer, "the worker that verified it crashed");
  }
  run->done += unit->is_shown && !unit->outcome;
  unit->outcome = arena_json(run->arena, answer);
  json_t *entry = outcome_entry(answer);
  if (function) {
    json_object_set_new(entry, "first_line", json_integer(range_start(function->extent).line));
    json_object_set_new(entry, "last_line", json_integer(range_end(function->extent).line));
  }
  if (run->progress && run->progress->on_time && json_object_get(answer, "seconds"))
    run->progress->on_time(entry, json_number_value(json_object_get(answer, "seconds")),
                           run->progress->data);
  if (unit->is_shown && run->progress && run->progress->on_result)
    run->progress->on_result(entry, run->done, run->total, run->progress->data);
}

static void load_batch(size_t batch, void *data) {
  const GPtrArray *queue = data;
  for (size_t i = batch * LOADS_A_BATCH; i < MIN((batch + 1) * LOADS_A_BATCH, queue->len); i++) {
    Unit *unit = queue->pdata[i];
    unit->recalled = slot_load(unit->slot);
  }
}

// Finishes the units that the cache knows, and leaves the rest in the queue.
static void recall_outcomes(Run *run) {
  FOR_EACH(Unit, unit, run->queue)
    unit->slot = recall_slot(run->recall, "outcome", unit->function, unit->lemma);
  threads_run((run->queue->len + LOADS_A_BATCH - 1) / LOADS_A_BATCH, load_batch, run->queue);
  GPtrArray *rest = arena_list(run->arena);
  for (unsigned i = 0; i < run->queue->len; i++) {
    Unit *unit = run->queue->pdata[i];
    json_t *outcome = g_steal_pointer(&unit->recalled);
    if (outcome)
      finish(i, JOB_DONE, outcome, run);
    else
      list_add(rest, unit);
    json_decref(outcome);
  }
  run->queue = rest;
}

static void enqueue(GPtrArray *queue, Unit *unit) {
  if (!g_ptr_array_find(queue, unit, NULL))
    list_add(queue, unit);
}

static const Unit *source_of(const Run *run, const Lemma *lemma) {
  return &run->functions[lemma->source->position];
}

// Unit: the functions whose proofs have the function's calls in them.
static GPtrArray *callers_of(const Run *run, const Unit *unit) {
  const GPtrArray *functions = run->prover.program->functions;
  if (!unit->callers) {
    for (unsigned i = 0; i < functions->len; i++)
      run->functions[i].callers = arena_list(run->arena);
    FOR_EACH(const Function, caller, functions)
      FOR_EACH(const Function, callee, caller->callees)
        list_add(run->functions[callee->position].callers, &run->functions[caller->position]);
  }
  GPtrArray *found = arena_list(run->arena), *inside = arena_list(run->arena);
  list_add(inside, unit);
  FOR_EACH(const Unit, each, inside) {
    FOR_EACH(Unit, caller, each->callers)
      enqueue(function_is_reported(caller->function) ? found : inside, caller);
  }
  return found;
}

// Unit: those whose verdicts the ground stands for.
static GPtrArray *units_of_ground(const Run *run, const Unit *unit, const json_t *ground) {
  if (json_object_get(ground, "callers"))
    return callers_of(run, unit);
  GPtrArray *units = arena_list(run->arena);
  const json_t *callee = json_object_get(ground, "callee"),
               *lemma = json_object_get(ground, "lemma");
  if (callee || lemma)
    list_add(units, callee ? &run->functions[json_integer_value(callee)]
                           : &run->lemmas[json_integer_value(lemma)]);
  return units;
}

// Proofs start out trusting every lemma and caller. This queues those that they rest on and that
// nobody has tried, and the proofs that used a lemma which has since been refuted.
static void queue_consequences(Run *run, const GPtrArray *units) {
  bool is_whole = run->prover.settings->shard_count == 0;
  run->queue = arena_list(run->arena);
  FOR_EACH(Unit, unit, units) {
    const Unit *judged = unit->lemma && unit->lemma->source ? source_of(run, unit->lemma) : unit;
    if (unit->lemma && judged->outcome && report_is(outcome_entry(judged->outcome), "bug"))
      g_hash_table_add(run->prover.refuted_lemmas, (void *)unit->lemma);
  }
  FOR_EACH(Unit, unit, units) {
    FOR_EACH_JSON(ground, unit->outcome, "grounds") {
      const GPtrArray *rested_on =
          json_object_get(ground, "callee") ? NULL : units_of_ground(run, unit, ground);
      FOR_EACH(Unit, used, rested_on) {
        if (g_hash_table_contains(run->prover.refuted_lemmas, used->lemma)) {
          enqueue(run->queue, unit);
        } else if (!used->outcome && (used->lemma ? is_to_be_proved(run, used->lemma) : is_whole)) {
          run->total += !used->is_shown && is_whole;
          used->is_shown = is_whole;
          enqueue(run->queue, used);
        }
      }
    }
  }
}

static void add_name(json_t *entry, const char *key, const char *name) {
  FOR_EACH_JSON(known, entry, key) {
    if (g_str_equal(json_string_value(known), name))
      return;
  }
  json_array_append_new(json_object_get(entry, key), json_text(name));
}

static void add_reliance(const Run *run, const Unit *unit, const Unit *used, json_t *report) {
  if (used->lemma && !is_to_be_proved(run, used->lemma)) {
    if (!used->lemma->source)
      return;
    used = source_of(run, used->lemma);
  }
  const Function *function = used->function;
  const char *name = function ? function->name : used->lemma->name;
  add_name(outcome_entry(unit->outcome), "uses", name);
  if (used->outcome && !report_is(outcome_entry(used->outcome), "proved"))
    add_name(outcome_entry(unit->outcome), "relies_on", name);
  if (function && !used->outcome && !is_selected(run->prover.settings, name))
    json_array_append_new(
        json_object_get(report, "assumptions"),
        assumption_json(
            function->range,
            arena_printf(run->arena, "the contract of %s, which this run does not verify", name)));
}

static void add_grounds(const Run *run, const Unit *unit, json_t *report) {
  FOR_EACH_JSON(ground, unit->outcome, "grounds") {
    if (json_object_get(ground, "text"))
      json_array_append(json_object_get(report, "assumptions"), ground);
    const GPtrArray *rested_on = units_of_ground(run, unit, ground);
    FOR_EACH(const Unit, used, rested_on)
      add_reliance(run, unit, used, report);
  }
}

static void warn_of_settings(const Run *run, json_t *report) {
  const Settings *settings = run->prover.settings;
  const char *obstacle =
      settings->cache_directory ? cache_obstacle(run->arena, settings->cache_directory) : NULL;
  json_t *diagnostics = json_object_get(report, "diagnostics");
  if (obstacle)
    json_array_append_new(diagnostics,
                          json_diagnostic(&(Diagnostic){SEVERITY_WARNING, "cache", obstacle, {0}}));
  if (settings->second_opinion && !second_solver_path())
    json_array_append_new(
        diagnostics, json_diagnostic(&(Diagnostic){SEVERITY_WARNING,
                                                   "second-opinion",
                                                   "cvc5 is not installed, so it checked nothing",
                                                   {0}}));
}

static json_t *assemble(const Run *run, const GPtrArray *units) {
  json_t *report = report_new("proved");
  Verdict verdict = VERDICT_PROVED;
  FOR_EACH(const Unit, unit, units) {
    if (!unit->outcome || (!unit->is_shown && unit != &run->axioms))
      continue;
    json_t *entry = outcome_entry(unit->outcome);
    verdict = MIN(verdict, verdict_of(entry));
    add_grounds(run, unit, report);
    if (unit->function &&
        proof_is_partial(run->prover.program, run->prover.settings, unit->function))
      json_object_set_new(entry, "termination", json_string("not checked"));
    if (unit->is_shown)
      json_array_append(json_object_get(report, unit->function ? "functions" : "lemmas"), entry);
    json_array_extend(json_object_get(report, "diagnostics"),
                      json_object_get(unit->outcome, "diagnostics"));
  }
  const GPtrArray *common = grounds_of_program(run->arena, &run->prover);
  FOR_EACH(const Ground, ground, common)
    json_array_append_new(json_object_get(report, "assumptions"),
                          ground_json(run->prover.program, ground));
  warn_of_settings(run, report);
  json_object_set_new(report, "verdict", json_string(report_verdicts[verdict]));
  return report;
}

json_t *verify_program(const Program *program, const Settings *settings, const Progress *progress) {
  Arena *arena = arena_new();
  Run run = {
      .arena = arena,
      .prover = {program, settings, &usual_guessers, .refuted_lemmas = arena_pointer_map(arena)},
      .progress = progress,
      .functions = ARENA_ARRAY(arena, Unit, program->functions->len + 1),
      .lemmas = ARENA_ARRAY(arena, Unit, program->lemmas->len + 1),
      .queue = arena_list(arena)};
  GPtrArray *units = arena_list(arena);
  for (unsigned i = 0; i < program->functions->len; i++)
    list_add(units, &run.functions[i]);
  for (unsigned i = 0; i < program->lemmas->len; i++)
    list_add(units, &run.lemmas[i]);
  list_add(units, &run.axioms);
  choose_units(&run);
  run.recall = recall_new(arena, &run.prover);
  while (run.queue->len > 0) {
    if (run.recall)
      recall_outcomes(&run);
    if (run.queue->len > 0)
      solver_warm_up();
    pool_run(&(Jobs){run.queue->len, work, finish, &run, 0});
    queue_consequences(&run, units);
  }
  json_t *report = assemble(&run, units);
  arena_free(arena);
  return report;
}
