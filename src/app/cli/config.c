// GKeyFile would do, but it has no repeated keys, and no line numbers for its errors.
#include "cli/config.h"

#include "cli/commands.h"
#include "front/common/input.h"

#include <string.h>

#define CONFIG_NAME "proviso.ini"

typedef enum { SWITCH, TEXT, PATH, OWN_PATH, COMPILER_VALUE, COMPILER_WORDS } Form;

// The file may have come with a cloned project, so nothing that writes is here.
static const struct {
  const char *names;
  Form form;
} keys[] = {
    {" no-safety total infer auto assume-lemmas second-opinion whole-program no-cache ", SWITCH},
    {" function exclude lang ignore-flag check no-check timeout time-limit jobs ", TEXT},
    {" project ", PATH},
    {" baseline spec ", OWN_PATH}, // which --update-baseline and --apply write
    {" std target sysroot ", COMPILER_VALUE},
    {" flags ", COMPILER_WORDS},
};

static void find_config(Arena *arena, Config *config) {
  for (const char *above = "";; above = arena_printf(arena, "../%s", above)) {
    const char *path = arena_printf(arena, "%s" CONFIG_NAME, above);
    const char *folder = input_real_path(arena, above[0] ? above : ".");
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      config->path = path;
      config->folder = above[0] ? above : NULL;
    }
    if (config->path || g_str_equal(folder, "/"))
      return;
  }
}

static bool lies_inside(Arena *arena, const Config *config, const char *path) {
  g_autofree char *folder = g_build_filename(
      input_real_path(arena, config->folder ? config->folder : "."), G_DIR_SEPARATOR_S, NULL);
  bool dangles =
      g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !g_file_test(path, G_FILE_TEST_EXISTS);
  const char *real = input_real_path(arena, path);
  return !dangles && g_str_has_prefix(real, folder) && !strstr(real + strlen(folder) - 1, "/.git/");
}

static const char *take_words(Arena *arena, Config *config, const char *value) {
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(value, NULL, &words, NULL))
    return "a quote is not closed";
  for (char **word = words; *word; word++)
    list_add(config->compiler_flags, arena_strdup(arena, *word));
  return NULL;
}

// Each of these returns what is wrong, or NULL.
static const char *take_value(Arena *arena, Config *config, Form form, const char *name,
                              const char *value) {
  if (form == SWITCH) {
    bool is_on = !value || g_str_equal(value, "true");
    if (is_on)
      list_add(config->options, arena_printf(arena, "--%s", name));
    return is_on || g_str_equal(value, "false")
               ? NULL
               : arena_printf(arena, "'%s' is true or false", name);
  }
  if (!value || !value[0])
    return arena_printf(arena, "'%s' needs a value", name);
  if (form == COMPILER_WORDS)
    return take_words(arena, config, value);
  if ((form == PATH || form == OWN_PATH) && config->folder && !g_path_is_absolute(value))
    value = arena_printf(arena, "%s%s", config->folder, value);
  if (form == OWN_PATH && !lies_inside(arena, config, value))
    return arena_printf(arena, "'%s' must lie in the folder of " CONFIG_NAME ", or below", name);
  list_add(form == COMPILER_VALUE ? config->compiler_flags : config->options,
           arena_printf(arena, "--%s=%s", name, value));
  return NULL;
}

static const char *take_line(Arena *arena, Config *config, char *line) {
  if (strstr(line, "\u00a0"))
    return "this line has a no-break space; write a plain one";
  char *sign = strchr(line, '=');
  if (sign)
    *sign = '\0';
  const char *name = g_strstrip(line), *word = arena_printf(arena, " %s ", name);
  for (size_t i = 0; !strchr(name, ' ') && i < G_N_ELEMENTS(keys); i++)
    if (strstr(keys[i].names, word))
      return take_value(arena, config, keys[i].form, name, sign ? g_strstrip(sign + 1) : NULL);
  return arena_printf(arena,
                      strstr(" html sarif tests cache-dir output apply update-baseline ", word)
                          ? "'%s' writes files, so only the command line may give it"
                          : "'%s' is not an option that " CONFIG_NAME " may hold",
                      name);
}

static bool is_heading(const char *line, const char *name) {
  g_autofree char *heading = g_strdup_printf("[%s]", name);
  return g_str_equal(line, heading);
}

static bool is_known_heading(const char *line) {
  for (const Command *const *command = commands; *command; command++)
    if (is_heading(line, (*command)->name))
      return true;
  return is_heading(line, "proviso");
}

Config config_read(Arena *arena, const char *command, Diagnostics *diagnostics) {
  Config config = {.options = arena_list(arena), .compiler_flags = arena_list(arena)};
  find_config(arena, &config);
  Config others = {config.path, config.folder, arena_list(arena), arena_list(arena)};
  Config *section = &config;
  const SourceFile *file = config.path ? input_read(arena, config.path, NULL, diagnostics) : NULL;
  for (unsigned number = 1; file && number <= file->line_starts->len; number++) {
    char *line = g_strstrip(arena_strdup(arena, source_line(arena, file, number)));
    const char *problem = NULL;
    if (line[0] == '[') {
      section = is_heading(line, "proviso") || is_heading(line, command) ? &config : &others;
      problem =
          is_known_heading(line) ? NULL : "a section is [proviso], or is named after a command";
    } else if (!strchr("#;", line[0])) {
      problem = take_line(arena, section, line);
    }
    uint32_t start = g_array_index(file->line_starts, uint32_t, number - 1);
    if (problem)
      diagnostics_add(diagnostics, SEVERITY_ERROR, "config", (Range){file, start, start}, "%s",
                      problem);
  }
  return config;
}
