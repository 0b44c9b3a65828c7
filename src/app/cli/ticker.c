#include "cli/ticker.h"

#include "report/fingerprint.h"
#include "report/variants.h"

#include <signal.h>

#define ERASE_LINE "\r\033[K"
// A run that is over by then prints all its findings in the order of the source.
enum { QUIET_SECONDS_AT_A_TERMINAL = 1, QUIET_SECONDS = 3 };

enum { MOST_NAMES = 4 };

struct Ticker {
  Invocation *invocation;
  const Project *project; // NULL if findings wait for the report
  Progress progress;
  GTimer *timer;
  Times times;
  bool is_terminal;
  unsigned done, total;
  unsigned second; // the last that was noted
  // Entries that are not printed yet, by build and unit.
  json_t *finished, *unfinished;
};

static unsigned seconds_of(const Ticker *ticker) {
  return (unsigned)g_timer_elapsed(ticker->timer, NULL);
}

static void note_count(unsigned done, unsigned total, void *data) {
  Ticker *ticker = data;
  ticker->done = done;
  ticker->total = total;
}

static void draw(const Ticker *ticker, const char *name, const char *state) {
  if (ticker->is_terminal)
    fprintf(stderr, ERASE_LINE "[%u/%u, %u s] %.40s: %s", ticker->done, ticker->total,
            seconds_of(ticker), name, state);
}

static void erase(const Ticker *ticker) {
  if (ticker->is_terminal)
    fputs(ERASE_LINE, stderr);
}

static void note_result(json_t *entry, unsigned done, unsigned total, void *data) {
  note_count(done, total, data);
  draw(data, json_get_text(entry, "name"), json_get_text(entry, "verdict"));
}

static void note_time(const json_t *entry, double seconds, void *data) {
  const Ticker *ticker = data;
  const char *key = report_unit_key(ticker->invocation->arena, entry);
  seconds += json_number_value(json_object_get(ticker->times.by_unit, key));
  json_object_set_new(ticker->times.by_unit, key, json_real(seconds));
}

static void note_failure(const json_t *entry, const char *build, void *data) {
  const Ticker *ticker = data;
  Arena *arena = ticker->invocation->arena;
  const char *key = arena_printf(arena, "%s %s", report_unit_key(arena, entry), build);
  json_object_del(ticker->unfinished, key);
  json_object_set_new(json_object_get(entry, "cut_off") ? ticker->unfinished : ticker->finished,
                      key, json_pack("[Oo]", entry, json_text(build)));
}

static bool has_own_verdict(const Project *project, const json_t *place) {
  unsigned line = report_number(place, "line");
  FOR_EACH(const Program, program, project->programs)
    FOR_EACH(const Function, function, program->functions)
      if (function_is_reported(function) && function->extent.file &&
          range_start(function->extent).line <= line && line <= range_end(function->extent).line &&
          g_str_equal(function->extent.file->path, json_get_text(place, "file")))
        return true;
  return false;
}

// Only the whole report tells whether a baseline accepts it, or whether it repeats a callee's.
static bool is_sure(const Finding *finding, const void *data) {
  const Ticker *ticker = data;
  const Baseline *baseline = ticker->invocation->baseline;
  return (!json_object_get(finding->unit, "cut_off") || g_str_equal(finding->level, "bug") ||
          g_str_equal(finding->level, "weak")) &&
         !(baseline && baseline_may_accept(baseline, finding)) &&
         !(json_object_get(finding->item, "site") &&
           has_own_verdict(ticker->project, finding->item));
}

static void print_entry(Ticker *ticker, const json_t *entry, const char *build) {
  const Invocation *invocation = ticker->invocation;
  Arena *arena = arena_new();
  json_t *report = arena_json(arena, json_pack("{s[o]}", "functions", json_deep_copy(entry)));
  variants_add(NULL, report, build);
  command_add_diagnostics(invocation, report);
  if (invocation->baseline)
    fingerprint_report(arena, report, invocation->sources);
  text_print_early(stdout, report, invocation->sources, ticker->times.printed, is_sure, ticker);
  arena_free(arena);
}

static void print_entries(Ticker *ticker, json_t *waiting) {
  const char *key = NULL;
  json_t *pair = NULL;
  json_object_foreach(waiting, key, pair) {
    erase(ticker);
    print_entry(ticker, json_array_get(pair, 0), json_string_value(json_array_get(pair, 1)));
    fflush(stdout);
  }
  json_object_clear(waiting);
}

static void print_line(const Ticker *ticker, const GPtrArray *running) {
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_printf(line, "proviso: %u s: ", ticker->second);
  if (ticker->total)
    g_string_append_printf(line, "%u of %u done", ticker->done, ticker->total);
  else
    g_string_append(line, "finding contracts");
  for (unsigned i = 0; i < MIN(running->len, MOST_NAMES); i++)
    g_string_append_printf(line, "%s%s", i ? ", " : "; running ", (const char *)running->pdata[i]);
  if (running->len > MOST_NAMES)
    g_string_append_printf(line, " and %u more", running->len - MOST_NAMES);
  fprintf(stderr, "%s\n", line->str);
}

static void tick(const GPtrArray *running, void *data) {
  Ticker *ticker = data;
  unsigned before = ticker->second;
  ticker->second = seconds_of(ticker);
  // A reader that has left, such as head, must not cost the reports that go to files.
  void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
  if (ticker->second >= (ticker->is_terminal ? QUIET_SECONDS_AT_A_TERMINAL : QUIET_SECONDS)) {
    print_entries(ticker, ticker->finished);
    print_entries(ticker, ticker->unfinished);
  }
  bool is_due = ticker->second / TICKER_SECONDS > before / TICKER_SECONDS;
  if (is_due && !ticker->is_terminal)
    print_line(ticker, running);
  if (ticker->second > before && running->len > 0)
    draw(ticker, running->pdata[0], "running");
  signal(SIGPIPE, on_broken_pipe);
}

Ticker *ticker_new(Invocation *invocation) {
  Arena *arena = invocation->arena;
  Ticker *ticker = ARENA_NEW(arena, Ticker);
  *ticker = (Ticker){.invocation = invocation,
                     .progress = {.on_result = note_result,
                                  .on_count = note_count,
                                  .on_time = note_time,
                                  .on_tick = tick,
                                  .data = ticker},
                     .timer = arena_own(arena, g_timer_new(), (GDestroyNotify)g_timer_destroy),
                     .times = {.by_unit = arena_json(arena, json_object()),
                               .printed = arena_json(arena, json_object())},
                     .is_terminal = text_is_terminal(stderr),
                     .finished = arena_json(arena, json_object()),
                     .unfinished = arena_json(arena, json_object())};
  return ticker;
}

void ticker_show_findings(Ticker *ticker, const Project *project) {
  if (ticker->invocation->json || ticker->invocation->updates_baseline)
    return;
  ticker->project = project;
  ticker->progress.on_failure = note_failure;
}

const Progress *ticker_progress(const Ticker *ticker) {
  return &ticker->progress;
}

const Times *ticker_stop(Ticker *ticker) {
  erase(ticker);
  ticker->times.seconds = g_timer_elapsed(ticker->timer, NULL);
  return &ticker->times;
}
