#include "front/c/link/library.h"

#include "front/common/input.h"

#include <string.h>

#define LISTED_NAMES "// Declares:"

struct Library {
  Arena *arena;
  const char *directory;
  Reader *reader;
  Diagnostics *diagnostics;
  GHashTable *files;    // function's name to SourceFile; NULL until one is needed
  GHashTable *units;    // SourceFile to Unit
  GHashTable *names;    // the text of a version to its name
  GHashTable *versions; // name to SourceFile, or to NULL until one of them is asked for
  GPtrArray *unwritten; // the names of those with no file yet
  GString *text;        // of those
  const SourceFile *pointer_takers;
};

static void free_string(void *string) {
  g_string_free(string, TRUE);
}

Library *library_new(Arena *arena, const FrontOptions *options, Reader *reader,
                     Diagnostics *diagnostics) {
  Library library = {.arena = arena,
                     .directory = arena_printf(arena, "%s/libc", options->share_directory),
                     .reader = reader,
                     .diagnostics = diagnostics,
                     .units = arena_pointer_map(arena),
                     .names = arena_string_map(arena),
                     .versions = arena_string_map(arena),
                     .unwritten = arena_list(arena),
                     .text = arena_own(arena, g_string_new(NULL), free_string)};
  return arena_copy(arena, &library, sizeof library);
}

static void note_name(Library *library, SourceFile *file, const char *start, const char *end) {
  g_hash_table_insert(library->files,
                      arena_printf(library->arena, "%.*s", (int)(end - start), start), file);
}

// A function is declared on a line that starts with its result type, not with `extern`. A file that
// has its functions from a template lists them.
static void index_line(Library *library, SourceFile *file, const char *line) {
  static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";
  if (g_str_has_prefix(line, LISTED_NAMES)) {
    for (const char *at = line + strlen(LISTED_NAMES); *at++ == ' '; at += strspn(at, letters))
      note_name(library, file, at, at + strspn(at, letters));
    return;
  }
  const char *name = line, *end = line + strspn(line, letters);
  while (end > name && (*end == ' ' || *end == '*')) {
    name = end + strspn(end, " *");
    end = name + strspn(name, letters);
  }
  if (*end == '(' && name > line && !g_str_has_prefix(line, "static") &&
      !g_str_has_prefix(line, "extern"))
    note_name(library, file, name, end);
}

static void index_directory(Library *library, const char *directory) {
  g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
  if (!listing)
    diagnostics_add(library->diagnostics, SEVERITY_ERROR, "input", (Range){0},
                    "cannot read the C library's contracts in %s", directory);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(directory, name, NULL);
    SourceFile *file = g_str_has_suffix(name, ".c")
                           ? input_read(library->arena, path, NULL, library->diagnostics)
                           : NULL;
    if (!file)
      continue;
    file->is_library = true;
    for (unsigned i = 0; i < file->line_starts->len; i++)
      index_line(library, file, file->text + g_array_index(file->line_starts, uint32_t, i));
  }
}

// All versions share a file, so that they cost one parse.
static void write_versions(Library *library) {
  const char *path = arena_printf(library->arena, "%s/<%u formats>.c", library->directory,
                                  g_hash_table_size(library->versions));
  SourceFile *file = source_new(library->arena, path, library->text->str, library->text->len);
  file->is_library = true;
  FOR_EACH(char, name, library->unwritten)
    g_hash_table_insert(library->versions, name, file);
  g_ptr_array_set_size(library->unwritten, 0);
  g_string_truncate(library->text, 0);
}

SourceFile *library_file_for(Library *library, const char *name) {
  if (g_hash_table_contains(library->versions, name)) {
    if (!g_hash_table_lookup(library->versions, name))
      write_versions(library);
    return g_hash_table_lookup(library->versions, name);
  }
  if (!library->files) {
    library->files = arena_string_map(library->arena);
    index_directory(library, library->directory);
    if (g_hash_table_size(library->files)) {
      index_directory(library, arena_printf(library->arena, "%s/posix", library->directory));
      index_directory(library, arena_printf(library->arena, "%s/lists", library->directory));
    }
  }
  return g_hash_table_lookup(library->files, library_own_name(library->arena, name));
}

const char *library_own_name(Arena *arena, const char *name) {
  return g_str_has_suffix(name, STANDARD_SUFFIX)
             ? arena_printf(arena, "%.*s", (int)(strlen(name) - strlen(STANDARD_SUFFIX)), name)
             : name;
}

bool library_file_is_posix(const SourceFile *file) {
  g_autofree char *directory = g_path_get_dirname(file->path);
  return file->is_library && g_str_has_suffix(directory, "/posix");
}

bool library_file_is_unchecked(const SourceFile *file) {
  return file->is_library && strstr(file->path, "/libc/lists/v") != NULL;
}

const Unit *library_parse(Library *library, SourceFile *file, const Unit *like) {
  const Unit *unit = g_hash_table_lookup(library->units, file);
  unit = unit ? unit : reader_parse(library->reader, file, like);
  g_hash_table_insert(library->units, file, (void *)unit);
  return unit;
}

bool library_takes_pointer(Library *library, const char *name, bool is_in_system_header) {
  if (!library->pointer_takers)
    library->pointer_takers = input_read(
        library->arena, arena_printf(library->arena, "%s/pointer_takers.txt", library->directory),
        NULL, library->diagnostics);
  const SourceFile *file = library->pointer_takers;
  const char *at = file ? strchr(strrchr(file->text, '#'), '\n') : "";
  for (; (at = strstr(at, name)); at++) {
    char next = at[strlen(name)];
    if (g_ascii_isspace(at[-1]) && (g_ascii_isspace(next) || (next == '?' && is_in_system_header)))
      return true;
  }
  return false;
}

const char *library_add_version(Library *library, const char *name, const char *text) {
  Arena *arena = library->arena;
  const char *key = arena_printf(arena, "%s %s", name, text);
  const char *own = g_hash_table_lookup(library->names, key);
  if (own)
    return own;
  own = arena_printf(arena, "%s" PART_MARK "%u", name, g_hash_table_size(library->versions));
  g_hash_table_insert(library->names, (void *)key, (void *)own);
  g_hash_table_insert(library->versions, (void *)own, NULL);
  list_add(library->unwritten, own);
  g_autoptr(GString) named = g_string_new(text);
  g_string_replace(named, VERSION_NAME, own, 0);
  g_string_append(library->text, named->str);
  return own;
}
