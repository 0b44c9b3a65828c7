#include "lsp/analysis.h"

#include "base/pool.h"
#include "base/threads.h"
#include "front/common/input.h"
#include "report/baseline.h"
#include "report/fingerprint.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_in(const Function *function, const char *path) {
  return function->extent.file && strcmp(function->extent.file->path, path) == 0;
}

// A contract stands before its function, so this is the first one that ends after `offset`.
static const char *function_at(const Program *program, const char *path, size_t offset) {
  FOR_EACH(const Function, function, program->functions)
    if (function_is_reported(function) && is_in(function, path) && function->extent.end >= offset)
      return function->name;
  return NULL;
}

static void send_outline(const Channel *channel, const Project *project,
                         const Diagnostics *diagnostics) {
  json_t *files = json_array(), *report = report_new("pending");
  FOR_EACH(const Program, program, project->programs)
    FOR_EACH(const SourceFile, file, program->files)
      json_array_append_new(files, json_text(input_real_path(project->arena, file->path)));
  const Program *program = project->programs->pdata[0];
  FOR_EACH(const Function, function, program->functions)
    if (function_is_reported(function))
      json_array_append_new(json_object_get(report, "functions"),
                            json_set_range(json_pack("{so ss}", "name", json_text(function->name),
                                                     "verdict", "pending"),
                                           function->range));
  report_add_diagnostics(report, diagnostics);
  channel_send(channel, json_pack("{so so}", "files", files, "report", report));
}

static void send_entry(json_t *entry, unsigned done, unsigned total, void *channel) {
  channel_send(channel, json_pack("{sO si si}", "entry", entry, "done", done, "total", total));
}

static void send_inferred(json_t *entry, unsigned done G_GNUC_UNUSED, unsigned total G_GNUC_UNUSED,
                          void *channel) {
  if (report_is(entry, "proved") && json_array_size(json_object_get(entry, "inferred")))
    channel_send(channel, json_pack("{sO}", "inferred", entry));
}

// Of a function that is still being worked on, the findings that are already definite.
static void send_first_findings(const json_t *entry, G_GNUC_UNUSED const char *build,
                                void *channel) {
  if (!json_object_get(entry, "cut_off") || !(report_is(entry, "bug") || report_is(entry, "weak")))
    return;
  json_t *early = json_deep_copy(entry);
  json_object_del(early, "message");
  channel_send(channel, json_pack("{so}", "early", early));
}

static void infer_failed(const Project *project, Settings settings, const json_t *report,
                         Progress progress) {
  GPtrArray *names = arena_list(project->arena);
  FOR_EACH_JSON(function, report, "functions")
    if (report_is(function, "weak") || report_is(function, "unknown"))
      list_add(names, json_get_text(function, "name"));
  if (settings.infer || !names->len)
    return;
  list_add(names, NULL);
  settings.infer = settings.writes_annotations = true;
  progress.on_result = send_inferred;
  progress.on_failure = NULL;
  project_verify(project, (Selection){(char **)names->pdata, NULL}, &settings, &progress);
}

static void hold_against_baseline(const Project *project, const char *path, json_t *report,
                                  Diagnostics *diagnostics) {
  const Baseline *baseline = baseline_read(project->arena, path, true, diagnostics);
  Sources *sources = sources_new(project->arena);
  FOR_EACH(const Program, program, project->programs)
    FOR_EACH(const SourceFile, file, program->files)
      sources_add(sources, file);
  fingerprint_report(project->arena, report, sources);
  if (baseline)
    baseline_apply(baseline, report, sources);
}

static void analyse(Channel *channel, const Request *request, size_t edited) {
  const FrontOptions *front = &request->front;
  const Settings *settings = &request->settings;
  Arena *arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena);
  pool_set_slots(settings->jobs);
  const Project *project = project_load(arena, front, diagnostics);
  Progress progress = {.on_result = send_entry, .on_failure = send_first_findings, .data = channel};
  if (project) {
    send_outline(channel, project, diagnostics);
    progress.first = function_at(project->programs->pdata[0], front->paths[0], edited);
  }
  json_t *report = project ? project_verify(project, request->selection, settings, &progress)
                           : report_new("error");
  if (project && request->baseline_path)
    hold_against_baseline(project, request->baseline_path, report, diagnostics);
  report_add_diagnostics(report, diagnostics);
  channel_send(channel, json_pack("{sO sb}", "report", report, "is_final", true));
  if (project)
    infer_failed(project, *settings, report, progress);
}

bool analysis_start(Analysis *analysis, const Request *request, size_t edited) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The protocol's streams are the server's alone.
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    close(ends[0]);
    if (getppid() == parent)
      analyse(&(Channel){.output = ends[1]}, request, edited);
    asides_finish();
    _exit(0);
  }
  close(ends[1]);
  if (child < 0) {
    close(ends[0]);
    return false;
  }
  setpgid(child, child);
  *analysis = (Analysis){child, {.input = ends[0], .received = g_string_new(NULL)}};
  return true;
}

void analysis_stop(Analysis *analysis) {
  if (!analysis->child)
    return;
  kill(-analysis->child, SIGKILL);
  waitpid(analysis->child, NULL, 0);
  close(analysis->channel.input);
  g_string_free(analysis->channel.received, TRUE);
  *analysis = (Analysis){0};
}
