#include "report/html.h"

#include "report/report.h"

extern const char embedded_page_html[], embedded_page_css[], embedded_common_js[],
    embedded_report_html[], embedded_stepper_js[], embedded_report_js[], embedded_tree_html[],
    embedded_tree_js[];

// Adds the lines of each file that a place inside `value` names.
static void quote_files(Arena *arena, json_t *value, Sources *sources, json_t *files) {
  const char *path = json_get_text(value, "file"), *key = NULL;
  if (report_number(value, "line") && !json_object_get(files, path)) {
    const SourceFile *file = sources_find(sources, path);
    json_t *lines = json_array();
    for (unsigned line = 1; file && line <= file->line_starts->len; line++)
      json_array_append_new(lines, json_string(source_line(arena, file, line)));
    if (file && file->length && file->text[file->length - 1] == '\n')
      json_array_remove(lines, json_array_size(lines) - 1);
    json_object_set_new(files, path, lines);
  }
  json_t *part = NULL;
  size_t index = 0;
  json_object_foreach(value, key, part)
    quote_files(arena, part, sources, files);
  json_array_foreach(value, index, part)
    quote_files(arena, part, sources, files);
}

// The page's policy lets nothing run or load but what has this digest.
static char *digest(const char *text) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  guint8 bytes[32];
  gsize length = sizeof bytes;
  g_checksum_update(sum, (const guchar *)text, -1);
  g_checksum_get_digest(sum, bytes, &length);
  return g_base64_encode(bytes, length);
}

static char *page(Arena *arena, json_t *data, Sources *sources, const char *body,
                  const char *script) {
  json_t *files = json_object();
  quote_files(arena, data, sources, files);
  json_object_set_new(data, "files", files);
  // With no '<' left, nothing in the data can end its element.
  g_autofree char *json = json_dumps(data, JSON_COMPACT);
  g_auto(GStrv) pieces = g_strsplit(json, "<", -1);
  g_autofree char *escaped = g_strjoinv("\\u003c", pieces);

  g_autofree char *script_digest = digest(script), *style_digest = digest(embedded_page_css);
  GString *text = g_string_new(embedded_page_html);
  g_string_replace(text, "@SCRIPT_DIGEST@", script_digest, 1);
  g_string_replace(text, "@STYLE_DIGEST@", style_digest, 1);
  g_string_replace(text, "@STYLE@", embedded_page_css, 1);
  g_string_replace(text, "@BODY@", body, 1);
  g_string_replace(text, "@SCRIPT@", script, 1);
  g_string_replace(text, "@DATA@", escaped, 1);
  arena_free(arena);
  return g_string_free(text, FALSE);
}

static json_t *findings_json(Arena *arena, const GPtrArray *findings) {
  json_t *list = json_array();
  FOR_EACH(const Finding, finding, findings) {
    json_t *item = json_deep_copy(finding->item);
    json_object_del(item, "goals");
    json_object_update_new(
        item, json_pack("{ss ss}", "level", finding->level, "message", finding->message));
    FOR_EACH_JSON(blame, item, "blame")
      json_object_set_new(blame, "text", json_string(report_blame_text(arena, blame)));
    json_array_append_new(list, item);
  }
  return list;
}

static json_t *unit_json(Arena *arena, json_t *unit) {
  GPtrArray *findings = arena_list(arena);
  findings_of_unit(arena, unit, findings);
  json_t *copy = json_copy(unit);
  json_object_set_new(copy, "findings", findings_json(arena, findings));
  return copy;
}

char *html_report_page(const json_t *report, Sources *sources) {
  Arena *arena = arena_new();
  json_t *units = json_array();
  GPtrArray *entries = report_units(arena, report), *diagnostics = arena_list(arena);
  FOR_EACH(json_t, entry, entries)
    json_array_append_new(units, unit_json(arena, entry));
  findings_of_diagnostics(arena, report, diagnostics);
  const json_t *baseline = json_object_get(report, "baseline");
  json_t *data = json_pack("{ss* ss ss so so sO}", "baseline",
                           baseline ? report_baseline_tally(arena, baseline) : NULL, "verdict",
                           json_get_text(report, "verdict"), "tally", report_tally(arena, report),
                           "units", units, "diagnostics", findings_json(arena, diagnostics),
                           "assumptions", json_object_get(report, "assumptions"));
  return page(
      arena, arena_json(arena, data), sources, embedded_report_html,
      arena_printf(arena, "%s%s%s", embedded_common_js, embedded_stepper_js, embedded_report_js));
}

char *html_tree_page(const json_t *tree, Sources *sources) {
  Arena *arena = arena_new();
  return page(arena, arena_json(arena, json_deep_copy(tree)), sources, embedded_tree_html,
              arena_printf(arena, "%s%s", embedded_common_js, embedded_tree_js));
}
