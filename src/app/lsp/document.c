#include "lsp/document.h"

#include "front/common/input.h"
#include "report/report.h"

#include <string.h>

#define MOST_HOVER_STEPS 16

enum { LEVEL_ERROR = 1, LEVEL_WARNING = 2, LEVEL_INFORMATION = 3 };

typedef struct {
  Arena *arena;
  const Document *document;
  GPtrArray *units, *findings; // those that are decided
} View;

static View view_new(const Document *document) {
  Arena *arena = arena_new();
  View view = {arena, document, report_units(arena, document->report), arena_list(arena)};
  findings_of_diagnostics(arena, document->report, view.findings);
  FOR_EACH(const json_t, unit, view.units)
    if (!report_is(unit, "pending"))
      findings_of_unit(arena, unit, view.findings);
  for (unsigned i = view.findings->len; i-- > 0;) {
    const Finding *finding = view.findings->pdata[i];
    if (json_object_get(finding->unit, "cut_off") && g_str_equal(finding->level, "unknown"))
      g_ptr_array_remove_index(view.findings, i);
  }
  return view;
}

static json_t *view_finish(View *view, json_t *answer) {
  arena_free(view->arena);
  return answer;
}

static const char *path_of(const View *view, const json_t *place) {
  return input_real_path(view->arena, json_get_text(place, "file"));
}

static bool is_here(const View *view, const json_t *place) {
  return report_number(place, "line") &&
         strcmp(path_of(view, place), view->document->real_path) == 0;
}

static const char *uri_of(const View *view, const json_t *place) {
  if (is_here(view, place))
    return view->document->uri;
  return arena_own(view->arena, g_filename_to_uri(path_of(view, place), NULL, NULL), g_free);
}

// The report counts characters from 1, and the protocol UTF-16 units from 0.
static json_t *position_of(const View *view, const json_t *place, const char *line_key,
                           const char *column_key) {
  unsigned line = report_number(place, line_key), column = report_number(place, column_key);
  const SourceFile *file = sources_find(view->document->sources, path_of(view, place));
  unsigned units = 0;
  for (const char *at = source_line(view->arena, file, line); *at && column > 1;
       at = g_utf8_next_char(at), column--)
    units += g_utf8_get_char(at) > 0xFFFF ? 2 : 1;
  return json_pack("{si si}", "line", MAX(line, 1) - 1, "character", units);
}

static json_t *range_of(const View *view, const json_t *place) {
  return json_pack("{so so}", "start", position_of(view, place, "line", "column"), "end",
                   position_of(view, place, "end_line", "end_column"));
}

// Where in this buffer a finding is shown, since its own place may be in a header.
static const json_t *anchor_of(const View *view, const Finding *finding) {
  const json_t *places[] = {finding->item, json_object_get(finding->item, "site"), finding->unit};
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
    if (is_here(view, places[i]))
      return places[i];
  return NULL;
}

static void relate(const View *view, json_t *related, const json_t *place, const char *message) {
  if (report_number(place, "line"))
    json_array_append_new(related,
                          json_pack("{s{ss so} ss}", "location", "uri", uri_of(view, place),
                                    "range", range_of(view, place), "message", message));
}

static int level_of(const Finding *finding) {
  if (finding_is_accepted(finding))
    return LEVEL_INFORMATION;
  if (strcmp(finding->level, "bug") == 0 || strcmp(finding->level, "error") == 0)
    return LEVEL_ERROR;
  return strcmp(finding->level, "note") == 0 ? LEVEL_INFORMATION : LEVEL_WARNING;
}

static json_t *diagnostic_of(const View *view, const Finding *finding) {
  const json_t *item = finding->item, *anchor = anchor_of(view, finding);
  const char *message = finding->message;
  if (finding->unit)
    message = arena_printf(view->arena, "%s%s: %s", finding_is_accepted(finding) ? "accepted " : "",
                           finding->level, message);
  json_t *related = json_array();
  if (anchor != item && report_number(item, "line")) {
    relate(view, related, item, finding->message);
    message = arena_printf(view->arena, "%s (at %s:%u)", message, json_get_text(item, "file"),
                           report_number(item, "line"));
  }
  FOR_EACH_JSON(blame, item, "blame")
    relate(view, related, blame, report_blame_text(view->arena, blame));
  relate(view, related, json_object_get(item, "site"), "reached through this call");
  return json_pack("{so si ss ss ss so}", "range", range_of(view, anchor), "severity",
                   level_of(finding), "source", "proviso", "code", finding->rule, "message",
                   message, "relatedInformation", related);
}

json_t *document_diagnostics(const Document *document) {
  View view = view_new(document);
  json_t *diagnostics = json_array();
  FOR_EACH(const Finding, finding, view.findings)
    json_array_append_new(diagnostics, diagnostic_of(&view, finding));
  return view_finish(&view, diagnostics);
}

static const char *verdict_text(const View *view, const json_t *unit) {
  if (view->document->is_stale || report_is(unit, "pending"))
    return "verifying...";
  if (json_object_get(unit, "cut_off"))
    return arena_printf(view->arena, "%s, still verifying...", json_get_text(unit, "verdict"));
  unsigned proved = 0, total = 0;
  report_count_goals(unit, &proved, &total);
  const char *verdict = json_get_text(unit, "verdict"),
             *reliance = report_join(view->arena, unit, "relies_on", ", ");
  if (proved < total)
    return arena_printf(view->arena, "%s (%u of %u goals proved)", verdict, proved, total);
  return *reliance ? arena_printf(view->arena, "%s, relying on the unproved %s", verdict, reliance)
                   : verdict;
}

json_t *document_lenses(const Document *document) {
  View view = view_new(document);
  json_t *lenses = json_array();
  FOR_EACH(const json_t, unit, view.units)
    if (is_here(&view, unit))
      json_array_append_new(
          lenses, json_pack("{so s{ss+ ss}}", "range", range_of(&view, unit), "command", "title",
                            "proviso: ", verdict_text(&view, unit), "command", ""));
  return view_finish(&view, lenses);
}

static bool is_before(const json_t *first, const json_t *second) {
  unsigned line = report_number(first, "line"), other = report_number(second, "line");
  return line != other ? line < other
                       : report_number(first, "character") < report_number(second, "character");
}

static bool holds(const View *view, const json_t *place, const json_t *position) {
  if (!is_here(view, place))
    return false;
  const json_t *range = arena_json(view->arena, range_of(view, place));
  return !is_before(position, json_object_get(range, "start")) &&
         !is_before(json_object_get(range, "end"), position);
}

// The last steps, since they lead to the failure.
static void describe_run(GString *text, const json_t *goal, const char *key, const char *title) {
  size_t count = json_array_size(json_object_get(goal, key));
  if (count)
    g_string_append_printf(text, "\n%s:\n%s", title, count > MOST_HOVER_STEPS ? "  ...\n" : "");
  FOR_EACH_JSON(step, goal, key)
    if (count-- <= MOST_HOVER_STEPS)
      g_string_append_printf(text, "  line %u: %s\n", report_number(step, "line"),
                             json_get_text(step, "text"));
}

json_t *document_hover(const Document *document, const json_t *position) {
  View view = view_new(document);
  g_autoptr(GString) text = g_string_new(NULL);
  FOR_EACH(const Finding, finding, view.findings) {
    bool is_under = holds(&view, anchor_of(&view, finding), position);
    FOR_EACH_JSON(blame, finding->item, "blame")
      is_under |= holds(&view, blame, position);
    if (!is_under || !finding->unit || document->is_stale)
      continue;
    g_string_append_printf(text, "%s%s: %s\n", text->len ? "\n" : "", finding->level,
                           finding_text(view.arena, finding));
    describe_run(text, finding->item, "trace", "the real run");
    describe_run(text, finding->item, "contract_trace", "the run that the contract allows");
  }
  FOR_EACH(const json_t, unit, document->is_stale ? NULL : view.units)
    if (json_object_get(unit, "contract") && holds(&view, unit, position))
      g_string_append_printf(
          text, "%sthe contract that --auto gives it:\n  %s\n", text->len ? "\n" : "",
          report_join(view.arena, json_object_get(unit, "contract"), "clauses", "\n  "));
  // Plain text, so that nothing from the source is read as markup.
  return view_finish(&view, text->len ? json_pack("{s{ss ss}}", "contents", "kind", "plaintext",
                                                  "value", text->str)
                                      : json_null());
}

static bool shares_a_line(const json_t *range, unsigned first, unsigned last) {
  return report_number(json_object_get(range, "start"), "line") + 1 <= last &&
         report_number(json_object_get(range, "end"), "line") + 1 >= first;
}

// From the first failing clause of its contract to its end.
static bool is_in_unit(const View *view, const json_t *unit, const json_t *range) {
  unsigned first = report_number(unit, "line");
  FOR_EACH(const Finding, finding, view->findings)
    if (finding->unit == unit && is_here(view, finding->item) &&
        shares_a_line(range, report_number(finding->item, "line"),
                      report_number(finding->item, "end_line")))
      return true;
  return is_here(view, unit) && shares_a_line(range, MIN(first, report_number(unit, "first_line")),
                                              MAX(first, report_number(unit, "last_line")));
}

// Adds nothing if an insertion has no edit, or if an earlier action makes the same edits.
static void add_action(const View *view, json_t *actions, const json_t *owner, const char *key,
                       const char *title, const Finding *mended) {
  json_t *changes = arena_json(view->arena, json_object());
  FOR_EACH_JSON(insertion, owner, key) {
    json_t *text = json_object_get(insertion, "new_text");
    if (!text)
      return;
    const char *uri = uri_of(view, insertion);
    if (!json_object_get(changes, uri))
      json_object_set_new(changes, uri, json_array());
    json_array_append_new(
        json_object_get(changes, uri),
        json_pack("{so sO}", "range", range_of(view, insertion), "newText", text));
  }
  json_t *earlier = NULL;
  size_t index = 0;
  json_array_foreach(actions, index, earlier)
    if (json_equal(json_object_get(json_object_get(earlier, "edit"), "changes"), changes))
      return;
  if (json_object_size(changes))
    json_array_append_new(actions,
                          json_pack("{ss ss sb so* s{sO}}", "title", title, "kind", "quickfix",
                                    "isPreferred", mended != NULL, "diagnostics",
                                    mended ? json_pack("[o]", diagnostic_of(view, mended)) : NULL,
                                    "edit", "changes", changes));
}

static void add_actions(const View *view, json_t *actions, const json_t *unit) {
  FOR_EACH(const Finding, finding, view->findings) {
    if (finding->unit != unit)
      continue;
    char *title = arena_printf(view->arena, "Add %s", json_get_text(finding->item, "suggestion"));
    add_action(view, actions, finding->item, "fix", g_strdelimit(title, "\n", ' '), finding);
  }
  const char *name = json_get_text(unit, "name");
  const json_t *inferred = json_object_get(view->document->inferred, name);
  add_action(view, actions, inferred ? inferred : unit, "inferred",
             arena_printf(view->arena, "Add the inferred annotations of %s", name), NULL);
  json_t *contract = json_object_get(unit, "contract");
  if (contract)
    add_action(view, actions, arena_json(view->arena, json_pack("{s[O]}", "contract", contract)),
               "contract", arena_printf(view->arena, "Write the contract of %s", name), NULL);
}

json_t *document_actions(const Document *document, const json_t *range) {
  View view = view_new(document);
  json_t *actions = json_array();
  // An edit made for other text would land in the wrong place.
  FOR_EACH(const json_t, unit, view.units)
    if (!document->is_stale && is_in_unit(&view, unit, range))
      add_actions(&view, actions, unit);
  return view_finish(&view, actions);
}
