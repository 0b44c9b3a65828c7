// `proviso wp` and `proviso sp`.
#include "base/json.h"
#include "cli/commands.h"
#include "derive/derive.h"
#include "pipeline/verify.h"

#include <stdio.h>

static gboolean latex;

static Status run(Invocation *invocation) {
  if (latex && invocation->json)
    return command_fail(invocation, "usage", "--latex and --json exclude each other");
  const Program *program = command_load(invocation);
  const Function *function = program ? command_single_function(invocation, program) : NULL;
  if (!function)
    return STATUS_BAD_INPUT;
  Direction direction = invocation->command == &wp_command ? DERIVE_BACKWARDS : DERIVE_FORWARDS;
  json_t *document =
      arena_json(invocation->arena, derive_function(program, function, &invocation->settings,
                                                    direction, verify_program));
  if (!document) {
    command_fail(invocation, "internal", "the derivation crashed or ran out of time");
    return STATUS_INTERNAL;
  }
  if (invocation->json) {
    json_object_set_new(document, "diagnostics", json_array());
    command_add_diagnostics(invocation, document);
    command_print_json(document);
  } else {
    command_print_warnings(invocation);
    g_autofree char *text = latex ? derivation_latex(document) : derivation_text(document);
    fputs(text, stdout);
  }
  const char *verdict = json_get_text(document, "verdict");
  return g_str_equal(verdict, "valid") || g_str_equal(verdict, "derived") ? STATUS_PROVED
                                                                          : STATUS_NOT_PROVED;
}

static const GOptionEntry options[] = {
    {"latex", 0, 0, G_OPTION_ARG_NONE, &latex, "Print a LaTeX document", NULL},
    G_OPTION_ENTRY_NULL};

const Command wp_command = {
    .name = "wp",
    .arguments = "FILE",
    .summary = "Show the weakest precondition, rule by rule.",
    .examples = "  proviso wp triple.imp\n"
                "  proviso wp --function swap --latex swap.c\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_JSON,
    .options = options,
    .run = run,
};

const Command sp_command = {
    .name = "sp",
    .arguments = "FILE",
    .summary = "Show the strongest postcondition, rule by rule.",
    .examples = "  proviso sp triple.imp\n"
                "  echo '{x > 0} x := x + 1' | proviso sp --lang imp -\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_JSON,
    .options = options,
    .run = run,
};
