#include "front/c/read/reader_state.h"
#include "front/common/input.h"

#include <string.h>

const char *take_string(Arena *arena, CXString string) {
  const char *text = clang_getCString(string);
  text = arena_strdup(arena, text ? text : "");
  clang_disposeString(string);
  return text;
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, void *children) {
  (void)parent;
  g_array_append_val((GArray *)children, child);
  return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor) {
  GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  clang_visitChildren(cursor, collect_child, children);
  return children;
}

char *spelled_token(CXTranslationUnit tree, CXSourceLocation location) {
  CXToken *tokens;
  unsigned count;
  clang_tokenize(tree, clang_getRange(location, location), &tokens, &count);
  if (!count)
    return NULL;
  CXString spelling = clang_getTokenSpelling(tree, tokens[0]);
  char *token = g_strdup(clang_getCString(spelling));
  clang_disposeString(spelling);
  clang_disposeTokens(tree, tokens, count);
  return token;
}

const char *spelled_text(CXTranslationUnit tree, CXSourceLocation location) {
  CXFile file;
  unsigned offset;
  clang_getSpellingLocation(location, &file, NULL, NULL, &offset);
  const char *text = file ? clang_getFileContents(tree, file, NULL) : NULL;
  return text ? text + offset : NULL;
}

bool cursor_is_at_word(CXCursor cursor, const char *word) {
  g_autofree char *token =
      spelled_token(clang_Cursor_getTranslationUnit(cursor), clang_getCursorLocation(cursor));
  return g_strcmp0(token, word) == 0;
}

bool cursor_integer(CXCursor expression, mpz_ptr value) {
  CXEvalResult result = clang_Cursor_Evaluate(expression);
  if (!result)
    return false;
  // Libclang cuts a wider value to 64 bits.
  bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int &&
                    clang_Type_getSizeOf(clang_getCursorType(expression)) <= 8;
  if (is_integer && clang_EvalResult_isUnsignedInt(result))
    mpz_set_ui(value, clang_EvalResult_getAsUnsigned(result));
  else if (is_integer)
    mpz_set_si(value, clang_EvalResult_getAsLongLong(result));
  clang_EvalResult_dispose(result);
  return is_integer;
}

bool location_is_in_macro(CXSourceLocation location) {
  CXFile used, spelled;
  unsigned use, spelling;
  clang_getExpansionLocation(location, &used, NULL, NULL, &use);
  clang_getSpellingLocation(location, &spelled, NULL, NULL, &spelling);
  return used != spelled || use != spelling;
}

Reader *reader_new(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                   Diagnostics *diagnostics) {
  Arena *own = arena_new();
  // Clang runs on our stack, which is larger than its own, and a crash ends the process.
  g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
  g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
  Reader *reader = ARENA_NEW(own, Reader);
  *reader = (Reader){.arena = arena,
                     .own = own,
                     .options = options,
                     .diagnostics = diagnostics,
                     .quiet_acsl = acsl_new(program_new(own, LANGUAGE_C), diagnostics_new(own)),
                     .by_path = arena_string_map(own),
                     .by_file = arena_pointer_map(own),
                     .listed = arena_pointer_map(own),
                     .files = arena_list(own),
                     .markers = arena_list(own)};
  FOR_EACH(SourceFile, source, inputs) {
    if (reader_known_file(reader, source->path))
      continue;
    reader_add_file(reader, source, true);
    g_hash_table_add(reader->listed, source);
    list_add(reader->files, source);
  }
  reader->is_refused = diagnostics->error_count > 0;
  return reader;
}

void reader_free(Reader *reader) {
  arena_free(reader->own);
}

Arena *reader_arena(const Reader *reader) {
  return reader->own;
}

const GPtrArray *reader_files(const Reader *reader) {
  return reader->files;
}

Rewritten *reader_known_file(Reader *reader, const char *path) {
  return g_hash_table_lookup(reader->by_path, input_real_path(reader->own, path));
}

Rewritten *reader_add_file(Reader *reader, SourceFile *source, bool is_scanned) {
  Rewritten *file = is_scanned ? rewrite_file(reader->own, source, reader->quiet_acsl,
                                              reader->markers, reader->diagnostics)
                               : rewrite_nothing(reader->own, source);
  reader->has_ghosts |= file->ghost_regions->len > 0;
  g_hash_table_insert(reader->by_path, (void *)input_real_path(reader->own, source->path), file);
  return file;
}

Rewritten *reader_load_file(Reader *reader, const char *path, bool is_scanned, bool is_library) {
  Rewritten *file = reader_known_file(reader, path);
  if (file)
    return file;
  SourceFile *source = input_read(reader->arena, path, reader->options->overlays,
                                  is_scanned ? reader->diagnostics : diagnostics_new(reader->own));
  if (!source)
    return NULL;
  source->is_library = is_library;
  return reader_add_file(reader, source, is_scanned);
}

// The system's headers are read only when something in them needs a place.
const Rewritten *reader_file_of(Reader *reader, CXFile handle) {
  void *file = NULL;
  if (handle && !g_hash_table_lookup_extended(reader->by_file, handle, NULL, &file)) {
    file =
        reader_load_file(reader, take_string(reader->own, clang_getFileName(handle)), false, true);
    g_hash_table_insert(reader->by_file, handle, file);
  }
  return file;
}

typedef void (*Locator)(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static const Rewritten *locate(Reader *reader, Locator locator, CXSourceLocation location,
                               uint32_t *offset) {
  CXFile handle;
  locator(location, &handle, NULL, NULL, offset);
  const Rewritten *file = reader_file_of(reader, handle);
  *offset = file ? rewritten_source_offset(file, *offset) : 0;
  return file;
}

Range reader_range(Reader *reader, CXSourceRange extent) {
  uint32_t start, end;
  CXSourceLocation first = clang_getRangeStart(extent);
  const Rewritten *file = locate(reader, clang_getFileLocation, first, &start);
  if (!file)
    return (Range){0};
  if (locate(reader, clang_getFileLocation, clang_getRangeEnd(extent), &end) != file || end < start)
    end = start;
  return (Range){file->source, start, end};
}

Range reader_name_range(Reader *reader, CXCursor declaration) {
  CXSourceLocation location = clang_getCursorLocation(declaration);
  Range range = reader_range(reader, clang_getRange(location, location));
  while (range.file && (g_ascii_isalnum(range.file->text[range.end]) ||
                        range.file->text[range.end] == '_' || (range.file->text[range.end] & 0x80)))
    range.end++;
  return range;
}

bool reader_is_ghost(Reader *reader, CXSourceLocation location) {
  const Locator locators[] = {clang_getExpansionLocation, clang_getSpellingLocation};
  for (unsigned i = 0; reader->has_ghosts && i < G_N_ELEMENTS(locators); i++) {
    uint32_t offset;
    const Rewritten *file = locate(reader, locators[i], location, &offset);
    if (file && rewritten_is_ghost(file, offset))
      return true;
  }
  return false;
}

bool reader_has_ghost_qualifier(Reader *reader, CXCursor declaration) {
  uint32_t name;
  const Rewritten *file =
      locate(reader, clang_getSpellingLocation, clang_getCursorLocation(declaration), &name);
  if (!file)
    return false;
  uint32_t start = name;
  while (start > 0 && !strchr(";,{}", file->source->text[start - 1]))
    start--;
  return rewritten_has_ghost_qualifier(file, start, name);
}

const Marker *reader_marker(const Reader *reader, const char *name) {
  if (!g_str_has_prefix(name, MARKER_NAME) && !g_str_has_prefix(name, PREFIX_MARKER_NAME))
    return NULL;
  uint64_t number = g_ascii_strtoull(strrchr(name, '_') + 1, NULL, 10);
  return number < reader->markers->len ? reader->markers->pdata[number] : NULL;
}
