#include "front/c/build/includes.h"

#include "front/c/build/flags.h"
#include "front/common/input.h"

#include <string.h>

// Each name has its opening quote or bracket.
static const GPtrArray *names_in(Arena *arena, GHashTable *known, const char *path) {
  GPtrArray *names = g_hash_table_lookup(known, path);
  if (names)
    return names;
  names = arena_list(arena);
  g_hash_table_insert(known, arena_strdup(arena, path), names);
  g_autofree char *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
    return names;
  for (const char *at = text; (at = strchr(at, '#'));) {
    at += 1 + strspn(at + 1, " \t");
    if (strncmp(at, "include", strlen("include")) != 0)
      continue;
    at += strlen("include");
    at += strspn(at, " \t");
    if (*at == '"' || *at == '<')
      list_add(names, arena_printf(arena, "%.*s", (int)strcspn(at + 1, "\">\r\n") + 1, at));
  }
  return names;
}

bool source_includes(Arena *arena, GHashTable *known, const CompileCommand *command,
                     const char *source, const char *header) {
  Arena *scratch = arena_new();
  Flags *flags = flags_new(scratch);
  flags_read(flags, command->words, command->directory);
  GHashTable *reached = arena_string_map(scratch);
  GPtrArray *files = arena_list(scratch);
  list_add(files, source);
  FOR_EACH(const char, file, files) {
    g_autofree char *folder = g_path_get_dirname(file);
    FOR_EACH(const char, name, names_in(arena, known, file)) {
      const char *path = arena_printf(scratch, "%s/%s", folder, name + 1);
      if (name[0] != '"' || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        path = flags_find_header(flags, name + 1);
      if (path && g_hash_table_add(reached, (void *)input_real_path(scratch, path)))
        list_add(files, path);
    }
  }
  bool is_reached = g_hash_table_contains(reached, header);
  arena_free(scratch);
  return is_reached;
}
