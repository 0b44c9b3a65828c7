#include "report/fingerprint.h"

#include <string.h>

// An edit deep inside a loop must not make a finding on the whole loop new.
enum { MOST_CHARACTERS = 80, MOST_LINES = 100 };

static bool is_word(char character) {
  return g_ascii_isalnum(character) || character == '_' || (character & 0x80);
}

// The length of the layout or comment at `at`. The delimiters of an annotation are layout.
static size_t blank_length(const char *at) {
  if (g_str_has_prefix(at, "/*@") || g_str_has_prefix(at, "//@"))
    return strlen("/*@");
  if (g_str_has_prefix(at, "//"))
    return strcspn(at, "\n");
  if (g_str_has_prefix(at, "/*"))
    return strstr(at + 2, "*/") ? (size_t)(strstr(at + 2, "*/") + 2 - at) : strlen(at);
  return g_str_has_prefix(at, "\\\n") ? 2 : strspn(at, " \t\r\n\f\v@");
}

// Returns the end of the literal at `at`. A formatter may have split a long string in two.
static const char *copy_literal(GString *out, const char *at) {
  const char *end = at + 1;
  while (*end && *end != *at && *end != '\n')
    end += 1 + (end[0] == '\\' && end[1]);
  end += *end == *at;
  if (*at == '"' && g_str_has_suffix(out->str, "\"")) {
    g_string_truncate(out, out->len - 1);
    at++;
  }
  g_string_append_len(out, at, end - at);
  return end;
}

static char *without_layout(Arena *arena, const char *text) {
  g_autoptr(GString) out = g_string_new(NULL);
  for (bool is_apart = false; *text;) {
    size_t blank = blank_length(text);
    if (!blank && is_apart && out->len && is_word(out->str[out->len - 1]) && is_word(*text))
      g_string_append_c(out, ' ');
    is_apart = blank;
    if (blank)
      text += blank;
    else if (*text == '"' || *text == '\'')
      text = copy_literal(out, text);
    else
      g_string_append_c(out, *text++);
  }
  return arena_strdup(arena, out->str);
}

static const char *code_at(Arena *arena, const json_t *place, Sources *sources) {
  const SourceFile *file = place ? sources_find(sources, json_get_text(place, "file")) : NULL;
  unsigned first = report_number(place, "line"), last = report_number(place, "end_line");
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned number = first; file && number <= MIN(last, first + MOST_LINES); number++) {
    const char *line = source_line(arena, file, number);
    long length = g_utf8_strlen(line, -1);
    long end =
        number == last ? CLAMP((long)report_number(place, "end_column") - 1, 0, length) : length;
    long start = number == first ? CLAMP((long)report_number(place, "column") - 1, 0, end) : 0;
    g_autofree char *part = g_utf8_substring(line, start, end);
    g_string_append_printf(text, "%s\n", part);
  }
  char *code = without_layout(arena, text->str);
  if (g_utf8_strlen(code, -1) > MOST_CHARACTERS)
    *g_utf8_offset_to_pointer(code, MOST_CHARACTERS) = '\0';
  return code;
}

static bool is_goal(const Finding *finding) {
  return json_object_get(finding->item, "kind");
}

const char *fingerprint_code(Arena *arena, const Finding *finding, Sources *sources) {
  if (is_goal(finding))
    return code_at(arena, finding->item, sources);
  return json_object_get(finding->item, "text") ? json_get_text(finding->item, "text")
                                                : finding->message;
}

GPtrArray *fingerprint_subjects(Arena *arena, const json_t *report) {
  GPtrArray *subjects = arena_list(arena), *diagnostics = arena_list(arena);
  const GPtrArray *units = report_units(arena, report);
  FOR_EACH(const json_t, unit, units)
    findings_with_followers(arena, unit, subjects);
  findings_of_diagnostics(arena, report, diagnostics);
  FOR_EACH(const Finding, diagnostic, diagnostics)
    if (g_str_equal(diagnostic->rule, "vacuous"))
      list_add(subjects, diagnostic);
  return subjects;
}

// Messages say what a search found, which may vary, so they have no part in it.
static const char *identity_of(Arena *arena, const Finding *finding, Sources *sources,
                               const GRegex *places) {
  const json_t *item = finding->item;
  g_autofree char *text = g_regex_replace_literal(
      places, finding->unit ? json_get_text(item, "text") : finding->message, -1, 0, "", 0, NULL);
  return arena_printf(arena, "%s\n%s\n%s\n%s\n%s\n%s", json_get_text(finding->unit, "name"),
                      finding->rule, json_get_text(item, "callee"), without_layout(arena, text),
                      is_goal(finding) ? code_at(arena, item, sources) : "",
                      code_at(arena, json_object_get(item, "site"), sources));
}

void fingerprint_report(Arena *arena, json_t *report, Sources *sources) {
  const GPtrArray *subjects = fingerprint_subjects(arena, report);
  if (!subjects->len)
    return;
  g_autoptr(GRegex) places = g_regex_new("\\blines? \\d+|\\S+\\.[chi]\\b(:\\d+)+", 0, 0, NULL);
  GHashTable *counts = NULL;
  const json_t *unit = NULL;
  // Findings of a function that are alike are numbered, the bugs first.
  FOR_EACH(const Finding, finding, subjects) {
    if (!counts || finding->unit != unit)
      counts = arena_string_map(arena);
    unit = finding->unit;
    if (json_object_get(finding->item, "fingerprint"))
      continue;
    const char *identity = identity_of(arena, finding, sources, places);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, identity)) + 1;
    g_hash_table_insert(counts, (void *)identity, GUINT_TO_POINTER(number));
    g_autofree char *digest = g_compute_checksum_for_string(
        G_CHECKSUM_SHA256, arena_printf(arena, "%s\n%u", identity, number), -1);
    json_object_set_new((json_t *)finding->item, "fingerprint", json_stringn(digest, 16));
  }
}
