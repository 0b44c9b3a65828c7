#include "base/json.h"
#include "cli/commands.h"
#include "cli/shard.h"
#include "cli/watch.h"
#include "report/merge.h"
#include "report/text.h"
#include "verify/verify.h"

// A run shorter than this shows no progress line.
#define QUIET_SECONDS 0.4

static char *shard_text;
static gboolean watches;

typedef struct {
  GTimer *timer;
  bool is_shown;
} ProgressLine;

static void show_progress(json_t *entry, unsigned done, unsigned total, void *data) {
  ProgressLine *line = data;
  double seconds = g_timer_elapsed(line->timer, NULL);
  if (seconds < QUIET_SECONDS)
    return;
  fprintf(stderr, "\r\033[K[%u/%u, %.0f s] %.40s: %s", done, total, seconds,
          json_get_text(entry, "name"), json_get_text(entry, "verdict"));
  line->is_shown = true;
}

static Status verify(Invocation *invocation) {
  g_autoptr(GTimer) timer = g_timer_new();
  const Program *program = command_load(invocation);
  if (!program)
    return STATUS_BAD_INPUT;
  ProgressLine line = {timer, false};
  Progress progress = {.on_result = text_is_terminal(stderr) ? show_progress : NULL, .data = &line};
  json_t *report =
      arena_json(invocation->arena, verify_program(program, &invocation->settings, &progress));
  if (line.is_shown)
    fputs("\r\033[K", stderr);
  merge_sort_remarks(report);
  command_add_diagnostics(invocation, report);
  if (invocation->settings.shard_count)
    shard_describe(invocation, program, report);
  return command_publish(invocation, report, g_timer_elapsed(timer, NULL));
}

static Status run(Invocation *invocation) {
  if (shard_text && !shard_parse(shard_text, &invocation->settings))
    return command_fail(invocation, "usage", "--shard takes K/N with 1 <= K <= N, not '%s'",
                        shard_text);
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
              OPTIONS_SARIF | OPTIONS_TESTS,
    .options = (const GOptionEntry[]){{"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard_text,
                                       "Do slice K of N, for proviso merge", "K/N"},
                                      {"watch", 0, 0, G_OPTION_ARG_NONE, &watches,
                                       "Run again on each save", NULL},
                                      G_OPTION_ENTRY_NULL},
    .run = run,
};
