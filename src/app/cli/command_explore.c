#include "base/json.h"
#include "base/pool.h"
#include "cli/commands.h"
#include "explore/interactive.h"
#include "explore/tree.h"
#include "report/html.h"
#include "report/text.h"

enum { DEFAULT_UNROLL = 4, DEFAULT_LEAVES = 256, MOST_UNROLL = 10000, MOST_LEAVES = 100000 };

static gboolean wants_dot, is_interactive, checks_tree;
static int unroll = DEFAULT_UNROLL, most_leaves = DEFAULT_LEAVES;

static json_t *unsupported_document(Unsupported unsupported) {
  g_autofree char *message =
      g_strdup_printf("cannot explore: %s is not supported", unsupported.what);
  Diagnostic diagnostic = {SEVERITY_ERROR, "unsupported", message, unsupported.range};
  return json_pack("{si ss s[o]}", "version", 1, "verdict", "unsupported", "diagnostics",
                   json_diagnostic(&diagnostic));
}

static json_t *build(size_t index, void *data) {
  (void)index;
  Explorer *explorer = data;
  solver_share_context();
  explorer_start(explorer);
  const GPtrArray *nodes = tree_grow(explorer);
  const Trail *first = ((const TreeNode *)nodes->pdata[0])->trail;
  json_t *document = first->end == END_UNSUPPORTED
                         ? unsupported_document(first->conditions->unsupported)
                         : tree_describe(explorer, nodes);
  if (checks_tree && first->end != END_UNSUPPORTED)
    json_object_set_new(document, "check", tree_check(explorer, nodes));
  explorer_end(explorer);
  return document;
}

static const char *usage_problem(const Invocation *invocation) {
  if (unroll < 1 || unroll > MOST_UNROLL)
    return arena_printf(invocation->arena, "--unroll takes a number from 1 to %d", MOST_UNROLL);
  if (most_leaves < 1 || most_leaves > MOST_LEAVES)
    return arena_printf(invocation->arena, "--max-leaves takes a number from 1 to %d", MOST_LEAVES);
  if (invocation->json && wants_dot)
    return "--json and --dot both need standard output: choose one";
  if (is_interactive && (invocation->json || wants_dot || checks_tree || invocation->html_path ||
                         invocation->settings.tests_directory))
    return "--interactive builds no tree, so it takes no --json, --dot, --html, --tests or "
           "--check-tree";
  if (is_interactive && g_strv_contains((const char *const *)invocation->front.paths, "-"))
    return "--interactive reads commands from standard input, so the program must be in a file";
  if (invocation->settings.tests_directory && invocation->front.language != LANGUAGE_C)
    return "--tests writes C tests, so it needs a C program";
  return NULL;
}

static Status status_of(const Invocation *invocation, const json_t *document) {
  Status status = json_object_get(document, "nodes") ? STATUS_PROVED : STATUS_NOT_PROVED;
  size_t i = 0;
  const json_t *item = NULL;
  json_array_foreach(json_object_get(document, "check"), i, item)
    if (!g_str_equal(json_get_text(item, "verdict"), "holds"))
      status = STATUS_NOT_PROVED;
  json_array_foreach(json_object_get(document, "nodes"), i, item) {
    const json_t *test = json_object_get(item, "test");
    if (test && !json_object_get(test, "file"))
      status = STATUS_NOT_PROVED;
  }
  if (invocation->html_path && json_object_get(document, "nodes")) {
    g_autofree char *page = html_tree_page(document, invocation->sources);
    if (!command_write_file(invocation->html_path, OUTPUT_PAGE, page))
      status = STATUS_BAD_INPUT;
  }
  return status;
}

static Status run(Invocation *invocation) {
  const char *problem = usage_problem(invocation);
  if (problem)
    return command_fail(invocation, "usage", "%s", problem);
  const Program *program = command_load(invocation);
  const Function *function = program ? command_single_function(invocation, program) : NULL;
  if (!function)
    return STATUS_BAD_INPUT;
  Explorer explorer = {.program = program,
                       .function = function,
                       .settings = &invocation->settings,
                       .unroll = (unsigned)unroll,
                       .most_leaves = (unsigned)most_leaves,
                       .terms = terms_new(invocation->arena)};
  if (is_interactive) {
    command_print_warnings(invocation);
    explorer_start(&explorer);
    bool is_understood = interactive_run(&explorer, stdin, stdout);
    explorer_end(&explorer);
    return is_understood ? STATUS_PROVED : STATUS_BAD_INPUT;
  }
  // The solver can overrun its budgets, so the whole tree has a limit too.
  double seconds = invocation->settings.timeout * (10 + most_leaves / 4.0);
  json_t *document = arena_json(invocation->arena, pool_isolate(build, &explorer, seconds));
  if (!document) {
    command_fail(invocation, "limit",
                 "the exploration crashed or took more than %.0f s: lower --unroll or --max-leaves",
                 seconds);
    return STATUS_INTERNAL;
  }
  command_add_diagnostics(invocation, document);
  if (invocation->json) {
    command_print_json(document);
  } else {
    text_print_diagnostics(stderr, document, invocation->sources);
    if (json_object_get(document, "nodes"))
      (wants_dot ? tree_print_dot : tree_print_text)(stdout, document);
  }
  return status_of(invocation, document);
}

const Command explore_command = {
    .name = "explore",
    .arguments = "FILE...",
    .summary = "Print a function's symbolic execution tree.",
    .examples = "  proviso explore sort.c --function partition --unroll 3\n"
                "  proviso explore sort.c --function swap --tests tests/\n"
                "  proviso explore divide.imp --dot | dot -Tsvg > tree.svg\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_JSON | OPTIONS_HTML | OPTIONS_TESTS,
    .options = (const GOptionEntry[]){{"dot", 0, 0, G_OPTION_ARG_NONE, &wants_dot,
                                       "Print a Graphviz graph", NULL},
                                      {"interactive", 0, 0, G_OPTION_ARG_NONE, &is_interactive,
                                       "Trail the paths step by step", NULL},
                                      {"check-tree", 0, 0, G_OPTION_ARG_NONE, &checks_tree,
                                       "Check King's properties of the tree", NULL},
                                      {"unroll", 0, 0, G_OPTION_ARG_INT, &unroll,
                                       "Cut loops and recursion after N rounds (default 4)", "N"},
                                      {"max-leaves", 0, 0, G_OPTION_ARG_INT, &most_leaves,
                                       "Stop forking at N leaves (default 256)", "N"},
                                      G_OPTION_ENTRY_NULL},
    .run = run,
};
