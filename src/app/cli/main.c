#include "base/threads.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/supervisor.h"
#include "front/common/language.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static void print_help(FILE *stream) {
  fputs("proviso proves C programs against their ACSL contracts, or says why it cannot.\n\n"
        "Usage: proviso COMMAND [OPTION...] FILE...\n\nCommands:\n",
        stream);
  for (const Command *const *command = commands; *command; command++)
    fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
  fputs("\nExamples:\n"
        "  proviso verify sort.c                  prove every function of a file\n"
        "  proviso verify --infer -Iinclude *.c   find the loop invariants too\n"
        "  proviso verify --help                  list a command's options\n\n"
        "Exit status: 0 proved, 1 not proved, 2 bad input or usage, 3 internal failure.\n",
        stream);
}

static void enlarge_stack(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= STACK_BYTES)
    return;
  limit.rlim_cur = MIN(STACK_BYTES, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
}

static Status run_command(Invocation *invocation, void *unused G_GNUC_UNUSED) {
  return invocation->command->run(invocation);
}

static Status dispatch(Invocation *invocation, char **arguments) {
  for (const Command *const *command = commands; *command; command++)
    if (strcmp((*command)->name, arguments[0]) == 0)
      invocation->command = *command;
  if (!invocation->command) {
    invocation->json = g_strv_contains((const char *const *)arguments, "--json");
    Language language;
    if (language_of_path(arguments[0], &language))
      return command_fail(invocation, "usage", "a command comes first: proviso verify %s",
                          arguments[0]);
    return command_fail(invocation, "usage", "unknown command '%s' (see proviso --help)",
                        arguments[0]);
  }
  const char *problem = options_parse(invocation, arguments + 1);
  if (invocation->diagnostics->error_count)
    return command_reject(invocation);
  const FrontOptions *front = &invocation->front;
  if (!problem && g_str_has_prefix(invocation->command->arguments, "FILE") && !front->paths[0] &&
      !front->database_directory)
    problem = "no input file";
  if (problem)
    return command_fail(invocation, "usage", "%s (see proviso %s --help)", problem, arguments[0]);
  return supervise(invocation, run_command, NULL);
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "");
  signal(SIGCHLD, SIG_DFL);
  signal(SIGXFSZ, SIG_IGN); // so that a limit on the size of files is an error like any other
  if (argc < 2) {
    print_help(stderr);
    return STATUS_BAD_INPUT;
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
    if (argc == 2) {
      print_help(stdout);
      return STATUS_PROVED;
    }
    argv[1] = argv[2];
    argv[2] = "--help";
  }
  if (strcmp(argv[1], "--version") == 0) {
    puts("proviso " PROVISO_VERSION);
    return STATUS_PROVED;
  }
  enlarge_stack();
  Arena *arena = arena_new();
  Invocation invocation = {
      .arena = arena, .diagnostics = diagnostics_new(arena), .sources = sources_new(arena)};
  Status status = dispatch(&invocation, argv + 1);
  arena_free(arena);
  return (int)status;
}
