#include "lsp/workspace.h"

#include "front/common/input.h"
#include "report/report.h"

#include <string.h>

// The least time between two partial results, so that a quick run shows only its final one.
#define UPDATE_INTERVAL (150 * G_TIME_SPAN_MILLISECOND)

static void notify(const Workspace *workspace, const char *method, json_t *parameters) {
  channel_send(workspace->client,
               json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", parameters));
}

static void request(Workspace *workspace, const char *method, json_t *parameters) {
  channel_send(workspace->client,
               json_pack("{ss si ss so*}", "jsonrpc", "2.0", "id", ++workspace->last_request,
                         "method", method, "params", parameters));
}

static void tell_progress(const Workspace *workspace, json_t *value) {
  if (workspace->progress_token)
    notify(workspace, "$/progress",
           json_pack("{si sO}", "token", workspace->progress_token, "value", value));
  json_decref(value);
}

static void begin_progress(Workspace *workspace, const Document *document) {
  if (!workspace->client_shows_progress)
    return;
  workspace->progress_token = workspace->last_request + 1;
  request(workspace, "window/workDoneProgress/create",
          json_pack("{si}", "token", workspace->progress_token));
  g_autofree char *name = g_filename_display_basename(document->path);
  tell_progress(workspace, json_pack("{ss ss ss si}", "kind", "begin", "title", "proviso",
                                     "message", name, "percentage", 0));
}

static void end_progress(Workspace *workspace) {
  tell_progress(workspace, json_pack("{ss}", "kind", "end"));
  workspace->progress_token = 0;
}

static void publish(Workspace *workspace, const Document *document) {
  notify(workspace, "textDocument/publishDiagnostics",
         json_pack("{ss sI so}", "uri", document->uri, "version", document->version, "diagnostics",
                   document_diagnostics(document)));
  if (workspace->client_refreshes_lenses)
    request(workspace, "workspace/codeLens/refresh", NULL);
}

static void stop(Workspace *workspace) {
  analysis_stop(&workspace->analysis);
  end_progress(workspace);
  workspace->analysed = NULL;
  workspace->next_update = 0;
}

Document *workspace_find(const Workspace *workspace, const char *uri) {
  FOR_EACH(Document, document, workspace->documents)
    if (strcmp(document->uri, uri) == 0)
      return document;
  return NULL;
}

Document *workspace_open(Workspace *workspace, const char *uri, const char *path,
                         Language language) {
  Document *document = g_new(Document, 1);
  Arena *arena = arena_new();
  *document = (Document){.uri = g_strdup(uri),
                         .path = g_canonicalize_filename(path, NULL),
                         .real_path = g_strdup(input_real_path(arena, path)),
                         .language = language,
                         .text = g_bytes_new_static("", 0)};
  arena_free(arena);
  list_add(workspace->documents, document);
  return document;
}

static void invalidate(Workspace *workspace, Document *document) {
  document->is_stale = true;
  document->is_due = true;
  if (workspace->analysed == document)
    stop(workspace);
}

// A document that has not been read to its end may include anything.
static bool may_read(const Document *document, const char *path) {
  g_autofree char *valid = g_utf8_make_valid(path, -1);
  FOR_EACH_JSON(file, document->files, "files")
    if (strcmp(json_string_value(file), valid) == 0)
      return true;
  return !document->files;
}

static void invalidate_readers(Workspace *workspace, const Document *changed) {
  FOR_EACH(Document, document, workspace->documents)
    if (document != changed && may_read(document, changed->real_path))
      invalidate(workspace, document);
}

void workspace_change(Workspace *workspace, Document *document, const json_t *text,
                      json_int_t version, gint64 pause) {
  gsize old_length = 0, length = json_string_length(text);
  const char *old = g_bytes_get_data(document->text, &old_length), *new = json_string_value(text);
  for (document->edited = 0; document->edited < MIN(length, old_length); document->edited++)
    if (old[document->edited] != new[document->edited])
      break;
  g_bytes_unref(document->text);
  document->text = g_bytes_new_take(g_memdup2(new, length + 1), length);
  document->version = version;

  workspace->deaf_until = g_get_monotonic_time() + pause;
  // What the user is typing in goes before everything else.
  if (pause && workspace->analysed && !workspace->has_verdict)
    invalidate(workspace, workspace->analysed);
  invalidate_readers(workspace, document);
  invalidate(workspace, document);
  g_ptr_array_remove(workspace->documents, document);
  g_ptr_array_insert(workspace->documents, 0, document);
}

void workspace_verify_all(Workspace *workspace) {
  FOR_EACH(Document, document, workspace->documents)
    invalidate(workspace, document);
}

static void forget_results(Document *document) {
  g_clear_pointer(&document->arena, arena_free);
  document->report = document->inferred = NULL;
}

static void document_free(Document *document) {
  forget_results(document);
  json_decref(document->files);
  g_bytes_unref(document->text);
  g_free(document->uri);
  g_free(document->path);
  g_free(document->real_path);
  g_free(document);
}

void workspace_close(Workspace *workspace, Document *document) {
  invalidate(workspace, document);
  invalidate_readers(workspace, document);
  forget_results(document);
  publish(workspace, document);
  g_ptr_array_remove(workspace->documents, document);
  document_free(document);
}

void workspace_clear(Workspace *workspace) {
  stop(workspace);
  FOR_EACH(Document, document, workspace->documents)
    document_free(document);
  g_ptr_array_set_size(workspace->documents, 0);
}

// Where clangd looks: each directory above the file, and its build/.
static char *find_database(const char *path) {
  for (g_autofree char *directory = g_strdup(path); strrchr(directory, '/');) {
    *strrchr(directory, '/') = '\0';
    for (const char **below = (const char *[]){"/", "/build/", NULL}; *below; below++) {
      g_autofree char *file = g_strconcat(directory, *below, "compile_commands.json", NULL);
      if (g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return g_path_get_dirname(file);
    }
  }
  return NULL;
}

// The old results stay until the first new ones come.
static void take_report(Workspace *workspace, json_t *report) {
  Document *document = workspace->analysed;
  forget_results(document);
  Arena *arena = document->arena = arena_new();
  document->report = arena_json(arena, json_incref(report));
  document->inferred = arena_json(arena, json_object());
  document->sources = sources_new(arena);
  document->is_stale = false;
  FOR_EACH(const Document, open, workspace->documents)
    sources_add(document->sources,
                source_new(arena, open->real_path, g_bytes_get_data(open->text, NULL),
                           g_bytes_get_size(open->text)));
}

static void fail(Workspace *workspace, const char *message) {
  json_t *report = report_new("error");
  json_array_append_new(json_object_get(report, "diagnostics"),
                        json_diagnostic(&(Diagnostic){SEVERITY_ERROR, "crash", message, {0}}));
  take_report(workspace, report);
  json_decref(report);
  publish(workspace, workspace->analysed);
}

static void start(Workspace *workspace, Document *document) {
  g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(const Document, open, workspace->documents)
    g_hash_table_insert(overlays, open->real_path, open->text);
  // It may be open under two names.
  g_hash_table_insert(overlays, document->real_path, document->text);
  Request own = workspace->request;
  own.front.paths = (char *[]){document->path, NULL};
  own.front.language = document->language;
  own.front.overlays = overlays;
  own.front.on_file = NULL;
  own.front.reads_part_of_project = true;
  g_autofree char *database = find_database(document->path);
  if (document->language != LANGUAGE_C)
    own.front.database_directory = NULL;
  else if (!own.front.database_directory)
    own.front.database_directory = database;
  own.settings.infer |= document->language == LANGUAGE_GCL;

  document->is_due = false;
  g_clear_pointer(&document->files, json_decref);
  workspace->analysed = document;
  workspace->has_verdict = false;
  workspace->quiet_until = g_get_monotonic_time() + UPDATE_INTERVAL;
  begin_progress(workspace, document);
  if (analysis_start(&workspace->analysis, &own, document->edited))
    return;
  fail(workspace, "cannot start a process to verify this file");
  stop(workspace);
}

static int milliseconds_until(gint64 time) {
  return (int)((MAX(time - g_get_monotonic_time(), 0) + 999) / 1000);
}

int workspace_deafness(const Workspace *workspace) {
  return milliseconds_until(workspace->deaf_until);
}

int workspace_schedule(Workspace *workspace) {
  if (workspace->next_update && !milliseconds_until(workspace->next_update)) {
    publish(workspace, workspace->analysed);
    workspace->next_update = 0;
    workspace->quiet_until = g_get_monotonic_time() + UPDATE_INTERVAL;
  }
  if (workspace->analysed && !workspace->has_verdict)
    return workspace->next_update ? milliseconds_until(workspace->next_update) : -1;
  // The list is ordered by the time of the last edit.
  FOR_EACH(Document, document, workspace->documents) {
    if (!document->is_due)
      continue;
    stop(workspace);
    start(workspace, document);
    return 0;
  }
  return -1;
}

static void take_entry(Document *document, json_t *entry) {
  json_t *functions = json_object_get(document->report, "functions"), *pending = NULL;
  size_t index = 0;
  json_array_foreach(functions, index, pending)
    if (json_equal(json_object_get(pending, "name"), json_object_get(entry, "name")) &&
        report_number(pending, "line") == report_number(entry, "line")) {
      json_array_set(functions, index, entry);
      return;
    }
  json_array_append(json_object_get(document->report, "lemmas"), entry);
}

static void take_message(Workspace *workspace, json_t *message) {
  Document *document = workspace->analysed;
  json_t *report = json_object_get(message, "report"), *entry = json_object_get(message, "entry"),
         *inferred = json_object_get(message, "inferred");
  if (json_object_get(message, "files"))
    document->files = json_incref(message);
  if (report)
    take_report(workspace, report);
  if (inferred)
    json_object_set(document->inferred, json_get_text(inferred, "name"), inferred);
  json_t *early = json_object_get(message, "early");
  if (entry || early) {
    take_entry(document, entry ? entry : early);
    workspace->next_update = workspace->quiet_until;
  }
  if (entry) {
    unsigned percentage =
        100 * report_number(message, "done") / MAX(report_number(message, "total"), 1);
    tell_progress(workspace, json_pack("{ss ss si}", "kind", "report", "message",
                                       json_get_text(entry, "name"), "percentage", percentage));
  }
  if (json_object_get(message, "is_final")) {
    workspace->has_verdict = true;
    workspace->next_update = 0;
    publish(workspace, document);
    end_progress(workspace);
  }
}

void workspace_receive(Workspace *workspace) {
  Channel *channel = &workspace->analysis.channel;
  if (!channel_fill(channel)) {
    if (!workspace->has_verdict)
      fail(workspace, "the verifier crashed on this text; it will try again after the next edit");
    stop(workspace);
    return;
  }
  for (json_t *message = NULL; channel_take(channel, &message) == MESSAGE_READ;) {
    take_message(workspace, message);
    json_decref(message);
  }
}
