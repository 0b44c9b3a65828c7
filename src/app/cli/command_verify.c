#include "base/limit.h"
#include "cli/commands.h"
#include "cli/shard.h"
#include "cli/ticker.h"
#include "cli/watch.h"
#include "pipeline/whole.h"

// Of a time limit, what --whole-program leaves for the proofs.
#define PART_FOR_PROOFS 0.4

static char *shard_text;
static gboolean watches, is_whole_program;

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
  Ticker *ticker = ticker_new(invocation);
  const Progress *progress = ticker_progress(ticker);
  const Project *project =
      command_read_baseline(invocation) ? command_load_project(invocation) : NULL;
  if (!project)
    return STATUS_BAD_INPUT;
  warn_if_empty(invocation, project->programs->pdata[0]);
  ticker_show_findings(ticker, project);
  limit_keep_back(PART_FOR_PROOFS);
  FOR_EACH(Program, program, (invocation->settings.whole_program ? project->programs : NULL)) {
    invocation->settings.functions = selection_names(invocation->selection, program);
    whole_program_narrow(program, &invocation->settings, invocation->diagnostics, progress);
  }
  limit_keep_back(0);
  json_t *report = project_verify(project, invocation->selection, &invocation->settings, progress);
  command_add_diagnostics(invocation, report);
  if (invocation->settings.shard_count)
    shard_describe(invocation, project, report);
  return command_publish(invocation, report, ticker_stop(ticker));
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
              OPTIONS_SARIF | OPTIONS_TESTS | OPTIONS_BASELINE | OPTIONS_UPDATE | OPTIONS_LIMIT |
              OPTIONS_AUTO,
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
