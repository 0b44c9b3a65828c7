#include "cli/command.h"

#include "base/limit.h"
#include "base/pool.h"
#include "report/fingerprint.h"
#include "report/html.h"
#include "report/sarif.h"
#include "solver/solver.h"

#include <string.h>

// False after printing the errors.
static bool accept_programs(Invocation *invocation, const GPtrArray *programs) {
  FOR_EACH(const Program, program, programs)
    FOR_EACH(const SourceFile, file, program->files)
      sources_add(invocation->sources, file);
  if (programs->len)
    selection_check(invocation->selection, programs, invocation->diagnostics);
  if (programs->len && !invocation->diagnostics->error_count)
    return true;
  command_reject(invocation);
  return false;
}

Program *command_load(Invocation *invocation) {
  pool_set_slots(invocation->settings.jobs);
  Program *program = front_load(invocation->arena, &invocation->front, invocation->diagnostics);
  GPtrArray *programs = arena_list(invocation->arena);
  if (program) {
    list_add(programs, program);
    invocation->settings.functions = selection_names(invocation->selection, program);
  }
  return accept_programs(invocation, programs) ? program : NULL;
}

const Project *command_load_project(Invocation *invocation) {
  pool_set_slots(invocation->settings.jobs);
  if (invocation->settings.jobs > 1)
    invocation->front.on_spare_slot = solver_warm_up_aside;
  *invocation->is_loading = true;
  limit_start(invocation->time_limit);
  const Project *project =
      project_load(invocation->arena, &invocation->front, invocation->diagnostics);
  limit_hold();
  *invocation->is_loading = false;
  return accept_programs(invocation, project ? project->programs : arena_list(invocation->arena))
             ? project
             : NULL;
}

bool command_read_baseline(Invocation *invocation) {
  if (!invocation->baseline_path)
    return true;
  invocation->baseline = baseline_read(invocation->arena, invocation->baseline_path,
                                       invocation->updates_baseline, invocation->diagnostics);
  if (!invocation->baseline)
    command_reject(invocation);
  return invocation->baseline;
}

const Function *command_single_function(Invocation *invocation, const Program *program) {
  char **names = invocation->settings.functions;
  if (names && g_strv_length(names) != 1) {
    command_fail(invocation, "usage", "%s takes one --function", invocation->command->name);
    return NULL;
  }
  const Function *found = names ? program_find_function(program, names[0]) : NULL;
  if (found)
    return found;
  g_autoptr(GString) choices = g_string_new(NULL);
  unsigned count = 0;
  FOR_EACH(const Function, function, program->functions) {
    if (!function_is_reported(function))
      continue;
    g_string_append_printf(choices, "%s%s", count++ ? ", " : "", function->name);
    found = function;
  }
  if (count == 1 && !names)
    return found;
  if (count)
    command_fail(invocation, "usage", "choose a function with --function: %s", choices->str);
  else
    command_fail(invocation, "usage", "the input defines no function");
  return NULL;
}

Status command_fail(Invocation *invocation, const char *code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_add(invocation->diagnostics, SEVERITY_ERROR, code, (Range){0}, "%s", message);
  return command_reject(invocation);
}

static bool write_reports(const Invocation *invocation, const json_t *report) {
  bool written = true;
  if (invocation->sarif_path) {
    g_autofree char *log = sarif_log(report);
    written &= command_write_file(invocation->sarif_path, OUTPUT_SARIF, log);
  }
  if (invocation->html_path) {
    g_autofree char *page = html_report_page(report, invocation->sources);
    written &= command_write_file(invocation->html_path, OUTPUT_PAGE, page);
  }
  return written;
}

Status command_reject(Invocation *invocation) {
  json_t *report = arena_json(invocation->arena, report_new("error"));
  command_add_diagnostics(invocation, report);
  if (invocation->json)
    command_print_json(report);
  else
    text_print_diagnostics(stderr, report, invocation->sources);
  // An earlier run's report must not be left to speak for this one.
  write_reports(invocation, report);
  return STATUS_BAD_INPUT;
}

Status command_publish(Invocation *invocation, json_t *report, const Times *times) {
  fingerprint_report(invocation->arena, report, invocation->sources);
  const char *problem = invocation->updates_baseline
                            ? baseline_update(invocation->baseline, report, invocation->sources)
                            : NULL;
  if (problem)
    return command_fail(invocation, "output", "cannot write %s: %s", invocation->baseline_path,
                        problem);
  if (invocation->baseline)
    baseline_apply(invocation->baseline, report, invocation->sources);
  if (!write_reports(invocation, report)) {
    invocation->html_path = invocation->sarif_path = NULL;
    return invocation->json ? command_fail(invocation, "output", "a report could not be written")
                            : STATUS_BAD_INPUT;
  }
  if (invocation->json)
    command_print_json(report);
  else
    text_print_report(stdout, report, invocation->sources, times);
  return baseline_passes(report) ? STATUS_PROVED : command_status(report);
}

void command_print_warnings(const Invocation *invocation) {
  json_t *document = arena_json(invocation->arena, json_object());
  command_add_diagnostics(invocation, document);
  text_print_diagnostics(stderr, document, invocation->sources);
}

void command_add_diagnostics(const Invocation *invocation, json_t *document) {
  FOR_EACH(const Diagnostic, diagnostic, invocation->diagnostics->items)
    sources_add(invocation->sources, diagnostic->range.file);
  report_add_diagnostics(document, invocation->diagnostics);
}

void command_print_json(const json_t *document) {
  g_autofree char *text = json_dumps(document, JSON_INDENT(2));
  puts(text);
}

bool command_write_file(const char *path, OutputKind kind, const char *text) {
  Arena *arena = arena_new();
  const char *problem = output_write(arena, path, kind, text);
  if (problem)
    fprintf(stderr, "proviso: error: cannot write %s: %s\n", path, problem);
  arena_free(arena);
  return !problem;
}

Status command_status(const json_t *document) {
  const char *verdict = json_get_text(document, "verdict");
  if (strcmp(verdict, "error") == 0)
    return STATUS_BAD_INPUT;
  return strcmp(verdict, "proved") == 0 ? STATUS_PROVED : STATUS_NOT_PROVED;
}
