#include "front/c/read/spec.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Spec *spec;
  bool has_version;
} SpecReader;

static bool fail(const SpecReader *reader, Range range, const char *message) {
  diagnostics_add(reader->diagnostics, SEVERITY_ERROR, "spec", range, "%s", message);
  return false;
}

static const char *group(Arena *arena, const GMatchInfo *match, const char *name) {
  const char *text = arena_own(arena, g_match_info_fetch_named(match, name), g_free);
  return text && text[0] ? text : NULL;
}

static bool read_heading(SpecReader *reader, Range line) {
  static const char pattern[] =
      "^function +(?<function>[\\w$]+)"
      "(?: +loop +(?:(?<loop>[1-9][0-9]{0,5})(?<body> +body)?|(?<head>[^\\W\\d]\\w*))"
      "| +label +(?<label>\\w+))?(?: +in +(?<file>.+))?$";
  Arena *arena = reader->arena;
  char *text = g_strstrip(g_strdelimit(arena_strdup(arena, range_text(arena, line)), "\t", ' '));
  if (!reader->has_version) {
    reader->has_version = g_str_equal(text, SPEC_FIRST_LINE);
    return reader->has_version ||
           fail(reader, line,
                g_str_has_prefix(text, "proviso spec ")
                    ? "this version of the format is not known; expected '" SPEC_FIRST_LINE "'"
                    : "a spec file starts with the line '" SPEC_FIRST_LINE "'");
  }
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, text, 0, &match))
    return fail(reader, line,
                "expected an annotation in /*@ */, or a heading: 'function NAME', then maybe "
                "'loop N', 'loop N body', 'loop LABEL' or 'label LABEL', then maybe 'in FILE'");
  const char *loop = group(arena, match, "loop"), *head = group(arena, match, "head");
  const char *label = group(arena, match, "label");
  SpecEntry entry = {.heading = line,
                     .kind = group(arena, match, "body") ? PLACE_LOOP_BODY
                             : loop || head              ? PLACE_LOOP
                             : label                     ? PLACE_LABEL
                                                         : PLACE_FUNCTION,
                     .function = group(arena, match, "function"),
                     .file = group(arena, match, "file"),
                     .label = head ? head : label,
                     .loop = loop ? (unsigned)g_ascii_strtoull(loop, NULL, 10) : 0,
                     .first = reader->spec->annotations->len};
  list_add(reader->spec->entries, arena_copy(arena, &entry, sizeof entry));
  return true;
}

static bool add_annotation(const SpecReader *reader, Annotation annotation) {
  const GPtrArray *entries = reader->spec->entries;
  if (entries->len == 0)
    return fail(reader, annotation.comment,
                reader->has_version ? "an annotation needs a heading, such as 'function NAME'"
                                    : "a spec file starts with the line '" SPEC_FIRST_LINE "'");
  if (acsl_is_ghost(&annotation))
    return fail(reader, annotation.comment, "a spec file cannot hold ghost code");
  ((SpecEntry *)entries->pdata[entries->len - 1])->count++;
  list_add(reader->spec->annotations, arena_copy(reader->arena, &annotation, sizeof annotation));
  return true;
}

// A heading ends with its line, or where a comment starts after a space.
static uint32_t heading_end(const char *text, uint32_t at) {
  while (text[at] && !strchr("\r\n", text[at]) &&
         !(strchr(" \t", text[at]) && text[at + 1] == '/' && text[at + 2] &&
           strchr("/*", text[at + 2])))
    at++;
  return at;
}

// Reads the comment or heading at `*at`, and moves past it.
static bool read_part(SpecReader *reader, uint32_t *at) {
  const SourceFile *file = reader->spec->file;
  const char *text = file->text + *at;
  uint32_t start = *at, text_end = 0;
  if (g_str_has_prefix(text, "//")) {
    *at = text_end = start + strcspn(text, "\r\n");
  } else if (g_str_has_prefix(text, "/*")) {
    const char *close = strstr(text + 2, "*/");
    if (!close)
      return fail(reader, (Range){file, start, start + 2}, "this comment is never closed");
    text_end = close - file->text;
    *at = text_end + 2;
  } else {
    *at = heading_end(file->text, start);
    return read_heading(reader, (Range){file, start, *at});
  }
  return text[2] != '@' ||
         add_annotation(reader,
                        (Annotation){{file, start, *at}, .text = {file, start + 3, text_end}});
}

Spec *spec_read(Arena *arena, SourceFile *file, Diagnostics *diagnostics) {
  Spec *spec = arena_copy(arena, &(Spec){file, arena_list(arena), arena_list(arena)}, sizeof *spec);
  SpecReader reader = {arena, diagnostics, spec, false};
  uint32_t at = g_array_index(file->line_starts, uint32_t, 0);
  while ((at += strspn(file->text + at, " \t\r\n\f\v")) < file->length)
    if (!read_part(&reader, &at))
      return NULL;
  if (reader.has_version)
    return spec;
  fail(&reader, (Range){file, 0, 0}, "a spec file starts with the line '" SPEC_FIRST_LINE "'");
  return NULL;
}
