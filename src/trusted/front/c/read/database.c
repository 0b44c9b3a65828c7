#include "front/c/read/database.h"

#include "base/json.h"

#include <stdlib.h>
#include <string.h>

const char *c_real_path(Arena *arena, const char *path) {
  char *resolved = realpath(path, NULL);
  return resolved ? arena_own(arena, resolved, free)
                  : arena_own(arena, g_canonicalize_filename(path, NULL), g_free);
}

static json_t *read_entries(Arena *arena, const char *directory, Diagnostics *diagnostics) {
  const char *path = g_file_test(directory, G_FILE_TEST_IS_REGULAR)
                         ? directory
                         : arena_printf(arena, "%s/compile_commands.json", directory);
  json_error_t error;
  json_t *entries = arena_json(arena, json_load_file(path, 0, &error));
  if (json_is_array(entries))
    return entries;
  if (entries || error.line < 1)
    diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){0}, "%s: %s", path,
                    entries ? "expected a list of commands" : error.text);
  else
    diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){0}, "%s:%d:%d: %s", path,
                    error.line, error.column, error.text);
  return NULL;
}

static const char *resolve(Arena *arena, const char *directory, const json_t *entry,
                           const char *path) {
  g_autofree char *root = g_canonicalize_filename(directory, NULL);
  g_autofree char *base = g_canonicalize_filename(json_get_text(entry, "directory"), root);
  return arena_own(arena, g_canonicalize_filename(path, base), g_free);
}

char **database_files(Arena *arena, const char *directory, Diagnostics *diagnostics) {
  json_t *entries = read_entries(arena, directory, diagnostics), *entry;
  if (!entries)
    return NULL;
  GPtrArray *files = arena_list(arena);
  GHashTable *seen = arena_string_map(arena);
  size_t index;
  json_array_foreach(entries, index, entry) {
    const char *path = resolve(arena, directory, entry, json_get_text(entry, "file"));
    if (g_str_has_suffix(path, ".c") && g_hash_table_add(seen, (void *)path))
      list_add(files, path);
  }
  if (files->len == 0) {
    diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){0},
                    "the compilation database in %s lists no C file", directory);
    return NULL;
  }
  list_add(files, NULL);
  return (char **)files->pdata;
}

// NULL if the command cannot be split into words.
static GPtrArray *words_of(Arena *arena, const json_t *entry) {
  GPtrArray *words = arena_list(arena);
  json_t *arguments = json_object_get(entry, "arguments"), *argument;
  size_t index;
  json_array_foreach(arguments, index, argument) {
    if (!json_is_string(argument))
      return NULL;
    list_add(words, json_string_value(argument));
  }
  if (arguments)
    return words;
  g_auto(GStrv) split = NULL;
  if (!g_shell_parse_argv(json_get_text(entry, "command"), NULL, &split, NULL))
    return NULL;
  for (char **word = split; *word; word++)
    list_add(words, arena_strdup(arena, *word));
  return words;
}

// A cross compiler such as arm-none-eabi-gcc names its target.
static void add_compiler_target(Arena *arena, const char *compiler, GPtrArray *flags) {
  g_autofree char *name = g_path_get_basename(compiler);
  const char *suffix = strstr(name, "-gcc");
  if (suffix)
    list_add(flags, arena_printf(arena, "--target=%.*s", (int)(suffix - name), name));
}

static const char PLAIN_FLAGS[] =
    "^(-std=.*|--target=.*|-ansi|-nostdinc|-pthread|-m(16|32|64|x32|thumb|(big|little)-endian)|"
    "-f(no-)?((un)?signed-char|short-(enums|wchar)|wrapv|freestanding|pack-struct.*|ms-"
    "extensions))$";

// Only flags that change what the source means are kept: the rest could write files or load code.
static GPtrArray *meaningful_flags(Arena *arena, const char *directory, const json_t *entry,
                                   const GPtrArray *words, const GRegex *plain) {
  static const struct {
    const char *name;
    bool is_path;
  } valued[] = {{"-D", false},       {"-U", false},        {"-I", true},       {"-isystem", true},
                {"-iquote", true},   {"-idirafter", true}, {"-include", true}, {"-imacros", true},
                {"--sysroot", true}, {"-target", false}};
  GPtrArray *flags = arena_list(arena);
  for (unsigned i = 0; i < words->len; i++) {
    const char *word = words->pdata[i];
    if (word[0] != '-' && flags->len == 0 && i < 2)
      add_compiler_target(arena, word, flags);
    if (g_regex_match(plain, word, 0, NULL))
      list_add(flags, word);
    for (unsigned k = 0; k < G_N_ELEMENTS(valued); k++) {
      if (!g_str_has_prefix(word, valued[k].name) || strcmp(word, "-include-pch") == 0)
        continue;
      const char *value = word + strlen(valued[k].name);
      value += value[0] == '=';
      if (!value[0] && i + 1 < words->len)
        value = words->pdata[++i];
      const char *path = valued[k].is_path ? resolve(arena, directory, entry, value) : NULL;
      list_add(flags, valued[k].name);
      list_add(flags, path && g_file_test(path, G_FILE_TEST_EXISTS) ? path : value);
    }
  }
  return flags;
}

GHashTable *database_flags(Arena *arena, const char *directory, Diagnostics *diagnostics) {
  json_t *entries = read_entries(arena, directory, diagnostics), *entry;
  if (!entries)
    return NULL;
  GHashTable *flags = arena_string_map(arena);
  g_autoptr(GRegex) plain = g_regex_new(PLAIN_FLAGS, G_REGEX_RAW, 0, NULL);
  size_t index;
  json_array_foreach(entries, index, entry) {
    const char *file = json_get_text(entry, "file");
    const GPtrArray *words = words_of(arena, entry);
    if (!words || !file[0]) {
      diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){0},
                      "entry %zu of the compilation database in %s needs a \"file\", and a "
                      "\"command\" or \"arguments\"",
                      index + 1, directory);
      return NULL;
    }
    const char *path = c_real_path(arena, resolve(arena, directory, entry, file));
    if (!g_hash_table_contains(flags, path))
      g_hash_table_insert(flags, (void *)path,
                          meaningful_flags(arena, directory, entry, words, plain));
  }
  return flags;
}
