// Choosing the functions and lemmas of a run, and putting their outcomes together.
#include "pipeline/verify.h"

#include "base/limit.h"
#include "base/store.h"
#include "core/document.h"
#include "hints/hints.h"
#include "infer/summaries.h"
#include "pipeline/automatic.h"
#include "pipeline/echoes.h"
#include "pipeline/partial.h"
#include "pipeline/unit.h"
#include "pipeline/whole.h"
#include "tactic/search.h"

#include <math.h>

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
    unsigned lightest = lightest_of(loads, count);
    // Proofs that share inferred contracts must agree on them.
    if (settings->infer && unit->function && summaries_concern(run->prover.program, unit->function))
      lightest = 0;
    loads[lightest] += unit_size(unit) + 1;
    if (lightest + 1 == settings->shard)
      list_add(own, unit);
  }
  run->queue = own;
}

// One whose preconditions are not settled stays cut off, or it could get a bug that no caller has.
static void queue_unit(const Run *run, Unit *unit) {
  if (!unit->is_queued &&
      !(unit->function && whole_program_is_cut_off(run->prover.program, unit->function)))
    list_add(run->queue, unit);
  unit->is_queued = true;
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
    Unit *unit = &run->functions[i];
    unit->outcome = automatic_outcome(program, function);
    unit->is_shown = unit->outcome && !function->is_inner && settings->shard <= 1;
    // A helper that is asked for by name gets a verdict of its own.
    if (!unit->outcome && !function->is_inner && is_selected(settings, function->name) &&
        (function_is_reported(function) ||
         (settings->functions && function->body && !function->is_library)))
      list_add(run->queue, &run->functions[i]);
  }
  if (has_axioms)
    list_add(run->queue, &run->axioms);
  g_ptr_array_sort(run->queue, compare_sizes);
  if (settings->shard_count > 0)
    keep_own_shard(run);
  GPtrArray *chosen = run->queue;
  run->queue = arena_list(run->arena);
  const char *first = run->progress->first;
  for (unsigned i = 0; first && i < chosen->len; i++) {
    const Function *function = ((const Unit *)chosen->pdata[i])->function;
    if (function && g_str_equal(function->name, first))
      g_ptr_array_insert(chosen, 0, g_ptr_array_remove_index(chosen, i));
  }
  FOR_EACH(Unit, unit, chosen) {
    unit->is_shown = unit != &run->axioms;
    run->tally->total += unit->is_shown;
    queue_unit(run, unit);
  }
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

static void start_again(const Run *run, Unit *unit) {
  run->tally->done -= unit->is_shown && unit->outcome;
  unit->outcome = NULL;
  unit->share = 0;
  json_decref(g_steal_pointer(&unit->interim));
  queue_unit(run, unit);
}

// Whether it is a callee that may be taken at its word. One whose contract was inferred may not.
static bool is_written_contract(const Run *run, const json_t *ground) {
  const json_t *callee = json_object_get(ground, "callee");
  const Contract *contract =
      callee ? run->functions[json_integer_value(callee)].function->contract : NULL;
  return callee && !(contract && contract->is_inferred);
}

// Proofs start out trusting every lemma and caller. This queues those that they rest on and that
// nobody has tried, and the proofs that used a lemma which has since been refuted.
static void queue_consequences(const Run *run) {
  const GPtrArray *units = run->units;
  bool is_whole = run->prover.settings->shard_count == 0;
  FOR_EACH(Unit, unit, units) {
    const Unit *judged = unit->lemma && unit->lemma->source ? source_of(run, unit->lemma) : unit;
    if (unit->lemma && judged->outcome && report_is(outcome_entry(judged->outcome), "bug"))
      g_hash_table_add(run->prover.refuted_lemmas, (void *)unit->lemma);
  }
  FOR_EACH(Unit, unit, units) {
    json_auto_t *known = json_incref(unit->outcome ? unit->outcome : unit->interim);
    FOR_EACH_JSON(ground, known, "grounds") {
      const GPtrArray *rested_on =
          is_written_contract(run, ground) ? NULL : units_of_ground(run, unit, ground);
      FOR_EACH(Unit, used, rested_on) {
        if (g_hash_table_contains(run->prover.refuted_lemmas, used->lemma)) {
          start_again(run, unit);
        } else if (!used->outcome && !used->is_queued &&
                   (used->lemma ? is_to_be_proved(run, used->lemma) : is_whole)) {
          run->tally->total += !used->is_shown && is_whole;
          used->is_shown = is_whole;
          queue_unit(run, used);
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
      if (used != unit)
        add_reliance(run, unit, used, report);
  }
}

// What rests on a contract that nobody wrote is proved only if that is.
static void doubt_summaries(const Run *run, const Unit *unit, const Unit *user, GHashTable *seen) {
  FOR_EACH_JSON(ground, user->outcome, "grounds") {
    const json_t *position = json_object_get(ground, "callee");
    const Unit *used = position ? &run->functions[json_integer_value(position)] : NULL;
    if (!used || !used->function->is_summarised || !g_hash_table_add(seen, (void *)used))
      continue;
    if (report_is(outcome_entry(unit->outcome), "proved") &&
        !report_is(outcome_entry(used->outcome), "proved"))
      outcome_set_unknown(unit->outcome,
                          arena_printf(run->arena,
                                       "no contract was found under which '%s' is proved",
                                       used->function->name));
    doubt_summaries(run, unit, used, seen);
  }
}

static void warn_of_settings(const Run *run, json_t *report) {
  const Settings *settings = run->prover.settings;
  const char *obstacle =
      settings->cache_directory ? store_obstacle(run->arena, settings->cache_directory) : NULL;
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
    if (unit->outcome && unit->function && unit->function->is_inner)
      add_grounds(run, unit, report);
    if (!unit->outcome || (!unit->is_shown && unit != &run->axioms))
      continue;
    json_t *entry = outcome_entry(unit->outcome);
    doubt_summaries(run, unit, unit, arena_pointer_map(run->arena));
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
  echoes_mark(report);
  json_object_set_new(report, "verdict", json_string(report_verdicts[verdict]));
  return report;
}

static Run *run_new(Arena *arena, const Build *build, const Progress *progress, Tally *tally) {
  const Program *program = build->program;
  if (build->settings.infer && build->settings.shard <= 1)
    summaries_adopt(&(Prover){program, &build->settings, &usual_guessers,
                              .refuted_lemmas = arena_pointer_map(arena)});
  Run *run = ARENA_NEW(arena, Run);
  *run = (Run){.arena = arena,
               .prover = {program, &build->settings, &usual_guessers,
                          .refuted_lemmas = arena_pointer_map(arena)},
               .build = build->label,
               .progress = progress,
               .tally = tally,
               .functions = ARENA_ARRAY(arena, Unit, program->functions->len + 1),
               .lemmas = ARENA_ARRAY(arena, Unit, program->lemmas->len + 1),
               .units = arena_list(arena),
               .queue = arena_list(arena)};
  for (unsigned i = 0; i < program->functions->len; i++)
    list_add(run->units, &run->functions[i]);
  for (unsigned i = 0; i < program->lemmas->len; i++)
    list_add(run->units, &run->lemmas[i]);
  list_add(run->units, &run->axioms);
  choose_units(run);
  run->recall = recall_new(arena, &run->prover);
  return run;
}

// Gives the round this part of the time that is left. False if there is no work or no time for it.
static bool do_round(Arena *arena, const GPtrArray *runs, RoundKind kind, double part) {
  GPtrArray *busy = arena_list(arena);
  FOR_EACH(Run, run, runs)
    if (run->queue->len > 0 && limit_seconds_left() > 0)
      list_add(busy, run);
  double kept = part < 1 ? limit_seconds_left() * (1 - part) : 0;
  bool has_worked = false;
  for (unsigned i = 0; i < busy->len; i++) {
    has_worked |= units_work(busy->pdata[i], kind, (limit_seconds_left() - kept) / (busy->len - i));
    queue_consequences(busy->pdata[i]);
  }
  return has_worked;
}

json_t *verify_builds(const GPtrArray *builds, const Progress *progress) {
  static const Progress silent;
  Arena *arena = arena_new();
  Tally tally = {0};
  GPtrArray *runs = arena_list(arena);
  FOR_EACH(const Build, build, builds)
    list_add(runs, run_new(arena, build, progress ? progress : &silent, &tally));
  bool is_limited = isfinite(limit_seconds_left());
  if (is_limited) {
    do_round(arena, runs, ROUND_GLANCE, 0.6);
    do_round(arena, runs, ROUND_UNDECIDED, 0.7);
  }
  while (do_round(arena, runs, is_limited ? ROUND_REST : ROUND_WHOLE, 1))
    continue;
  json_t *reports = json_array();
  FOR_EACH(Run, run, runs) {
    units_cut_off(run);
    json_array_append_new(reports, assemble(run, run->units));
  }
  arena_free(arena);
  return reports;
}

json_t *verify_program(const Program *program, const Settings *settings) {
  g_autoptr(GPtrArray) builds = g_ptr_array_new();
  Build build = {program, *settings, ""};
  list_add(builds, &build);
  json_auto_t *reports = verify_builds(builds, NULL);
  return json_incref(json_array_get(reports, 0));
}
