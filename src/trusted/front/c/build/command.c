#include "front/c/build/command.h"

#include "base/json.h"
#include "front/common/input.h"

#include <string.h>

enum { MOST_RESPONSE_FILES = 100 };

static bool split_entry(Arena *arena, const json_t *entry, GPtrArray *words) {
  FOR_EACH_JSON(argument, entry, "arguments") {
    if (!json_is_string(argument))
      return false;
    list_add(words, json_string_value(argument));
  }
  g_auto(GStrv) split = NULL;
  if (!words->len && g_shell_parse_argv(json_get_text(entry, "command"), NULL, &split, NULL))
    for (char **word = split; *word; word++)
      list_add(words, arena_strdup(arena, *word));
  return words->len > 0;
}

// Not a shell's rules: a backslash escapes anywhere, and there are no comments.
static GPtrArray *split_response(Arena *arena, const char *text) {
  GPtrArray *words = arena_list(arena);
  while (*(text += strspn(text, " \t\r\n\f\v"))) {
    g_autoptr(GString) word = g_string_new(NULL);
    for (char quote = 0; *text && (quote || !strchr(" \t\r\n\f\v", *text)); text++) {
      if (*text == '\\' && text[1])
        g_string_append_c(word, *++text);
      else if (quote ? *text == quote : *text == '"' || *text == '\'')
        quote = quote ? '\0' : *text;
      else
        g_string_append_c(word, *text);
    }
    list_add(words, arena_strdup(arena, word->str));
  }
  return words;
}

static const char *expand(Arena *arena, const GPtrArray *words, CompileCommand *command,
                          unsigned *file_count) {
  FOR_EACH(const char, word, words) {
    if (word[0] != '@') {
      list_add(command->words, word);
      continue;
    }
    if (++*file_count > MOST_RESPONSE_FILES)
      return arena_printf(arena, "reads more than %d response files", MOST_RESPONSE_FILES);
    const char *path = input_path_from(arena, command->directory, word + 1);
    const SourceFile *file = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                 ? input_read(arena, path, NULL, diagnostics_new(arena))
                                 : NULL;
    if (!file)
      return arena_printf(arena, "needs the response file %s, which cannot be read", path);
    const char *text = file->text + g_array_index(file->line_starts, uint32_t, 0);
    const char *problem = expand(arena, split_response(arena, text), command, file_count);
    if (problem)
      return problem;
  }
  return NULL;
}

// An assignment that compilers heed is no wrapper, and so is refused as an unknown compiler.
static bool is_wrapper(const char *word) {
  static const char *const wrappers[] = {"ccache", "sccache", "buildcache", "distcc", "icecc",
                                         "env",    "nice",    "time",       NULL};
  g_autofree char *name = g_path_get_basename(word);
  return g_strv_contains(wrappers, name) ||
         g_regex_match_simple("^(S?CCACHE_\\w+|DISTCC_\\w+|ICECC_\\w+|LC_\\w+|LANG|TMPDIR|PWD)=",
                              word, G_REGEX_RAW, 0);
}

const char *compile_command_read(Arena *arena, const json_t *entry, const char *directory,
                                 CompileCommand *command) {
  GPtrArray *words = arena_list(arena);
  if (!split_entry(arena, entry, words))
    return "needs a \"command\" or \"arguments\"";
  while (words->len && is_wrapper(words->pdata[0]))
    g_ptr_array_remove_index(words, 0);
  bool is_named = words->len && *(const char *)words->pdata[0] != '-';
  *command = (CompileCommand){directory, is_named ? g_ptr_array_steal_index(words, 0) : "cc",
                              arena_list(arena)};
  unsigned file_count = 0;
  return expand(arena, words, command, &file_count);
}
