#include "driver/copy.h"

#include "driver/native.h"

#include <string.h>

typedef struct {
  uint32_t start, end;
  const char *text;
} Edit;

static void blank(char *text, uint32_t start, uint32_t end) {
  for (uint32_t i = start; i < end; i++)
    if (text[i] != '\n' && text[i] != '\r')
      text[i] = ' ';
}

// The end of the comment or literal that starts at `at`; else `at`.
static uint32_t token_end(const char *text, uint32_t at, uint32_t length) {
  if (text[at] == '/' && text[at + 1] == '*') {
    const char *close = strstr(text + at + 2, "*/");
    return close ? (uint32_t)(close - text) + 2 : length;
  }
  if (text[at] == '/' && text[at + 1] == '/')
    return at + (uint32_t)strcspn(text + at, "\r\n");
  if (text[at] != '"' && text[at] != '\'')
    return at;
  uint32_t end = at + 1;
  while (end < length && text[end] != text[at] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return MIN(end + 1, length);
}

static void scan(Copy *copy) {
  uint32_t length = (uint32_t)copy->file->length;
  copy->code = arena_copy(copy->arena, copy->text, length + 1);
  g_array_set_size(copy->comments, 0);
  for (uint32_t at = 0; at < length;) {
    Range token = {copy->file, at, token_end(copy->text, at, length)};
    if (token.end > at && copy->text[at] == '/') {
      g_array_append_val(copy->comments, token);
      blank(copy->code, at, token.end);
    } else if (token.end > at) {
      blank(copy->code, at + 1, token.end - 1);
    }
    at = MAX(token.end, at + 1);
  }
}

static uint32_t last_code(const Copy *copy, uint32_t offset) {
  while (offset > 0 && g_ascii_isspace(copy->code[offset - 1]))
    offset--;
  return offset ? offset - 1 : 0;
}

// Joins the ghost parameters or arguments that open at `open` to the real ones.
static void join_lists(Copy *copy, Range comment, uint32_t open) {
  uint32_t close = last_code(copy, comment.start), last = last_code(copy, close);
  bool is_void = last >= 4 && copy_has_word(copy, last - 3, "void") &&
                 copy->code[last_code(copy, last - 3)] == '(';
  if (is_void)
    blank(copy->text, last - 3, last + 1);
  copy->text[close] = is_void || copy->code[last] == '(' ? ' ' : ',';
  copy->text[open] = ' ';
}

static void make_real(Copy *copy, Range comment) {
  char *text = copy->text;
  uint32_t start = comment.start + 2, end = comment.end - (text[comment.start + 1] == '*' ? 2 : 0);
  uint32_t word = start + (uint32_t)strspn(text + start, "@ \t\r\n");
  if (text[start] != '@' || !g_str_has_prefix(text + word, "ghost") ||
      g_ascii_isalnum(text[word + 5]) || text[word + 5] == '_')
    return;
  copy->has_ghosts = true;
  start = word + (uint32_t)strlen("ghost");
  blank(text, comment.start, start);
  blank(text, end, comment.end);
  for (uint32_t i = start; i < end; i++)
    if (g_str_has_prefix(text + i, "\\ghost"))
      blank(text, i, i + (uint32_t)strlen("\\ghost"));
    else if (text[i] == '@')
      text[i] = (text[i - 1] == '/' && text[i - 2] != '/') || text[i + 1] == '/' ? '*' : ' ';
  uint32_t first = start + (uint32_t)strspn(text + start, " \t\r\n"), last = end - 1;
  while (g_ascii_isspace(text[last]))
    last--;
  if (text[first] == '(' && text[last] == ')' && copy_previous(copy, comment.start) == ')')
    join_lists(copy, comment, first);
}

Copy *copy_new(Arena *arena, const SourceFile *file, bool with_ghosts) {
  Copy *copy = ARENA_NEW(arena, Copy);
  *copy = (Copy){.arena = arena,
                 .file = file,
                 .text = arena_copy(arena, file->text, file->length + 1),
                 .comments = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(Range)),
                                       (GDestroyNotify)g_array_unref),
                 .edits = arena_list(arena)};
  scan(copy);
  for (unsigned i = 0; with_ghosts && i < copy->comments->len; i++)
    make_real(copy, g_array_index(copy->comments, Range, i));
  if (copy->has_ghosts)
    scan(copy);
  return copy;
}

void copy_replace(Copy *copy, uint32_t start, uint32_t end, const char *text) {
  unsigned place = copy->edits->len;
  // What is inserted at an offset comes before what replaces the text there.
  for (; place > 0; place--) {
    const Edit *before = copy->edits->pdata[place - 1];
    if (before->start < start || (before->start == start && before->end <= end))
      break;
  }
  g_ptr_array_insert(copy->edits, (int)place,
                     arena_copy(copy->arena, &(Edit){start, end, text}, sizeof(Edit)));
}

void copy_insert(Copy *copy, uint32_t offset, const char *text) {
  copy_replace(copy, offset, offset, text);
}

const char *copy_print(const Copy *copy) {
  GString *out = g_string_new(NULL);
  g_string_append_printf(out, "#line 1 %s\n", native_string(copy->arena, copy->file->path));
  uint32_t at = g_array_index(copy->file->line_starts, uint32_t, 0);
  FOR_EACH(const Edit, edit, copy->edits) {
    if (edit->start > at)
      g_string_append_len(out, copy->text + at, edit->start - at);
    g_string_append(out, edit->text);
    at = MAX(at, edit->end);
    if (strchr(edit->text, '\n'))
      g_string_append_printf(out, "\n#line %u\n", source_position(copy->file, at).line);
  }
  g_string_append_printf(out, "%s\n", copy->text + at);
  return arena_own(copy->arena, g_string_free(out, FALSE), g_free);
}

Range copy_comment_at(const Copy *copy, uint32_t offset) {
  for (unsigned i = 0; i < copy->comments->len; i++) {
    Range comment = g_array_index(copy->comments, Range, i);
    if (comment.start <= offset && offset < comment.end)
      return comment;
  }
  return (Range){0};
}

uint32_t copy_skip_space(const Copy *copy, uint32_t offset) {
  return offset + (uint32_t)strspn(copy->code + offset, " \t\r\n\f\v");
}

char copy_previous(const Copy *copy, uint32_t offset) {
  while (offset > 0) {
    uint32_t last = last_code(copy, offset), line = last;
    while (line > 0 && copy->code[line - 1] != '\n')
      line--;
    if (copy->code[copy_skip_space(copy, line)] != '#')
      return copy->code[last];
    offset = line;
  }
  return '\0';
}

uint32_t copy_find(const Copy *copy, uint32_t offset, char wanted) {
  for (int depth = 0; copy->code[offset] && depth >= 0; offset++) {
    char found = copy->code[offset];
    if (found == wanted && depth == 0)
      return offset;
    depth += (strchr("([{", found) != NULL) - (strchr(")]}", found) != NULL);
  }
  return 0;
}

bool copy_has_word(const Copy *copy, uint32_t offset, const char *word) {
  if (!g_str_has_prefix(copy->code + offset, word))
    return false;
  char next = copy->code[offset + strlen(word)];
  return !g_ascii_isalnum(next) && next != '_';
}
