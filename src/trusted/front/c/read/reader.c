#include "front/c/read/reader_state.h"
#include "front/common/input.h"

#include <string.h>

bool cursor_is_at_word(Cursor cursor, const char *word) {
  return g_strcmp0(spelled_token(cursor_location(cursor)), word) == 0;
}

bool location_is_in_macro(Location location) {
  FilePlace used = location_of_expansion(location), spelled = location_of_spelling(location);
  return used.file != spelled.file || used.offset != spelled.offset;
}

Reader *reader_new(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                   Diagnostics *diagnostics) {
  Arena *own = arena_new();
  Reader *reader = ARENA_NEW(own, Reader);
  *reader = (Reader){.arena = arena,
                     .own = own,
                     .nodes = own,
                     .forest = forest_new(own, options->cache_directory),
                     .options = options,
                     .diagnostics = diagnostics,
                     .quiet_acsl = acsl_new(program_new(own, LANGUAGE_C), diagnostics_new(own)),
                     .by_path = arena_string_map(own),
                     .real_paths = arena_string_map(own),
                     .unscanned = arena_string_map(own),
                     .by_file = arena_pointer_map(own),
                     .all_items = arena_pointer_map(own),
                     .listed = arena_pointer_map(own),
                     .read_ahead = arena_pointer_map(own),
                     .files = arena_list(own),
                     .markers = arena_string_map(own)};
  FOR_EACH(SourceFile, source, inputs) {
    if (reader_known_file(reader, source->path))
      continue;
    reader_add_file(reader, source);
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
  return reader->nodes;
}

void reader_lighten(Reader *reader) {
  forest_close_large(reader->forest);
}

void reader_finish(Reader *reader) {
  forest_finish(reader->forest);
}

const GPtrArray *reader_files(const Reader *reader) {
  return reader->files;
}

static char *real_path_of(Reader *reader, const char *path) {
  char *real = g_hash_table_lookup(reader->real_paths, path);
  if (!real) {
    real = (char *)input_real_path(reader->own, path);
    g_hash_table_insert(reader->real_paths, arena_strdup(reader->own, path), real);
  }
  return real;
}

Rewritten *reader_known_file(Reader *reader, const char *path) {
  return g_hash_table_lookup(reader->by_path, real_path_of(reader, path));
}

Rewritten *reader_add_file(Reader *reader, SourceFile *source) {
  Rewritten *file =
      rewrite_file(reader->own, source, reader->quiet_acsl, reader->markers, reader->diagnostics);
  reader->has_ghosts |= file->ghost_regions->len > 0;
  g_hash_table_insert(reader->by_path, real_path_of(reader, source->path), file);
  return file;
}

Rewritten *reader_load_file(Reader *reader, const char *path, bool is_library) {
  Rewritten *file = reader_known_file(reader, path);
  if (file)
    return file;
  SourceFile *source =
      input_read(reader->arena, path, reader->options->overlays, reader->diagnostics);
  if (!source)
    return NULL;
  source->is_library = is_library;
  return reader_add_file(reader, source);
}

// The system's headers are read only when something in them needs a place.
static Rewritten *system_file(Reader *reader, const char *path) {
  void *file = NULL;
  if (g_hash_table_lookup_extended(reader->unscanned, real_path_of(reader, path), NULL, &file))
    return file;
  SourceFile *source =
      input_read(reader->arena, path, reader->options->overlays, diagnostics_new(reader->own));
  if (source) {
    source->is_library = true;
    file = rewrite_nothing(reader->own, source);
  }
  g_hash_table_insert(reader->unscanned, real_path_of(reader, path), file);
  return file;
}

const Rewritten *reader_file_of(Reader *reader, ClangFile handle) {
  void *file = NULL;
  if (handle && !g_hash_table_lookup_extended(reader->by_file, handle, NULL, &file)) {
    file = reader_known_file(reader, cfile_name(handle));
    file = file ? file : system_file(reader, cfile_name(handle));
    g_hash_table_insert(reader->by_file, handle, file);
  }
  return file;
}

static const Rewritten *locate(Reader *reader, FilePlace place, uint32_t *offset) {
  const Rewritten *file = reader_file_of(reader, place.file);
  *offset = file ? rewritten_source_offset(file, place.offset) : 0;
  return file;
}

Range reader_range(Reader *reader, Span extent) {
  uint32_t start, end;
  const Rewritten *file = locate(reader, location_in_file(extent.start), &start);
  if (!file)
    return (Range){0};
  if (locate(reader, location_in_file(extent.end), &end) != file || end < start)
    end = start;
  return (Range){file->source, start, end};
}

Range reader_name_range(Reader *reader, Cursor declaration) {
  Location location = cursor_location(declaration);
  Range range = reader_range(reader, (Span){location, location});
  while (range.file && (g_ascii_isalnum(range.file->text[range.end]) ||
                        range.file->text[range.end] == '_' || (range.file->text[range.end] & 0x80)))
    range.end++;
  return range;
}

static bool is_ghost_at(Reader *reader, FilePlace place) {
  uint32_t offset;
  const Rewritten *file = locate(reader, place, &offset);
  return file && rewritten_is_ghost(file, offset);
}

bool reader_is_ghost(Reader *reader, Location location) {
  return reader->has_ghosts && (is_ghost_at(reader, location_of_expansion(location)) ||
                                is_ghost_at(reader, location_of_spelling(location)));
}

bool reader_has_ghost_qualifier(Reader *reader, Cursor declaration) {
  uint32_t name;
  const Rewritten *file = locate(reader, location_of_spelling(cursor_location(declaration)), &name);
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
  return g_hash_table_lookup(reader->markers, strrchr(name, '_') + 1);
}
