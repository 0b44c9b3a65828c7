#include "front/c/build/compiler.h"

#include "front/common/input.h"

#include <glob.h>
#include <string.h>

static bool match(Arena *arena, const char *pattern, const char *text, size_t length,
                  const char *groups[3]) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) found = NULL;
  if (!g_regex_match_full(regex, text, (gssize)length, 0, 0, &found, NULL))
    return false;
  for (int i = 0; i < 3; i++) {
    g_autofree char *group = g_match_info_fetch(found, i + 1);
    groups[i] = arena_strdup(arena, group ? group : "");
  }
  return true;
}

static void read_version(const char *text, int version[3]) {
  for (unsigned i = 0; i < 3 && g_ascii_isdigit(*text); i++) {
    char *end = NULL;
    version[i] = (int)MIN(g_ascii_strtoull(text, &end, 10), G_MAXINT16);
    text = end + (*end == '.');
  }
}

// Fills in what the file name at the end of `path` tells.
static bool read_name(Arena *arena, const char *path, Compiler *compiler) {
  const char *parts[3];
  if (!match(arena,
             "(?:^|/)(?:musl-|afl-|([^/]+)-)?(gcc|clang|cc)(?:-?([0-9][0-9.]*?))?(?:-posix|-win32)?"
             "(?:\\.exe)?$",
             path, strlen(path), parts))
    return false;
  compiler->family = g_str_equal(parts[1], "clang") ? COMPILER_CLANG : COMPILER_GCC;
  if (parts[0][0])
    compiler->triple = parts[0];
  read_version(parts[2], compiler->version);
  return true;
}

// GCC keeps its own files in lib/gcc/TRIPLE/VERSION, and signs the objects among them.
static void find_version(Arena *arena, Compiler *compiler) {
  const char *major =
      compiler->version[0] < 0 ? "*" : arena_printf(arena, "{%1$d,%1$d.*}", compiler->version[0]);
  glob_t found = {0};
  glob(arena_printf(arena, "%s/lib/gcc{,-cross}/%s/%s/include", compiler->prefix,
                    compiler->triple[0] ? compiler->triple : "*", major),
       GLOB_BRACE, NULL, &found);
  if (found.gl_pathc == 1) {
    g_autofree char *folder = g_path_get_dirname(found.gl_pathv[0]);
    read_version(strrchr(folder, '/') + 1, compiler->version);
    const char *path = arena_printf(arena, "%s/crtbegin.o", folder), *parts[3];
    g_autofree char *object = NULL;
    gsize length = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &object, &length, NULL) &&
        match(arena, "GCC: \\([^\\0]*?\\) ([0-9]+\\.[0-9]+\\.[0-9]+)", object, length, parts))
      read_version(parts[0], compiler->version);
  }
  globfree(&found);
}

// Passes over the links by which a wrapper poses as the compiler.
static const char *find_program(Arena *arena, const CompileCommand *command) {
  g_autofree char *name = g_path_get_basename(command->compiler);
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
  GPtrArray *paths = arena_list(arena);
  bool is_placed = strchr(command->compiler, '/');
  if (is_placed)
    list_add(paths, input_path_from(arena, command->directory, command->compiler));
  for (char **folder = folders; *folder; folder++)
    list_add(paths, arena_printf(arena, "%s/%s", *folder, name));
  FOR_EACH(const char, path, paths) {
    const char *real = input_real_path(arena, path);
    bool exists = g_file_test(real, G_FILE_TEST_IS_REGULAR);
    if (exists && read_name(arena, real, &(Compiler){0}))
      return real;
    if (is_placed && !exists)
      return NULL;
    is_placed = false;
  }
  return NULL;
}

Compiler compiler_of(Arena *arena, const CompileCommand *command) {
  Compiler compiler = {.triple = "", .version = {-1, -1, -1}};
  if (!read_name(arena, command->compiler, &compiler))
    return compiler;
  const char *program = find_program(arena, command), *triple = compiler.triple;
  if (!program)
    return compiler;
  // `cc` is a link to either family.
  read_name(arena, program, &compiler);
  g_autofree char *bin = g_path_get_dirname(program);
  compiler.prefix = arena_own(arena, g_path_get_dirname(bin), g_free);
  if (compiler.family == COMPILER_GCC)
    find_version(arena, &compiler);
  compiler.triple = triple[0] ? triple : compiler.triple;
  return compiler;
}
