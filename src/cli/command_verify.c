#include "base/json.h"
#include "cli/commands.h"
#include "report/text.h"
#include "verify/verify.h"

static char *shard_text;

static Status run(Invocation *invocation) {
  Settings *settings = &invocation->settings;
  if (shard_text && sscanf(shard_text, "%u/%u", &settings->shard, &settings->shard_count) != 2)
    return command_fail(invocation, "usage", "--shard takes K/N");
  gint64 start = g_get_monotonic_time();
  const Program *program = command_load(invocation);
  if (!program)
    return STATUS_BAD_INPUT;
  json_t *report = arena_json(invocation->arena, verify_program(program, settings, NULL));
  command_add_diagnostics(invocation, report);
  if (invocation->json)
    command_print_json(report);
  else
    text_print_report(stdout, report, invocation->sources,
                      (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
  return command_status(report);
}

const Command verify_command = {
    .name = "verify",
    .arguments = "FILE...",
    .summary = "Prove every function and lemma, and say why each failed proof failed.",
    .examples = "  proviso verify sort.c\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_JSON | OPTIONS_HTML |
              OPTIONS_TESTS,
    .options = (const GOptionEntry[]){{"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard_text,
                                       "Do slice K of N", "K/N"},
                                      G_OPTION_ENTRY_NULL},
    .run = run,
};
