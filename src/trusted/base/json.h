// Places and text in JSON documents.
#pragma once

#include "base/diagnostics.h"

#include <jansson.h>

// Visits the items of the array `object[key]`, which may be missing.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_JSON(item, object, key)                                                           \
  for (json_t *item = NULL, *item##_index = NULL;                                                  \
       (item = json_array_get(json_object_get(object, key), (size_t)item##_index));                \
       item##_index = (json_t *)((size_t)item##_index + 1))
// NOLINTEND(bugprone-macro-parentheses)

// A JSON string, with any bytes that are not UTF-8 replaced.
json_t *json_text(const char *text);
// Sets "file", "line", "column", "end_line" and "end_column". Returns `object`.
json_t *json_set_range(json_t *object, Range range);
json_t *json_diagnostic(const Diagnostic *diagnostic);
// The string member `key`, or "".
const char *json_get_text(const json_t *object, const char *key);
// Hands the reference to the arena. Returns `value`, which may be NULL.
json_t *arena_json(Arena *arena, json_t *value);
