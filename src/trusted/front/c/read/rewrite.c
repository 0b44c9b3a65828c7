#include "front/c/read/rewrite.h"

#include <string.h>

enum { OPERATOR_LIMIT = 10000 };

// What the last token allows next.
typedef enum {
  AFTER_STATEMENT, // anything
  AFTER_CONTROL,   // one statement: `if (...)`, `else`
  AFTER_PARENTHESIS,
  AFTER_LABEL_OR_NAME, // or the start of a macro's body: cannot tell
  AFTER_OPERATOR,
} Context;

typedef struct {
  Context context;
  uint32_t last_start, last_end;
} TokenState;

typedef struct {
  Arena *arena;
  Rewritten *file;
  char *text; // the source, with ghost code uncovered in place
  Acsl *acsl;
  GHashTable *all_markers;
  const char *tag; // starts the names of its markers
  Diagnostics *diagnostics;
  TokenState state, outside_directive;
  GByteArray *parentheses; // of each open one, whether it follows if, for, while or switch
  GByteArray *braces;      // of each open one, whether it is that of a CBMC quantifier
  unsigned undecided;      // the markers from this one on wait for the next token
  unsigned operators;
  bool at_line_start, in_directive, in_macro, in_ghost, after_ghost_else;
} Scanner;

static void scan(Scanner *scanner, uint32_t at, uint32_t end);

static bool is_word_byte(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool ends_statement(char c) {
  return c == ';' || c == '{' || c == '}';
}

static bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

static uint32_t splice_length(const char *text) {
  if (text[0] != '\\')
    return 0;
  uint32_t length = 1 + strspn(text + 1, " \t");
  if (!is_line_end(text[length]))
    return 0;
  return length + 1 + (text[length] == '\r' && text[length + 1] == '\n');
}

static uint32_t line_end(const char *text, uint32_t at, uint32_t end) {
  while (at < end && !is_line_end(text[at]))
    at += MAX(splice_length(text + at), 1);
  return MIN(at, end);
}

static uint32_t skip_margin(const char *text, uint32_t at, uint32_t end) {
  while (at < end && (g_ascii_isspace(text[at]) || text[at] == '@' || splice_length(text + at)))
    at++;
  return at;
}

static bool starts_word(const char *text, const char *word) {
  if (*text != *word)
    return false;
  size_t length = strlen(word);
  return strncmp(text, word, length) == 0 && !is_word_byte(text[length]);
}

static bool starts_any(const char *text, const char *const *words) {
  for (; *words; words++)
    if (starts_word(text, *words))
      return true;
  return false;
}

static void blank(Scanner *scanner, uint32_t start, uint32_t end) {
  for (uint32_t i = start; i < end; i++)
    if (!is_line_end(scanner->text[i]) && !splice_length(scanner->text + i))
      scanner->text[i] = ' ';
}

static Range place(const Scanner *scanner, uint32_t start, uint32_t end) {
  return (Range){scanner->file->source, start, end};
}

static void add_marker(Scanner *scanner, Annotation annotation, const char *error) {
  Marker *marker = ARENA_NEW(scanner->arena, Marker);
  *marker = (Marker){
      .annotation = annotation,
      .text = error ? NULL : acsl_for_preprocessor(scanner->acsl, &annotation),
      .error = error,
      .name = arena_printf(scanner->arena, "%sn%u", scanner->tag, scanner->file->markers->len),
      .is_prefix = scanner->state.context == AFTER_CONTROL,
      .is_in_macro = scanner->in_macro};
  if (marker->is_in_macro && marker->text && strchr(marker->text, '\n')) {
    marker->text = NULL;
    marker->error = "an annotation inside a macro cannot hold a directive";
  }
  g_hash_table_insert(scanner->all_markers, (void *)marker->name, marker);
  list_add(scanner->file->markers, marker);
}

// `f(a) /*@ ghost (b) */` becomes `f(a, b)`.
static void join_ghost_arguments(Scanner *scanner, uint32_t open) {
  char *text = scanner->text;
  uint32_t close = scanner->state.last_start, before = close;
  while (before > 0 && g_ascii_isspace(text[before - 1]))
    before--;
  if (before > 4 && starts_word(text + before - 4, "void") && !is_word_byte(text[before - 5])) {
    before -= 4;
    blank(scanner, before, close);
    while (before > 0 && g_ascii_isspace(text[before - 1]))
      before--;
  }
  text[close] = before > 0 && text[before - 1] == '(' ? ' ' : ',';
  text[open] = ' ';
}

static void uncover_ghost(Scanner *scanner, Annotation annotation, uint32_t code) {
  char *text = scanner->text;
  uint32_t end = annotation.text.end, last = end;
  code = skip_margin(text, code, end);
  while (last > code && (g_ascii_isspace(text[last - 1]) || text[last - 1] == '@'))
    last--;
  if (scanner->state.context == AFTER_OPERATOR) {
    add_marker(scanner, annotation, "ghost code cannot stand inside an expression");
    return;
  }
  if (scanner->state.context == AFTER_PARENTHESIS && text[code] == '(' && text[last - 1] == ')')
    join_ghost_arguments(scanner, code);
  blank(scanner, annotation.comment.start, code);
  blank(scanner, end, annotation.comment.end);
  g_array_append_val(scanner->file->ghost_regions, annotation.comment);
  bool is_else = starts_word(text + code, "else");
  scanner->in_ghost = true;
  scan(scanner, code, end);
  scanner->in_ghost = false;
  scanner->after_ghost_else = is_else;
}

// Splint's marks, such as `/*@unused@*/`, start like ACSL and say nothing that is checked.
static bool is_splint_mark(const char *text, Range range) {
  static const char *const marks[] = {"unused",   "null",       "notnull",     "in",     "out",
                                      "only",     "temp",       "dependent",   "owned",  "shared",
                                      "observer", "returned",   "unique",      "ignore", "end",
                                      "keep",     "notreached", "fallthrough", NULL};
  uint32_t at = range.start;
  while (at < range.end && is_word_byte(text[at]))
    at++;
  return at + 1 == range.end && text[at] == '@' && starts_any(text + range.start, marks);
}

static void read_annotation(Scanner *scanner, Annotation annotation) {
  const char *text = scanner->text;
  if (text[annotation.text.start] == '{' || text[annotation.text.start] == '}')
    return; // a Doxygen group
  if (is_splint_mark(text, annotation.text))
    return;
  uint32_t first = skip_margin(text, annotation.text.start, annotation.text.end);
  if (scanner->in_directive && !scanner->in_macro)
    diagnostics_add(scanner->diagnostics, SEVERITY_ERROR, "syntax", annotation.comment,
                    "an annotation cannot share a line with a preprocessor directive");
  else if (first < annotation.text.end && starts_word(text + first, "ghost") && !scanner->in_ghost)
    uncover_ghost(scanner, annotation, first + strlen("ghost"));
  else if (first < annotation.text.end)
    add_marker(scanner, annotation, NULL);
}

// Reads the comment at `at`, if there is one. Returns where it ends.
static uint32_t scan_comment(Scanner *scanner, uint32_t at, uint32_t end) {
  const char *text = scanner->text;
  char kind = text[at + 1];
  bool is_nested = kind == '@' && (scanner->in_ghost || scanner->in_macro);
  if (kind != '/' && kind != '*' && !is_nested)
    return at;
  uint32_t text_end = end, stop = end;
  if (kind == '/') {
    text_end = stop = line_end(text, at, end);
  } else {
    const char *close = memmem(text + at + 2, end - MIN(end, at + 2), is_nested ? "@/" : "*/", 2);
    if (!close)
      return is_nested ? at : end; // clang reports it
    text_end = close - text;
    stop = text_end + 2;
  }
  unsigned markers = scanner->file->markers->len;
  if (is_nested || text[at + 2] == '@')
    read_annotation(scanner, (Annotation){.comment = place(scanner, at, stop),
                                          .text = place(scanner, at + 3 - is_nested, text_end)});
  if (scanner->in_ghost && markers == scanner->file->markers->len)
    blank(scanner, at, stop);
  return stop;
}

static uint32_t token_end(const char *text, uint32_t at, uint32_t end) {
  char first = text[at++];
  if (is_word_byte(first)) {
    bool is_number = g_ascii_isdigit(first);
    while (at < end && (is_word_byte(text[at]) ||
                        (is_number && text[at] == '\'' && is_word_byte(text[at + 1]))))
      at++;
  } else if (first == '"' || first == '\'') {
    while (at < end && text[at] != first && !is_line_end(text[at]))
      at += text[at] == '\\' ? MAX(splice_length(text + at), 2) : 1;
    at += at < end && text[at] == first;
  }
  return MIN(at, end);
}

static Context context_after(Scanner *scanner, const char *token) {
  static const char *const heads[] = {"if", "for", "while", "switch", NULL};
  GByteArray *open = scanner->parentheses;
  if (*token == '(') {
    uint8_t is_head = starts_any(scanner->text + scanner->state.last_start, heads);
    g_byte_array_append(open, &is_head, 1);
  } else if (*token == ')') {
    bool is_head = open->len && open->data[open->len - 1];
    g_byte_array_set_size(open, MAX(open->len, 1) - 1);
    return is_head ? AFTER_CONTROL : AFTER_PARENTHESIS;
  }
  if (ends_statement(*token))
    return AFTER_STATEMENT;
  if (starts_word(token, "else") || starts_word(token, "do"))
    return AFTER_CONTROL;
  return *token == ':' || is_word_byte(*token) ? AFTER_LABEL_OR_NAME : AFTER_OPERATOR;
}

static void note_token(Scanner *scanner, uint32_t start, uint32_t end) {
  static const char *const statements[] = {"for",    "while", "do",    "if",       "switch",
                                           "return", "goto",  "break", "continue", NULL};
  const char *token = scanner->text + start;
  for (; scanner->undecided < scanner->file->markers->len; scanner->undecided++) {
    Marker *marker = scanner->file->markers->pdata[scanner->undecided];
    marker->is_prefix |= scanner->state.context != AFTER_STATEMENT && starts_any(token, statements);
  }
  if (scanner->after_ghost_else && starts_word(token, "else"))
    diagnostics_add(scanner->diagnostics, SEVERITY_ERROR, "ghost", place(scanner, start, end),
                    "the ghost else before this else changes which if it belongs to");
  scanner->after_ghost_else = false;
  scanner->state = (TokenState){context_after(scanner, token), start, end};
  if (ends_statement(*token) || *token == ',')
    scanner->operators = 0;
  else if (scanner->state.context == AFTER_OPERATOR && *token != '"' &&
           ++scanner->operators == OPERATOR_LIMIT)
    diagnostics_add(scanner->diagnostics, SEVERITY_ERROR, "limit", place(scanner, start, end),
                    "this expression is past the limit of %d operators", OPERATOR_LIMIT);
}

// Makes macros of CBMC's quantifiers and of its implication; see clauses.h.
static void expose_cbmc(Scanner *scanner, uint32_t at) {
  static const char *const quantifiers[] = {"__CPROVER_forall", "__CPROVER_exists", NULL};
  char *token = scanner->text + at, was = *token;
  GByteArray *open = scanner->braces;
  if (was == '{') {
    uint8_t quantifies = starts_any(scanner->text + scanner->state.last_start, quantifiers);
    g_byte_array_append(open, &quantifies, 1);
    *token = quantifies ? '(' : was;
  } else if (was == '}' && open->len) {
    *token = open->data[open->len - 1] ? ')' : was;
    g_byte_array_set_size(open, open->len - 1);
  } else if (was == '=' && g_str_has_prefix(token, "==>") && at > 0 && token[-1] != '<') {
    token[0] = token[2] = ' ';
    token[1] = '$';
    scanner->file->has_implication = true;
  }
  scanner->file->is_edited |= *token != was;
}

// Returns where its ordinary tokens start.
static uint32_t begin_directive(Scanner *scanner, uint32_t at, uint32_t end) {
  const char *text = scanner->text;
  at += 1 + strspn(text + at + 1, " \t");
  scanner->in_directive = true;
  scanner->in_macro = starts_word(text + at, "define");
  scanner->outside_directive = scanner->state;
  scanner->undecided = scanner->file->markers->len;
  if (starts_word(text + at, "include")) {
    at += strlen("include");
    at += strspn(text + at, " \t");
    if (text[at] != '"' && text[at] != '<')
      return at;
    uint32_t length = 1 + strcspn(text + at + 1, "\">\r\n");
    list_add(scanner->file->includes, arena_printf(scanner->arena, "%.*s", (int)length, text + at));
    return at + length + (at + length < end && !is_line_end(text[at + length]));
  }
  return at;
}

static void end_line(Scanner *scanner, uint32_t at) {
  if (scanner->in_ghost) {
    if (scanner->in_macro)
      scanner->text[at] = ' '; // it was inside a comment, and so did not end the macro
    return;
  }
  if (scanner->in_directive) {
    scanner->state = scanner->outside_directive;
    scanner->undecided = scanner->file->markers->len;
    scanner->operators = 0;
  }
  scanner->in_directive = scanner->in_macro = false;
  scanner->at_line_start = true;
}

static void scan(Scanner *scanner, uint32_t at, uint32_t end) {
  char *text = scanner->text;
  while (at < end) {
    uint32_t next =
        text[at] == '/' ? scan_comment(scanner, at, end) : at + splice_length(text + at);
    if (next > at) {
      at = next;
    } else if (is_line_end(text[at])) {
      end_line(scanner, at++);
    } else if (g_ascii_isspace(text[at]) || (scanner->in_ghost && text[at] == '@')) {
      text[at++] = ' ';
    } else if (text[at] == '\\' && starts_word(text + at + 1, "ghost")) {
      g_array_append_val(scanner->file->ghost_qualifiers, at);
      blank(scanner, at, at + strlen("\\ghost"));
    } else if (text[at] == '#' && scanner->in_ghost && !scanner->in_macro) {
      text[at++] = '@'; // a directive would reach real code, so have clang refuse it
    } else if (text[at] == '#' && scanner->at_line_start) {
      scanner->at_line_start = false;
      scanner->file->is_edited |= expose_token(text + at);
      at = begin_directive(scanner, at, end);
    } else {
      scanner->at_line_start = false;
      scanner->file->is_edited |= expose_token(text + at);
      expose_cbmc(scanner, at);
      next = token_end(text, at, end);
      note_token(scanner, at, next);
      at = next;
    }
  }
}

static void write_marker(GString *out, Marker *marker) {
  Range comment = marker->annotation.comment;
  marker->start = out->len;
  g_string_append_printf(out,
                         marker->is_prefix ? " if(0){__PROVISO_MARKER(" PREFIX_MARKER_NAME
                                             "%s,%s)}else "
                                           : " __PROVISO_MARKER(" MARKER_NAME "%s,%s) ",
                         marker->name, marker->text ? marker->text : "");
  int lines = 0; // of the comment, beyond those that its directives took
  for (const char *at = marker->text; at && *at; at++)
    lines -= *at == '\n';
  for (const char *at = comment.file->text + comment.start; at < comment.file->text + comment.end;
       at++)
    if ((*at == '\n' || (*at == '\r' && at[1] != '\n')) && ++lines > 0)
      g_string_append(out, marker->is_in_macro ? "\\\n" : "\n");
  g_string_append_c(out, ' ');
  marker->end = out->len;
}

Rewritten *rewrite_nothing(Arena *arena, SourceFile *source) {
  Rewritten *file = ARENA_NEW(arena, Rewritten);
  GDestroyNotify unref = (GDestroyNotify)g_array_unref;
  *file = (Rewritten){source,
                      source->text,
                      source->length,
                      arena_list(arena),
                      arena_own(arena, g_array_new(FALSE, FALSE, sizeof(Range)), unref),
                      arena_own(arena, g_array_new(FALSE, FALSE, sizeof(uint32_t)), unref),
                      arena_list(arena),
                      .is_edited = false};
  return file;
}

static const char *tag_of(Arena *arena, const SourceFile *source) {
  return arena_own(arena, g_compute_checksum_for_string(G_CHECKSUM_MD5, source->path, -1), g_free);
}

Rewritten *rewrite_file(Arena *arena, SourceFile *source, Acsl *acsl, GHashTable *markers,
                        Diagnostics *diagnostics) {
  Rewritten *file = rewrite_nothing(arena, source);
  g_autofree char *text = g_memdup2(source->text, source->length + 1);
  g_autoptr(GByteArray) parentheses = g_byte_array_new();
  g_autoptr(GByteArray) braces = g_byte_array_new();
  Scanner scanner = {.arena = arena,
                     .braces = braces,
                     .file = file,
                     .text = text,
                     .acsl = acsl,
                     .all_markers = markers,
                     .tag = tag_of(arena, source),
                     .diagnostics = diagnostics,
                     .parentheses = parentheses,
                     .at_line_start = true};
  scan(&scanner, g_array_index(source->line_starts, uint32_t, 0), source->length);
  GString *out = g_string_sized_new(source->length);
  uint32_t copied = 0;
  FOR_EACH(Marker, marker, file->markers) {
    g_string_append_len(out, text + copied, marker->annotation.comment.start - copied);
    write_marker(out, marker);
    copied = marker->annotation.comment.end;
  }
  g_string_append(out, text + copied);
  file->length = out->len;
  file->text = arena_own(arena, g_string_free(out, FALSE), g_free);
  return file;
}

Rewritten *rewrite_detached(Arena *arena, SourceFile *source, const GPtrArray *annotations,
                            Acsl *acsl, GHashTable *markers) {
  Rewritten *file = rewrite_nothing(arena, source);
  Scanner scanner = {
      .arena = arena, .file = file, .acsl = acsl, .all_markers = markers, .tag = "spec"};
  FOR_EACH(const Annotation, annotation, annotations)
    add_marker(&scanner, *annotation, NULL);
  GString *out = g_string_new(NULL);
  FOR_EACH(Marker, marker, file->markers) {
    marker->is_detached = true;
    write_marker(out, marker);
  }
  file->length = out->len;
  file->text = arena_own(arena, g_string_free(out, FALSE), g_free);
  return file;
}

bool may_hold_annotations(const char *text, size_t length) {
  for (const char *at = text; (at = memchr(at, '@', text + length - at)); at++)
    if (at > text && (at[-1] == '/' || at[-1] == '*'))
      return true;
  return false;
}

static const Marker *last_marker_from(const Rewritten *file, uint32_t offset) {
  unsigned low = 0, high = file->markers->len;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (((const Marker *)file->markers->pdata[middle])->start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? file->markers->pdata[low - 1] : NULL;
}

uint32_t rewritten_source_offset(const Rewritten *file, uint32_t offset) {
  const Marker *marker = last_marker_from(file, offset);
  if (marker && offset < marker->end)
    return marker->annotation.comment.start;
  offset = marker ? offset - marker->end + marker->annotation.comment.end : offset;
  return MIN(offset, file->source->length);
}

const Marker *rewritten_marker_at(const Rewritten *file, uint32_t offset) {
  const Marker *marker = last_marker_from(file, offset);
  return marker && offset < marker->end ? marker : NULL;
}

static int compare_with_range(const void *key, const void *element) {
  uint32_t offset = *(const uint32_t *)key;
  const Range *range = element;
  return offset < range->start ? -1 : offset >= range->end;
}

bool rewritten_is_ghost(const Rewritten *file, uint32_t offset) {
  const GArray *regions = file->ghost_regions;
  return regions->len &&
         bsearch(&offset, regions->data, regions->len, sizeof(Range), compare_with_range);
}

static int compare_with_offset(const void *key, const void *element) {
  return -compare_with_range(element, key);
}

bool rewritten_has_ghost_qualifier(const Rewritten *file, uint32_t start, uint32_t end) {
  const GArray *offsets = file->ghost_qualifiers;
  Range range = {file->source, start, end};
  return offsets->len &&
         bsearch(&range, offsets->data, offsets->len, sizeof(uint32_t), compare_with_offset);
}
