#include "base/source.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

SourceFile *source_new(Arena *arena, const char *path, const char *text, size_t length) {
  SourceFile *file = ARENA_NEW(arena, SourceFile);
  file->path = arena_strdup(arena, path);
  file->text = memcpy(arena_alloc(arena, length + 1), text, length);
  file->length = length;
  file->line_starts =
      arena_own(arena, g_array_new(FALSE, FALSE, sizeof(uint32_t)), (GDestroyNotify)g_array_unref);
  uint32_t start = g_str_has_prefix(file->text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
  g_array_append_val(file->line_starts, start);
  // A NUL stops the search too.
  for (uint32_t i = start; (i += strcspn(file->text + i, "\r\n")) < length; i++)
    if (text[i] == '\n' || (text[i] == '\r' && file->text[i + 1] != '\n')) {
      start = i + 1;
      g_array_append_val(file->line_starts, start);
    }
  return file;
}

static uint32_t line_start(const SourceFile *file, unsigned index) {
  return g_array_index(file->line_starts, uint32_t, index);
}

const char *source_base_name(const SourceFile *file) {
  const char *slash = strrchr(file->path, '/');
  return slash ? slash + 1 : file->path;
}

Position source_position(const SourceFile *file, uint32_t offset) {
  if (!file)
    return (Position){0, 0};
  unsigned low = 0, high = file->line_starts->len;
  while (high - low > 1) {
    unsigned middle = (low + high) / 2;
    if (line_start(file, middle) <= offset)
      low = middle;
    else
      high = middle;
  }
  unsigned column = 1;
  for (uint32_t i = line_start(file, low); i < offset && i < file->length; i++)
    column += (file->text[i] & 0xC0) != 0x80;
  return (Position){low + 1, column};
}

const char *source_line(Arena *arena, const SourceFile *file, unsigned line) {
  if (!file || line == 0 || line > file->line_starts->len)
    return "";
  const char *start = file->text + line_start(file, line - 1);
  return arena_own(arena, g_utf8_make_valid(start, (gssize)strcspn(start, "\r\n")), g_free);
}

Position range_start(Range range) {
  return source_position(range.file, range.start);
}

Position range_end(Range range) {
  return source_position(range.file, range.end);
}

Range range_join(Range first, Range second) {
  if (!first.file)
    return second;
  if (first.file != second.file)
    return first;
  return (Range){first.file, MIN(first.start, second.start), MAX(first.end, second.end)};
}

const char *range_text(Arena *arena, Range range) {
  if (!range.file)
    return "";
  g_autoptr(GString) text = g_string_new(NULL);
  const char *end = range.file->text + MIN(range.end, range.file->length);
  for (const char *at = range.file->text + range.start; at < end;) {
    if (*at != '\r' && *at != '\n') {
      g_string_append_c(text, *at++);
      continue;
    }
    while (text->len && g_ascii_isspace(text->str[text->len - 1]))
      g_string_truncate(text, text->len - 1);
    at += strspn(at, " \t\r\n@");
    g_string_append_c(text, ' ');
  }
  return arena_own(arena, g_utf8_make_valid(text->str, (gssize)text->len), g_free);
}
