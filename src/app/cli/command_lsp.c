#include "cli/commands.h"
#include "lsp/server.h"

static gboolean names_stdio;

static Status run(Invocation *invocation) {
  if (invocation->front.paths[0])
    return command_fail(invocation, "usage", "lsp takes no file: the editor sends them");
  command_print_warnings(invocation);
  Request request = {invocation->front, invocation->selection, invocation->settings,
                     invocation->baseline_path};
  // The protocol asks for status 1 where no shutdown came before the exit.
  return server_run(&request) ? STATUS_PROVED : STATUS_NOT_PROVED;
}

const Command lsp_command = {
    .name = "lsp",
    .arguments = "",
    .summary = "Serve an editor on standard input and output.",
    .examples = "  proviso lsp\n"
                "  proviso lsp --total -Iinclude\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_BASELINE | OPTIONS_AUTO,
    .options = (const GOptionEntry[]){{"stdio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE,
                                       &names_stdio, "Passed by some editors", NULL},
                                      G_OPTION_ENTRY_NULL},
    .run = run,
};
