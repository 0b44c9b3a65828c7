#include "lsp/server.h"

#include "base/json.h"
#include "front/common/language.h"
#include "front/front.h"
#include "lsp/workspace.h"
#include "solver/solver.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

// How long typing must pause before results are shown.
#define TYPING_PAUSE (50 * G_TIME_SPAN_MILLISECOND)
#define SYNC_WHOLE_TEXT 1

enum {
  ERROR_PARSE = -32700,
  ERROR_INVALID_REQUEST = -32600,
  ERROR_METHOD_NOT_FOUND = -32601,
  ERROR_NOT_INITIALIZED = -32002,
};

typedef struct {
  Workspace workspace;
  bool is_initialized, is_shut_down, has_exited;
} Server;

// `document` is the open one that the parameters name, or NULL. A request's handler returns its
// result; NULL stands for null.
typedef json_t *Handler(Server *server, Document *document, const json_t *parameters);

static const json_t *member(const json_t *object, const char *outer, const char *inner) {
  return json_object_get(json_object_get(object, outer), inner);
}

static json_t *initialize(Server *server, Document *document G_GNUC_UNUSED,
                          const json_t *parameters) {
  const json_t *client = json_object_get(parameters, "capabilities");
  server->is_initialized = true;
  server->workspace.client_shows_progress =
      json_is_true(member(client, "window", "workDoneProgress"));
  server->workspace.client_refreshes_lenses =
      json_is_true(json_object_get(member(client, "workspace", "codeLens"), "refreshSupport"));
  return json_pack("{s{s{sb si sb} sb s{s[s]} s{sb}} s{ss ss}}", "capabilities", "textDocumentSync",
                   "openClose", true, "change", SYNC_WHOLE_TEXT, "save", true, "hoverProvider",
                   true, "codeActionProvider", "codeActionKinds", "quickfix", "codeLensProvider",
                   "resolveProvider", false, "serverInfo", "name", "proviso", "version",
                   PROVISO_VERSION);
}

static json_t *shut_down(Server *server, Document *document G_GNUC_UNUSED,
                         const json_t *parameters G_GNUC_UNUSED) {
  server->is_shut_down = true;
  workspace_clear(&server->workspace);
  return NULL;
}

static json_int_t version_of(const json_t *parameters) {
  return json_integer_value(member(parameters, "textDocument", "version"));
}

static json_t *did_open(Server *server, Document *document, const json_t *parameters) {
  const json_t *item = json_object_get(parameters, "textDocument"),
               *text = json_object_get(item, "text");
  const char *uri = json_get_text(item, "uri");
  // A buffer that has no file yet goes by its address.
  g_autofree char *file = g_filename_from_uri(uri, NULL, NULL);
  const char *path = file ? file : uri;
  Language language;
  if (!*uri || !json_is_string(text) ||
      !(language_of_path(path, &language) ||
        language_named(json_get_text(item, "languageId"), &language)))
    return NULL;
  if (!document)
    document = workspace_open(&server->workspace, uri, path, language);
  workspace_change(&server->workspace, document, text, version_of(parameters), 0);
  return NULL;
}

static json_t *did_change(Server *server, Document *document, const json_t *parameters) {
  const json_t *changes = json_object_get(parameters, "contentChanges"),
               *last = json_array_get(changes, json_array_size(changes) - 1),
               *text = json_object_get(last, "text");
  // After a change that cannot be read, the old text's verdicts must not stay.
  bool is_whole = json_is_string(text) && !json_is_object(json_object_get(last, "range"));
  json_t *nothing = json_string("");
  if (document && last)
    workspace_change(&server->workspace, document, is_whole ? text : nothing,
                     version_of(parameters), TYPING_PAUSE);
  json_decref(nothing);
  return NULL;
}

static json_t *did_close(Server *server, Document *document,
                         const json_t *parameters G_GNUC_UNUSED) {
  if (document)
    workspace_close(&server->workspace, document);
  return NULL;
}

// A save is the time to notice headers and flags that changed outside the editor.
static json_t *did_save(Server *server, Document *document,
                        const json_t *parameters G_GNUC_UNUSED) {
  if (document && !document->is_stale && document != server->workspace.analysed)
    document->is_due = true;
  return NULL;
}

static json_t *did_change_files(Server *server, Document *document G_GNUC_UNUSED,
                                const json_t *parameters G_GNUC_UNUSED) {
  workspace_verify_all(&server->workspace);
  return NULL;
}

static json_t *code_lens(Server *server G_GNUC_UNUSED, Document *document,
                         const json_t *parameters G_GNUC_UNUSED) {
  return document ? document_lenses(document) : json_array();
}

static json_t *hover(Server *server G_GNUC_UNUSED, Document *document, const json_t *parameters) {
  return document ? document_hover(document, json_object_get(parameters, "position")) : NULL;
}

static json_t *code_action(Server *server G_GNUC_UNUSED, Document *document,
                           const json_t *parameters) {
  return document ? document_actions(document, json_object_get(parameters, "range")) : json_array();
}

static Handler *handler_of(const char *method) {
  static const struct {
    const char *method;
    Handler *handler;
  } handlers[] = {
      {"initialize", initialize},
      {"shutdown", shut_down},
      {"textDocument/didOpen", did_open},
      {"textDocument/didChange", did_change},
      {"textDocument/didSave", did_save},
      {"textDocument/didClose", did_close},
      {"workspace/didChangeWatchedFiles", did_change_files},
      {"textDocument/codeLens", code_lens},
      {"textDocument/hover", hover},
      {"textDocument/codeAction", code_action},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
    if (strcmp(method, handlers[i].method) == 0)
      return handlers[i].handler;
  return NULL;
}

// Notifications, which have no `id`, get no answer.
static void refuse(const Server *server, json_t *id, int code, const char *message) {
  if (id)
    channel_send(server->workspace.client, json_pack("{ss sO s{si ss}}", "jsonrpc", "2.0", "id", id,
                                                     "error", "code", code, "message", message));
}

static void dispatch(Server *server, const json_t *message) {
  const char *method = json_get_text(message, "method");
  json_t *id = json_object_get(message, "id");
  Handler *handler = handler_of(method);
  if (strcmp(method, "exit") == 0)
    server->has_exited = true;
  else if (!*method) {
    if (!json_object_get(message, "result") && !json_object_get(message, "error"))
      refuse(server, id ? id : json_null(), ERROR_INVALID_REQUEST, "the message has no method");
  } else if (!server->is_initialized && handler != initialize)
    refuse(server, id, ERROR_NOT_INITIALIZED, "initialize comes first");
  else if (server->is_shut_down)
    refuse(server, id, ERROR_INVALID_REQUEST, "the server is shut down");
  else if (!handler)
    refuse(server, id, ERROR_METHOD_NOT_FOUND, "unknown method");
  else {
    const json_t *parameters = json_object_get(message, "params");
    const char *uri = json_get_text(json_object_get(parameters, "textDocument"), "uri");
    json_t *result = handler(server, workspace_find(&server->workspace, uri), parameters);
    if (id)
      channel_send(server->workspace.client,
                   json_pack("{ss sO sO?}", "jsonrpc", "2.0", "id", id, "result", result));
    json_decref(result);
  }
}

static void serve(Server *server, Channel *client) {
  server->has_exited = !channel_fill(client);
  json_t *message = NULL;
  for (MessageStatus status; !server->has_exited && (status = channel_take(client, &message));) {
    if (status == MESSAGE_MALFORMED)
      refuse(server, json_null(), ERROR_PARSE, "the message is malformed");
    else
      dispatch(server, message);
    g_clear_pointer(&message, json_decref);
  }
}

bool server_run(const Request *request) {
  g_autoptr(GString) received = g_string_new(NULL);
  g_autoptr(GPtrArray) documents = g_ptr_array_new();
  Channel client = {STDIN_FILENO, STDOUT_FILENO, received};
  Server server = {.workspace = {.client = &client, .request = *request, .documents = documents}};
  Workspace *workspace = &server.workspace;
  solver_warm_up_aside();
  front_warm_up();
  while (!server.has_exited) {
    int wait = workspace_schedule(workspace), deafness = workspace_deafness(workspace);
    bool listens = workspace->analysed && !deafness;
    if (deafness && (wait < 0 || wait > deafness))
      wait = deafness;
    struct pollfd streams[] = {{client.input, POLLIN, 0},
                               {listens ? workspace->analysis.channel.input : -1, POLLIN, 0}};
    poll(streams, G_N_ELEMENTS(streams), wait);
    // The client goes first, as an edit makes the analysis's news stale.
    if (streams[0].revents)
      serve(&server, &client);
    else if (streams[1].revents)
      workspace_receive(workspace);
  }
  workspace_clear(workspace);
  return server.is_shut_down;
}
