#include "infer/patch.h"

#include "base/replace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

typedef struct {
  const char *text; // with its line feed, which the last may lack
  size_t length;
  long origin; // its index among the old lines, or -1
} Line;

struct Patch {
  Arena *arena;
  const SourceFile *file;
  GArray *old, *lines; // Line
};

static GArray *split_lines(Arena *arena, const char *text, size_t length) {
  GArray *lines =
      arena_own(arena, g_array_new(false, false, sizeof(Line)), (GDestroyNotify)g_array_unref);
  for (const char *end = text + length; text < end;) {
    const char *feed = memchr(text, '\n', end - text);
    Line line = {text, (feed ? feed + 1 : end) - text, lines->len};
    g_array_append_val(lines, line);
    text += line.length;
  }
  return lines;
}

static Line *line_at(const GArray *lines, size_t index) {
  return &g_array_index(lines, Line, index);
}

Patch *patch_new(Arena *arena, const SourceFile *file) {
  Patch patch = {arena, file, split_lines(arena, file->text, file->length),
                 split_lines(arena, file->text, file->length)};
  return arena_copy(arena, &patch, sizeof patch);
}

const SourceFile *patch_file(const Patch *patch) {
  return patch->file;
}

static bool same_line(const Line *a, const Line *b) {
  return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

void patch_replace(Patch *patch, size_t start, size_t end, const char *text) {
  GArray *lines = patch->lines;
  unsigned first = 0;
  for (; first + 1 < lines->len && line_at(lines, first)->length <= start; first++) {
    start -= line_at(lines, first)->length;
    end -= line_at(lines, first)->length;
  }
  g_autoptr(GString) joined = g_string_new("");
  unsigned count = 0;
  for (; first + count < lines->len && joined->len <= end; count++)
    g_string_append_len(joined, line_at(lines, first + count)->text,
                        (gssize)line_at(lines, first + count)->length);
  g_string_erase(joined, (gssize)start, (gssize)(end - start));
  g_string_insert(joined, (gssize)start, text);
  GArray *fresh = split_lines(patch->arena, arena_copy(patch->arena, joined->str, joined->len + 1),
                              joined->len);
  for (unsigned i = 0; i < fresh->len; i++)
    line_at(fresh, i)->origin = -1;
  // Text put in front of a line, or after it, leaves that line as it was.
  const Line *head = line_at(lines, first), *tail = line_at(lines, first + count - 1);
  if (same_line(tail, line_at(fresh, fresh->len - 1)))
    line_at(fresh, fresh->len - 1)->origin = tail->origin;
  else if (same_line(head, line_at(fresh, 0)))
    line_at(fresh, 0)->origin = head->origin;
  g_array_remove_range(lines, first, count);
  g_array_insert_vals(lines, first, fresh->data, fresh->len);
}

GBytes *patch_text(const Patch *patch) {
  GString *text = g_string_new("");
  for (unsigned i = 0; i < patch->lines->len; i++)
    g_string_append_len(text, line_at(patch->lines, i)->text,
                        (gssize)line_at(patch->lines, i)->length);
  return arena_own(patch->arena, g_string_free_to_bytes(text), (GDestroyNotify)g_bytes_unref);
}

typedef struct {
  char mark; // ' ', '-' or '+'
  const Line *line;
} Row;

static GArray *rows_of(const Patch *patch) {
  GArray *rows = g_array_new(false, false, sizeof(Row));
  long next_old = 0;
  for (unsigned i = 0; i <= patch->lines->len; i++) {
    unsigned kept = i;
    while (kept < patch->lines->len && line_at(patch->lines, kept)->origin < 0)
      kept++;
    bool is_last = kept == patch->lines->len;
    for (long stop = is_last ? patch->old->len : line_at(patch->lines, kept)->origin;
         next_old < stop;)
      g_array_append_vals(rows, &(Row){'-', line_at(patch->old, next_old++)}, 1);
    for (; i < kept; i++)
      g_array_append_vals(rows, &(Row){'+', line_at(patch->lines, i)}, 1);
    if (!is_last)
      g_array_append_vals(rows, &(Row){' ', line_at(patch->old, next_old++)}, 1);
  }
  return rows;
}

static unsigned count_rows(const Row *rows, unsigned count, char other_side) {
  unsigned own = 0;
  for (unsigned i = 0; i < count; i++)
    own += rows[i].mark != other_side;
  return own;
}

static void print_hunk(FILE *stream, const Row *rows, unsigned start, unsigned end) {
  fprintf(stream, "@@ -%u,%u +%u,%u @@\n", count_rows(rows, start, '+') + 1,
          count_rows(rows + start, end - start, '+'), count_rows(rows, start, '-') + 1,
          count_rows(rows + start, end - start, '-'));
  for (unsigned i = start; i < end; i++) {
    const Line *line = rows[i].line;
    fputc(rows[i].mark, stream);
    fwrite(line->text, 1, line->length, stream);
    if (line->text[line->length - 1] != '\n')
      fputs("\n\\ No newline at end of file\n", stream);
  }
}

// git takes no "..", and wants unusual names quoted as in C.
static void print_name(FILE *stream, const char *lead, const char *side, const char *path) {
  g_autofree char *here = g_get_current_dir();
  g_autofree char *folder = g_build_filename(here, G_DIR_SEPARATOR_S, NULL);
  g_autofree char *absolute = g_canonicalize_filename(path, here);
  const char *name = absolute + (g_str_has_prefix(absolute, folder) ? strlen(folder) : 1);
  g_autofree char *escaped = g_strescape(name, NULL);
  if (strcmp(escaped, name) != 0)
    fprintf(stream, "%s \"%s/%s\"\n", lead, side, escaped);
  else
    fprintf(stream, "%s %s/%s%s\n", lead, side, name, strchr(name, ' ') ? "\t" : "");
}

void patch_print(const Patch *patch, FILE *stream) {
  g_autoptr(GArray) list = rows_of(patch);
  const Row *rows = (const Row *)list->data;
  print_name(stream, "---", "a", patch->file->path);
  print_name(stream, "+++", "b", patch->file->path);
  for (unsigned i = 0; i < list->len; i++) {
    if (rows[i].mark == ' ')
      continue;
    unsigned start = i - MIN(i, CONTEXT_LINES), last = i;
    for (; i < list->len && i <= last + 2 * CONTEXT_LINES + 1; i++)
      if (rows[i].mark != ' ')
        last = i;
    print_hunk(stream, rows, start, MIN(list->len, last + 1 + CONTEXT_LINES));
    i = last;
  }
}

const char *patch_obstacle(const Patch *patch) {
  const SourceFile *file = patch->file;
  if (!g_file_test(file->path, G_FILE_TEST_IS_REGULAR))
    return "it is not a regular file";
  g_autofree char *text = NULL;
  size_t length = 0;
  if (g_access(file->path, W_OK) != 0 || !g_file_get_contents(file->path, &text, &length, NULL))
    return g_strerror(errno);
  bool is_same = length == file->length && memcmp(text, file->text, length) == 0;
  return is_same ? NULL : "it changed while the annotations were being inferred";
}

const char *patch_save(const Patch *patch) {
  size_t length = 0;
  const char *text = g_bytes_get_data(patch_text(patch), &length);
  return file_replace(patch->arena, patch->file->path, text, length);
}

const char *patch_undo(const Patch *patch) {
  return file_replace(patch->arena, patch->file->path, patch->file->text, patch->file->length);
}
