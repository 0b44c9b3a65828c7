#include "cli/commands.h"
#include "report/merge.h"

#include <string.h>

static Status run(Invocation *invocation) {
  if (!command_read_baseline(invocation))
    return STATUS_BAD_INPUT;
  GPtrArray *files = arena_list(invocation->arena);
  for (char **path = invocation->front.paths; *path; path++) {
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    gsize length = 0;
    if (!g_file_get_contents(strcmp(*path, "-") == 0 ? "/dev/stdin" : *path, &text, &length,
                             &error))
      return command_fail(invocation, "input", "%s", error->message);
    list_add(files, source_new(invocation->arena, *path, text, length));
  }
  json_t *report = merge_reports(invocation->arena, files, invocation->diagnostics);
  return report ? command_publish(invocation, report, NULL) : command_reject(invocation);
}

const Command merge_command = {
    .name = "merge",
    .arguments = "FILE.json...",
    .summary = "Join the results of shards into the report of one run.",
    .examples = "  proviso verify --json --shard 1/2 parser.c > 1.json\n"
                "  proviso verify --json --shard 2/2 parser.c > 2.json\n"
                "  proviso merge --html report.html 1.json 2.json\n",
    .shared = OPTIONS_JSON | OPTIONS_HTML | OPTIONS_SARIF | OPTIONS_BASELINE | OPTIONS_UPDATE,
    .run = run,
};
