#include "front/c/build/database.h"

#include "base/json.h"
#include "front/c/build/includes.h"
#include "front/common/input.h"

#include <string.h>

typedef struct {
  const json_t *json;
  size_t number;
  const char *directory, *path;
} Entry;

struct Database {
  Arena *arena;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  const char *path;
  GPtrArray *files;    // of C, each once
  GHashTable *entries; // real path to its list of Entry
};

// One way to build a file.
typedef struct {
  const Build *build;
  const char *directory;
  GHashTable *traits; // the words that decide its meaning
  bool is_covered;
} Way;

static void complain(const Database *database, size_t number, const char *problem) {
  diagnostics_add(database->diagnostics, SEVERITY_ERROR, "input", (Range){0}, "%s: entry %zu %s",
                  database->path, number, problem);
}

static json_t *read_entries(const Database *database) {
  g_autofree char *text = NULL;
  g_autoptr(GError) failure = NULL;
  gsize length = 0;
  if (!g_file_get_contents(database->path, &text, &length, &failure)) {
    diagnostics_add(database->diagnostics, SEVERITY_ERROR, "input", (Range){0}, "%s",
                    failure->message);
    return NULL;
  }
  size_t mark = g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0;
  json_error_t error;
  json_t *entries = arena_json(database->arena, json_loadb(text + mark, length - mark, 0, &error));
  if (json_is_array(entries))
    return entries;
  if (entries || error.line < 1)
    diagnostics_add(database->diagnostics, SEVERITY_ERROR, "input", (Range){0}, "%s: %s",
                    database->path, entries ? "expected a list of commands" : error.text);
  else
    diagnostics_add(database->diagnostics, SEVERITY_ERROR, "input", (Range){0}, "%s:%d:%d: %s",
                    database->path, error.line, error.column, error.text);
  return NULL;
}

static void add_entry(Database *database, const char *root, const json_t *json, size_t number) {
  Arena *arena = database->arena;
  Entry *entry = ARENA_NEW(arena, Entry);
  *entry =
      (Entry){json, number, input_path_from(arena, root, json_get_text(json, "directory")), NULL};
  entry->path = input_path_from(arena, entry->directory, json_get_text(json, "file"));
  const char *real = input_real_path(arena, entry->path);
  if (!g_hash_table_contains(database->entries, real)) {
    g_hash_table_insert(database->entries, (void *)real, arena_list(arena));
    if (g_str_has_suffix(entry->path, ".c"))
      list_add(database->files, entry->path);
  }
  list_add(g_hash_table_lookup(database->entries, real), entry);
}

Database *database_read(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics) {
  const char *named = options->database_directory;
  Database *database = ARENA_NEW(arena, Database);
  *database = (Database){arena,
                         options,
                         diagnostics,
                         g_file_test(named, G_FILE_TEST_IS_REGULAR)
                             ? named
                             : arena_printf(arena, "%s/compile_commands.json", named),
                         arena_list(arena),
                         arena_string_map(arena)};
  json_t *entries = read_entries(database), *json;
  g_autofree char *folder = g_path_get_dirname(database->path);
  const char *root = input_real_path(arena, folder);
  size_t index;
  json_array_foreach(entries, index, json) {
    if (!json_get_text(json, "file")[0]) {
      complain(database, index + 1, "needs a \"file\"");
      return NULL;
    }
    add_entry(database, root, json, index + 1);
  }
  return entries ? database : NULL;
}

char **database_files(const Database *database) {
  if (database->files->len == 0) {
    diagnostics_add(database->diagnostics, SEVERITY_ERROR, "input", (Range){0},
                    "%s lists no C file", database->path);
    return NULL;
  }
  GPtrArray *files = arena_list(database->arena);
  g_ptr_array_extend(files, database->files, NULL, NULL);
  list_add(files, NULL);
  return (char **)files->pdata;
}

static bool are_alike(const Build *a, const Build *b) {
  bool is_same = a->arguments->len == b->arguments->len && g_str_equal(a->prelude, b->prelude) &&
                 g_strcmp0(a->unmodelled, b->unmodelled) == 0 && a->fuses == b->fuses &&
                 g_strcmp0(a->fast_math, b->fast_math) == 0 &&
                 g_str_equal(a->float_unit, b->float_unit);
  for (unsigned i = 0; is_same && i < a->arguments->len; i++)
    is_same = g_str_equal(a->arguments->pdata[i], b->arguments->pdata[i]);
  return is_same;
}

// Each different one once. NULL after an error.
static GPtrArray *ways_of(const Database *database, const GPtrArray *entries) {
  Arena *arena = database->arena;
  GPtrArray *ways = arena_list(arena);
  FOR_EACH(const Entry, entry, entries) {
    CompileCommand command;
    const char *problem = compile_command_read(arena, entry->json, entry->directory, &command);
    if (problem) {
      complain(database, entry->number, problem);
      return NULL;
    }
    Way way = {build_new(arena, &command, database->options), entry->directory,
               arena_string_map(arena), false};
    FOR_EACH(const Way, earlier, ways)
      way.is_covered |= are_alike(earlier->build, way.build);
    if (way.is_covered)
      continue;
    FOR_EACH(const char, word, way.build->arguments)
      g_hash_table_add(way.traits, (void *)word);
    list_add(ways, arena_copy(arena, &way, sizeof way));
  }
  return ways;
}

// Files that are built most alike are the likeliest to be linked together.
static Way *closest(const GPtrArray *ways, const Way *lead) {
  Way *best = NULL;
  int least = G_MAXINT;
  FOR_EACH(Way, way, ways) {
    int distance = (int)(g_hash_table_size(way->traits) + g_hash_table_size(lead->traits));
    FOR_EACH(const char, word, way->build->arguments)
      distance -= 2 * g_hash_table_contains(lead->traits, word);
    distance = 4 * distance + 2 * !g_str_equal(way->directory, lead->directory) + way->is_covered;
    if (way == lead)
      return way;
    if (distance < least) {
      best = way;
      least = distance;
    }
  }
  return best;
}

static const char *label_of(Arena *arena, const GPtrArray *ways, const Way *way) {
  g_autoptr(GString) label = g_string_new(NULL);
  FOR_EACH(const char, word, way->build->arguments) {
    bool is_common = true;
    FOR_EACH(const Way, other, ways)
      is_common &= g_hash_table_contains(other->traits, word);
    if (!is_common)
      g_string_append_printf(label, "%s%s", label->len ? " " : "", word);
  }
  unsigned index = 0;
  g_ptr_array_find((GPtrArray *)ways, way, &index);
  return label->len ? arena_strdup(arena, label->str)
                    : arena_printf(arena, "command %u", index + 1);
}

static bool have_one_stem(const char *first, const char *second) {
  g_autofree char *one = g_path_get_basename(first), *other = g_path_get_basename(second);
  return strncmp(one, other, strcspn(one, ".") + 1) == 0;
}

// Those of a source that includes the header: its namesake, if that does. NULL if none does.
static const GPtrArray *entries_of_includer(const Database *database, const char *header) {
  Arena *arena = database->arena;
  GHashTable *known = arena_string_map(arena);
  for (int wants_namesake = 1; wants_namesake >= 0; wants_namesake--)
    FOR_EACH(const char, source, database->files) {
      if (have_one_stem(source, header) != wants_namesake)
        continue;
      const GPtrArray *entries =
          g_hash_table_lookup(database->entries, input_real_path(arena, source));
      const Entry *entry = entries->pdata[0];
      CompileCommand command;
      if (!compile_command_read(arena, entry->json, entry->directory, &command) &&
          source_includes(arena, known, &command, source, header))
        return entries;
    }
  return NULL;
}

typedef struct {
  const char *path;
  GPtrArray *ways;
} File;

static const Configuration *configuration_around(Arena *arena, const GPtrArray *files,
                                                 const Way *lead, const char *label) {
  Configuration configuration = {arena_string_map(arena), label};
  FOR_EACH(const File, file, files) {
    Way *way = lead ? closest(file->ways, lead) : file->ways->pdata[0];
    way->is_covered = true;
    g_hash_table_insert(configuration.builds, (void *)file->path, (void *)way->build);
  }
  return arena_copy(arena, &configuration, sizeof configuration);
}

GPtrArray *database_configurations(const Database *database, char **paths) {
  Arena *arena = database->arena;
  GPtrArray *files = arena_list(arena), *configurations = arena_list(arena);
  for (char **path = paths; *path; path++) {
    File file = {input_real_path(arena, *path), NULL};
    const GPtrArray *entries = g_hash_table_lookup(database->entries, file.path);
    if (!entries && !g_str_has_suffix(file.path, ".c"))
      entries = entries_of_includer(database, file.path);
    if (!entries)
      continue;
    file.ways = ways_of(database, entries);
    if (!file.ways)
      return NULL;
    list_add(files, arena_copy(arena, &file, sizeof file));
  }
  FOR_EACH(const File, file, files)
    FOR_EACH(const Way, way, file->ways)
      if (file->ways->len > 1 && !way->is_covered)
        list_add(configurations,
                 configuration_around(arena, files, way, label_of(arena, file->ways, way)));
  if (!configurations->len)
    list_add(configurations, configuration_around(arena, files, NULL, ""));
  return configurations;
}
