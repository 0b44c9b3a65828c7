#include "base/json.h"
#include "cli/commands.h"
#include "cli/shard.h"
#include "cli/watch.h"
#include "pipeline/whole.h"
#include "report/report.h"

#define ERASE_LINE "\r\033[K"

static char *shard_text;
static gboolean watches, is_whole_program;

typedef struct {
  Arena *arena;
  GTimer *timer;
  Times times;
} Clock;

static void show_progress(json_t *entry, unsigned done, unsigned total, void *data) {
  const Clock *clock = data;
  fprintf(stderr, ERASE_LINE "[%u/%u, %.0f s] %.40s: %s", done, total,
          g_timer_elapsed(clock->timer, NULL), json_get_text(entry, "name"),
          json_get_text(entry, "verdict"));
}

static void add_time(const json_t *entry, double seconds, void *data) {
  const Clock *clock = data;
  const char *key = report_unit_key(clock->arena, entry);
  seconds += json_number_value(json_object_get(clock->times.by_unit, key));
  json_object_set_new(clock->times.by_unit, key, json_real(seconds));
}

// An empty or wrong file is `proved`, which must not pass unremarked.
static void warn_if_empty(const Invocation *invocation, const Program *program) {
  FOR_EACH(const Function, function, program->functions)
    if (function_is_reported(function))
      return;
  FOR_EACH(const Lemma, lemma, program->lemmas)
    if (!lemma->is_library)
      return;
  diagnostics_add(invocation->diagnostics, SEVERITY_WARNING, "empty", (Range){0},
                  "the input defines no function and no lemma");
}

static Status verify(Invocation *invocation) {
  g_autoptr(GTimer) timer = g_timer_new();
  Clock clock = {invocation->arena, timer, {0, arena_json(invocation->arena, json_object())}};
  const Project *project =
      command_read_baseline(invocation) ? command_load_project(invocation) : NULL;
  if (!project)
    return STATUS_BAD_INPUT;
  warn_if_empty(invocation, project->programs->pdata[0]);
  FOR_EACH(Program, program, (invocation->settings.whole_program ? project->programs : NULL)) {
    invocation->settings.functions = selection_names(invocation->selection, program);
    whole_program_narrow(program, &invocation->settings, invocation->diagnostics);
  }
  Progress progress = {.on_result = text_is_terminal(stderr) ? show_progress : NULL,
                       .on_time = add_time,
                       .data = &clock};
  if (progress.on_result)
    fputs("verifying...", stderr);
  json_t *report = project_verify(project, invocation->selection, &invocation->settings, &progress);
  if (progress.on_result)
    fputs(ERASE_LINE, stderr);
  command_add_diagnostics(invocation, report);
  if (invocation->settings.shard_count)
    shard_describe(invocation, project, report);
  clock.times.seconds = g_timer_elapsed(timer, NULL);
  return command_publish(invocation, report, &clock.times);
}

static Status run(Invocation *invocation) {
  if (shard_text && !shard_parse(shard_text, &invocation->settings))
    return command_fail(invocation, "usage", "--shard takes K/N with 1 <= K <= N, not '%s'",
                        shard_text);
  if (shard_text && invocation->updates_baseline)
    return command_fail(
        invocation, "usage",
        "shards would overwrite each other's baseline: give --update-baseline to merge");
  if (watches && invocation->updates_baseline)
    return command_fail(invocation, "usage",
                        "--watch with --update-baseline would accept every mistake");
  invocation->settings.whole_program = is_whole_program;
  return watches ? watch(invocation, verify) : verify(invocation);
}

const Command verify_command = {
    .name = "verify",
    .arguments = "FILE...",
    .summary = "Prove every function and lemma, and say why each failed proof failed.",
    .examples = "  proviso verify sort.c\n"
                "  proviso verify --infer --total --function partition sort.c\n"
                "  proviso verify --target=arm-none-eabi -Iinclude -DNDEBUG driver.c\n"
                "  proviso verify -p build --html report.html src/parser.c\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_JSON | OPTIONS_HTML |
              OPTIONS_SARIF | OPTIONS_TESTS | OPTIONS_BASELINE | OPTIONS_UPDATE,
    .options =
        (const GOptionEntry[]){
            {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard_text,
             "Do slice K of N, for proviso merge", "K/N"},
            {"watch", 0, 0, G_OPTION_ARG_NONE, &watches, "Run again on each save", NULL},
            {"whole-program", 0, 0, G_OPTION_ARG_NONE, &is_whole_program,
             "Take facts from callers and from globals that nothing writes", NULL},
            G_OPTION_ENTRY_NULL},
    .run = run,
};
