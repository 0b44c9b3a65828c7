#include "report/sources.h"

struct Sources {
  Arena *arena;
  GHashTable *files; // path to SourceFile, or to NULL if unreadable
};

Sources *sources_new(Arena *arena) {
  Sources *sources = ARENA_NEW(arena, Sources);
  *sources = (Sources){arena, arena_string_map(arena)};
  return sources;
}

static void remember(Sources *sources, const char *path, const SourceFile *file) {
  g_hash_table_insert(sources->files,
                      arena_own(sources->arena, g_utf8_make_valid(path, -1), g_free), (void *)file);
}

void sources_add(Sources *sources, const SourceFile *file) {
  if (file)
    remember(sources, file->path, file);
}

const SourceFile *sources_find(Sources *sources, const char *path) {
  if (g_hash_table_contains(sources->files, path))
    return g_hash_table_lookup(sources->files, path);
  g_autofree char *text = NULL;
  gsize length = 0;
  const SourceFile *file = NULL;
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, &length, NULL))
    file = source_new(sources->arena, path, text, length);
  remember(sources, path, file);
  return file;
}

GPtrArray *sources_list(Sources *sources) {
  GPtrArray *files = arena_list(sources->arena);
  GHashTableIter each;
  g_hash_table_iter_init(&each, sources->files);
  for (void *file = NULL; g_hash_table_iter_next(&each, NULL, &file);)
    if (file)
      list_add(files, file);
  return files;
}
