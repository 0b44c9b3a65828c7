#include "base/json.h"

json_t *json_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  return json_string(valid);
}

json_t *json_set_range(json_t *object, Range range) {
  Position start = range_start(range), end = range_end(range);
  json_object_set_new(object, "file", json_text(range.file ? range.file->path : ""));
  json_object_set_new(object, "line", json_integer(start.line));
  json_object_set_new(object, "column", json_integer(start.column));
  json_object_set_new(object, "end_line", json_integer(end.line));
  json_object_set_new(object, "end_column", json_integer(end.column));
  return object;
}

json_t *json_diagnostic(const Diagnostic *diagnostic) {
  static const char *const severities[] = {
      [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
  return json_set_range(json_pack("{ss ss so}", "severity", severities[diagnostic->severity],
                                  "code", diagnostic->code, "message",
                                  json_text(diagnostic->message)),
                        diagnostic->range);
}

const char *json_get_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static void release(void *value) {
  json_decref(value);
}

json_t *arena_json(Arena *arena, json_t *value) {
  return arena_own(arena, value, release);
}
