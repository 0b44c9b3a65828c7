#include "cli/commands.h"
#include "front/common/input.h"
#include "infer/patch.h"
#include "report/report.h"
#include "report/text.h"

#include <string.h>

// Two callers of one helper may want different clauses on its loop, and each round takes one's.
enum { MOST_ROUNDS = 4 };

static gboolean applies;

static Patch *patch_for(Invocation *invocation, GPtrArray *patches, const char *path) {
  FOR_EACH(Patch, patch, patches)
    if (strcmp(patch_file(patch)->path, path) == 0)
      return patch;
  const SourceFile *file = sources_find(invocation->sources, path);
  Patch *patch = file ? patch_new(invocation->arena, file) : NULL;
  if (patch)
    list_add(patches, patch);
  return patch;
}

static int last_first(const void *a, const void *b) {
  const json_t *one = *(json_t *const *)a, *two = *(json_t *const *)b;
  int order = strcmp(json_get_text(one, "file"), json_get_text(two, "file"));
  return order ? order : (int)report_number(two, "offset") - (int)report_number(one, "offset");
}

// Makes the edits of the functions that are proved. Returns whether some had to wait.
static bool take_edits(Invocation *invocation, const json_t *report, GPtrArray *patches) {
  GPtrArray *insertions = arena_list(invocation->arena);
  FOR_EACH_JSON(function, report, "functions")
    if (report_is(function, "proved"))
      FOR_EACH_JSON(insertion, function, "inferred")
        if (json_object_get(insertion, "new_text"))
          list_add(insertions, insertion);
  g_ptr_array_sort(insertions, last_first);
  bool has_waiting = false;
  for (unsigned i = 0; i < insertions->len; i++) {
    const json_t *insertion = insertions->pdata[i];
    if (i > 0 && last_first(&insertions->pdata[i - 1], &insertions->pdata[i]) == 0) {
      has_waiting |= !json_equal(insertions->pdata[i - 1], insertion);
      continue;
    }
    Patch *patch = patch_for(invocation, patches, json_get_text(insertion, "file"));
    if (patch)
      patch_replace(patch, report_number(insertion, "offset"),
                    report_number(insertion, "end_offset"), json_get_text(insertion, "new_text"));
  }
  return has_waiting;
}

// The report on the files as they are with the patches. NULL if they no longer load.
static json_t *verify_patched(Invocation *invocation, const GPtrArray *patches, bool infers) {
  Arena *arena = invocation->arena;
  FrontOptions front = invocation->front;
  front.overlays = arena_string_map(arena);
  FOR_EACH(const Patch, patch, patches)
    g_hash_table_insert(front.overlays, (void *)input_real_path(arena, patch_file(patch)->path),
                        patch_text(patch));
  Diagnostics *diagnostics = diagnostics_new(arena);
  const Project *project = project_load(arena, &front, diagnostics);
  if (!project) {
    FOR_EACH(const Diagnostic, diagnostic, diagnostics->items)
      if (diagnostic->severity == SEVERITY_ERROR)
        fprintf(stderr, "proviso: the inferred annotations do not read back: %s\n  %s\n",
                diagnostic->message,
                diagnostic->range.file ? source_line(arena, diagnostic->range.file,
                                                     range_start(diagnostic->range).line)
                                       : "");
    return NULL;
  }
  Settings settings = invocation->settings;
  settings.infer = infers;
  return project_verify(project, invocation->selection, &settings, NULL);
}

// Says which clauses have no place in the source. Returns whether there are any.
static bool print_homeless(const json_t *report, Language language) {
  bool has_any = false;
  FOR_EACH_JSON(function, report, "functions")
    FOR_EACH_JSON(insertion, function, "inferred") {
      if (!report_is(function, "proved") || json_object_get(insertion, "new_text") ||
          language == LANGUAGE_GCL)
        continue;
      has_any = true;
      fprintf(stderr, "%s:%u: note: the proof needs these, but no annotation can stand here:\n",
              json_get_text(insertion, "file"), report_number(insertion, "line"));
      FOR_EACH_JSON(clause, insertion, "clauses")
        fprintf(stderr, "  %s\n", json_string_value(clause));
    }
  return has_any;
}

// What is still not proved, with the facts that were established on the way.
static void print_failures(Invocation *invocation, const json_t *report) {
  json_t *rest = arena_json(invocation->arena, json_deep_copy(report));
  json_object_del(rest, "assumptions");
  FOR_EACH_JSON(function, rest, "functions")
    if (report_is(function, "proved"))
      json_object_del(function, "inferred");
  text_print_report(stderr, rest, invocation->sources, NULL);
}

// Names each function that was proved with its annotations, but is not once they are text.
static void print_relapses(const json_t *before, const json_t *after) {
  const json_t *functions = json_object_get(after, "functions");
  size_t index = 0;
  FOR_EACH_JSON(function, before, "functions")
    if (!report_is(json_array_get(functions, index++), "proved") && report_is(function, "proved"))
      fprintf(stderr, "%s:%u: note: '%s' is proved only with --infer\n",
              json_get_text(function, "file"), report_number(function, "line"),
              json_get_text(function, "name"));
}

static bool succeeds(const Patch *patch, const char *problem) {
  if (problem)
    fprintf(stderr, "proviso: cannot write %s: %s\n", patch_file(patch)->path, problem);
  return !problem;
}

// Changes all the files or none.
static bool save(const GPtrArray *patches) {
  FOR_EACH(const Patch, patch, patches)
    if (!succeeds(patch, patch_obstacle(patch)))
      return false;
  unsigned saved = 0;
  while (saved < patches->len && succeeds(patches->pdata[saved], patch_save(patches->pdata[saved])))
    saved++;
  for (unsigned i = 0; saved < patches->len && i < saved; i++)
    succeeds(patches->pdata[i], patch_undo(patches->pdata[i]));
  return saved == patches->len;
}

static bool reads_standard_input(const Invocation *invocation) {
  return invocation->front.paths && g_strv_contains((const char **)invocation->front.paths, "-");
}

static void print_result(Invocation *invocation, json_t *report, const GPtrArray *patches) {
  command_add_diagnostics(invocation, report);
  if (invocation->json) {
    command_print_json(report);
    return;
  }
  FOR_EACH(const Patch, patch, patches)
    patch_print(patch, stdout);
  fflush(stdout);
  if (command_status(report) != STATUS_PROVED)
    print_failures(invocation, report);
  else
    command_print_warnings(invocation);
}

static Status run(Invocation *invocation) {
  if (applies && reads_standard_input(invocation))
    return command_fail(invocation, "usage", "--apply needs a file, not standard input");
  invocation->settings.infer = true;
  const Project *project = command_load_project(invocation);
  if (!project)
    return STATUS_BAD_INPUT;
  json_t *report = project_verify(project, invocation->selection, &invocation->settings, NULL);
  GPtrArray *patches = arena_list(invocation->arena);
  const json_t *latest = report;
  bool has_waiting = take_edits(invocation, report, patches);
  // The text is proved again as it will be saved. Guarded commands get only comments.
  bool rereads = patches->len && !reads_standard_input(invocation) &&
                 invocation->front.language != LANGUAGE_GCL;
  for (unsigned round = 1; rereads; round++) {
    rereads = has_waiting && round < MOST_ROUNDS;
    latest = verify_patched(invocation, patches, rereads);
    if (!latest)
      return STATUS_INTERNAL;
    has_waiting = rereads && take_edits(invocation, latest, patches);
  }
  print_result(invocation, report, patches);
  bool is_homeless = print_homeless(report, invocation->front.language);
  if (!is_homeless)
    print_relapses(report, latest);
  if (applies && !save(patches))
    return STATUS_BAD_INPUT;
  return is_homeless ? STATUS_NOT_PROVED : command_status(latest);
}

const Command infer_command = {
    .name = "infer",
    .arguments = "FILE...",
    .summary = "Print, as a unified diff, the annotations that complete the proof.",
    .examples = "  proviso infer sort.c\n"
                "  proviso infer --total --apply sort.c\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_JSON,
    .options = (const GOptionEntry[]){{"apply", 0, 0, G_OPTION_ARG_NONE, &applies,
                                       "Write the annotations into the files", NULL},
                                      G_OPTION_ENTRY_NULL},
    .run = run,
};
