#include "base/limit.h"
#include "base/replace.h"
#include "cli/commands.h"
#include "cli/ticker.h"
#include "front/c/read/spec.h"
#include "front/common/input.h"
#include "infer/patch.h"
#include "report/report.h"
#include "report/text.h"

#include <string.h>

// Two callers of one helper may want different clauses on its loop, and each round takes one's.
enum { MOST_ROUNDS = 4 };

// Of a time limit, what is left for proving the annotations again as text.
#define PART_FOR_REREADING 0.25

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
  order = order ? order : (int)report_number(two, "line") - (int)report_number(one, "line");
  order = order ? order : (int)report_number(two, "offset") - (int)report_number(one, "offset");
  return order ? order : strcmp(json_get_text(two, "heading"), json_get_text(one, "heading"));
}

// With a spec file, an edit to any other file becomes a new entry.
static bool goes_to_new_entry(const Invocation *invocation, const json_t *insertion) {
  const char *spec = invocation->front.spec_path;
  return spec && !(json_object_get(insertion, "new_text") &&
                   g_str_equal(json_get_text(insertion, "file"), spec));
}

static bool has_home(const Invocation *invocation, const json_t *insertion) {
  return json_object_get(insertion,
                         goes_to_new_entry(invocation, insertion) ? "heading" : "new_text");
}

static void append_entry(Arena *arena, Patch *patch, const json_t *insertion) {
  size_t length = 0;
  const char *text = g_bytes_get_data(patch_text(patch), &length);
  const char *end = strstr(patch_file(patch)->text, "\r\n") ? "\r\n" : "\n";
  const char *entry = arena_printf(arena, "%s%s%s%s/*@", text[length - 1] == '\n' ? "" : end, end,
                                   json_get_text(insertion, "heading"), end);
  const char *margin = " ";
  FOR_EACH_JSON(clause, insertion, "clauses") {
    entry = arena_printf(arena, "%s%s%s%s", entry, margin, json_string_value(clause), end);
    margin = "    ";
  }
  patch_replace(patch, length, length, arena_printf(arena, "%s*/%s", entry, end));
}

// `insertions` are in the order of last_first.
static void make_edits(Invocation *invocation, const GPtrArray *insertions, GPtrArray *patches) {
  FOR_EACH(const json_t, insertion, insertions) {
    Patch *patch = goes_to_new_entry(invocation, insertion)
                       ? NULL
                       : patch_for(invocation, patches, json_get_text(insertion, "file"));
    if (patch)
      patch_replace(patch, report_number(insertion, "offset"),
                    report_number(insertion, "end_offset"), json_get_text(insertion, "new_text"));
  }
  for (unsigned i = insertions->len; i-- > 0;)
    if (goes_to_new_entry(invocation, insertions->pdata[i]))
      append_entry(invocation->arena, patch_for(invocation, patches, invocation->front.spec_path),
                   insertions->pdata[i]);
}

// Makes the edits of the functions that are proved. Returns whether some had to wait.
static bool take_edits(Invocation *invocation, const json_t *report, GPtrArray *patches) {
  GPtrArray *insertions = arena_list(invocation->arena);
  FOR_EACH_JSON(function, report, "functions")
    if (report_is(function, "proved"))
      FOR_EACH_JSON(insertion, function, "inferred")
        if (has_home(invocation, insertion))
          list_add(insertions, insertion);
  FOR_EACH_JSON(function, report, "functions")
    if (has_home(invocation, json_object_get(function, "contract")))
      list_add(insertions, json_object_get(function, "contract"));
  g_ptr_array_sort(insertions, last_first);
  bool has_waiting = false;
  GPtrArray *taken = arena_list(invocation->arena);
  for (unsigned i = 0; i < insertions->len; i++) {
    if (i > 0 && last_first(&insertions->pdata[i - 1], &insertions->pdata[i]) == 0)
      has_waiting |= !json_equal(insertions->pdata[i - 1], insertions->pdata[i]);
    else
      list_add(taken, insertions->pdata[i]);
  }
  make_edits(invocation, taken, patches);
  return has_waiting;
}

// The report on the files as they are with the patches. NULL if they no longer load.
static json_t *verify_patched(Invocation *invocation, const GPtrArray *patches, bool infers,
                              const Progress *progress) {
  Arena *arena = invocation->arena;
  FrontOptions front = invocation->front;
  front.overlays = arena_string_map(arena);
  FOR_EACH(const Patch, patch, patches)
    g_hash_table_insert(front.overlays, (void *)input_real_path(arena, patch_file(patch)->path),
                        patch_text(patch));
  front.has_conventions &= infers;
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
  settings.automatic &= infers;
  return project_verify(project, invocation->selection, &settings, progress);
}

// Says which clauses have no place in the source. Returns whether there are any.
static bool print_homeless(const Invocation *invocation, const json_t *report) {
  bool has_any = false;
  FOR_EACH_JSON(function, report, "functions")
    FOR_EACH_JSON(insertion, function, "inferred") {
      if (!report_is(function, "proved") || has_home(invocation, insertion) ||
          invocation->front.language == LANGUAGE_GCL)
        continue;
      has_any = true;
      fprintf(stderr, "%s:%u: note: the proof needs these, but no annotation can stand here:\n",
              json_get_text(insertion, "file"), report_number(insertion, "line"));
      FOR_EACH_JSON(clause, insertion, "clauses")
        fprintf(stderr, "  %s\n", json_string_value(clause));
    }
  return has_any;
}

// No clause could say them without new predicates and lemmas.
static void print_shapes(const json_t *report) {
  FOR_EACH_JSON(function, report, "functions")
    FOR_EACH_JSON(loop, function, "shapes") {
      fprintf(stderr, "%s:%u: note: --infer finds these shapes for '%s', and writes no clause:\n",
              json_get_text(loop, "file"), report_number(loop, "line"),
              json_get_text(function, "name"));
      FOR_EACH_JSON(fact, loop, "facts")
        fprintf(stderr, "  %s\n", json_string_value(fact));
    }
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
  FOR_EACH_JSON(function, before, "functions") {
    const json_t *again = json_array_get(functions, index++);
    if (!report_is(again, "proved") && report_is(function, "proved"))
      fprintf(stderr, "%s:%u: note: '%s' %s\n", json_get_text(function, "file"),
              report_number(function, "line"), json_get_text(function, "name"),
              json_object_get(again, "cut_off")
                  ? "is proved, but the run ended before it was proved again from the new text"
                  : "is proved only with --infer");
  }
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
  if (command_status(report) != STATUS_PROVED) {
    print_failures(invocation, report);
    return;
  }
  command_print_warnings(invocation);
  print_shapes(report);
}

// Makes the spec file if there is none yet. NULL, or what failed.
static const char *start_spec(const Invocation *invocation) {
  static const char text[] = SPEC_FIRST_LINE "\n";
  const char *path = invocation->front.spec_path;
  return !path || invocation->front.language != LANGUAGE_C ||
                 g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)
             ? NULL
             : file_replace(invocation->arena, path, text, strlen(text));
}

static Status run(Invocation *invocation) {
  if (applies && reads_standard_input(invocation))
    return command_fail(invocation, "usage", "--apply needs a file, not standard input");
  const char *problem = applies ? start_spec(invocation) : NULL;
  if (problem)
    return command_fail(invocation, "input", "cannot write %s: %s", invocation->front.spec_path,
                        problem);
  invocation->settings.infer = invocation->settings.writes_annotations = true;
  Ticker *ticker = ticker_new(invocation);
  const Progress *progress = ticker_progress(ticker);
  const Project *project = command_load_project(invocation);
  if (!project)
    return STATUS_BAD_INPUT;
  limit_keep_back(PART_FOR_REREADING);
  json_t *report = project_verify(project, invocation->selection, &invocation->settings, progress);
  limit_keep_back(0);
  GPtrArray *patches = arena_list(invocation->arena);
  const json_t *latest = report;
  bool has_waiting = take_edits(invocation, report, patches);
  // The text is proved again as it will be saved. Guarded commands get only comments.
  bool rereads = patches->len && !limit_is_interrupted() && !reads_standard_input(invocation) &&
                 invocation->front.language != LANGUAGE_GCL;
  for (unsigned round = 1; rereads; round++) {
    rereads = has_waiting && round < MOST_ROUNDS && limit_seconds_left() > 0;
    latest = verify_patched(invocation, patches, rereads, progress);
    if (!latest)
      return STATUS_INTERNAL;
    has_waiting = rereads && take_edits(invocation, latest, patches);
  }
  ticker_stop(ticker);
  print_result(invocation, report, patches);
  bool is_homeless = print_homeless(invocation, report);
  if (!is_homeless)
    print_relapses(report, latest);
  if (applies && limit_is_interrupted())
    fputs("proviso: interrupted, so no file was changed\n", stderr);
  else if (applies && !save(patches))
    return STATUS_BAD_INPUT;
  return is_homeless ? STATUS_NOT_PROVED : command_status(latest);
}

const Command infer_command = {
    .name = "infer",
    .arguments = "FILE...",
    .summary = "Print, as a unified diff, the annotations that complete the proof.",
    .examples = "  proviso infer sort.c\n"
                "  proviso infer --total --apply sort.c\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF | OPTIONS_JSON | OPTIONS_LIMIT |
              OPTIONS_AUTO,
    .options = (const GOptionEntry[]){{"apply", 0, 0, G_OPTION_ARG_NONE, &applies,
                                       "Write the annotations into the files", NULL},
                                      G_OPTION_ENTRY_NULL},
    .run = run,
};
