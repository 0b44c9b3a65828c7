#include "base/json.h"
#include "cli/commands.h"
#include "cli/shard.h"
#include "cli/watch.h"
#include "pipeline/whole.h"
#include "report/text.h"

#define ERASE_LINE "\r\033[K"

static char *shard_text;
static gboolean watches, is_whole_program;

static void show_progress(json_t *entry, unsigned done, unsigned total, void *timer) {
  fprintf(stderr, ERASE_LINE "[%u/%u, %.0f s] %.40s: %s", done, total, g_timer_elapsed(timer, NULL),
          json_get_text(entry, "name"), json_get_text(entry, "verdict"));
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
  const Project *project = command_load_project(invocation);
  if (!project)
    return STATUS_BAD_INPUT;
  warn_if_empty(invocation, project->programs->pdata[0]);
  FOR_EACH(Program, program, (invocation->settings.whole_program ? project->programs : NULL)) {
    invocation->settings.functions = selection_names(invocation->selection, program);
    whole_program_narrow(program, &invocation->settings, invocation->diagnostics);
  }
  Progress progress = {.on_result = text_is_terminal(stderr) ? show_progress : NULL, .data = timer};
  if (progress.on_result)
    fputs("verifying...", stderr);
  json_t *report = project_verify(project, invocation->selection, &invocation->settings, &progress);
  if (progress.on_result)
    fputs(ERASE_LINE, stderr);
  command_add_diagnostics(invocation, report);
  if (invocation->settings.shard_count)
    shard_describe(invocation, project, report);
  return command_publish(invocation, report, g_timer_elapsed(timer, NULL));
}

static Status run(Invocation *invocation) {
  if (shard_text && !shard_parse(shard_text, &invocation->settings))
    return command_fail(invocation, "usage", "--shard takes K/N with 1 <= K <= N, not '%s'",
                        shard_text);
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
              OPTIONS_SARIF | OPTIONS_TESTS,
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
