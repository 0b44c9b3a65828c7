// The library's functions whose outcome is an input. A driver runs their models in their place, so
// that it reads what the counterexample says, and touches no file or socket.
#include "driver/writer.h"

#include <string.h>

// The one that a model has in its file, which tells the versions for two formats apart.
static const char *written_name(Writer *writer, const Function *function) {
  return range_text(writer->arena, function->range);
}

static bool collect_input(const Stmt *statement, void *inputs) {
  if (statement->kind == STMT_INPUT)
    list_add(inputs, statement);
  return true;
}

void models_find(Writer *writer) {
  writer->models = arena_list(writer->arena);
  writer->model_inputs = arena_list(writer->arena);
  FOR_EACH(const Function, function, writer->reachable) {
    if (!function->is_library || !function->contract || function->is_static || !function->body ||
        !g_str_has_suffix(function->range.file->path, ".c"))
      continue;
    unsigned before = writer->model_inputs->len;
    FOR_EACH(const Function, reached, function_reachable(writer->arena, function))
      stmt_walk(reached->is_library ? reached->body : NULL, collect_input, writer->model_inputs);
    if (writer->model_inputs->len > before)
      list_add(writer->models, function);
  }
}

const char *models_callee(Writer *writer, Native *native, const Function *function,
                          const char **declaration) {
  if (!g_ptr_array_find(writer->models, function, NULL))
    return NULL;
  const char *parameters = "", *name = WRITE("pv_model_%s", written_name(writer, function));
  FOR_EACH(const Variable, parameter, function->parameters)
    parameters = WRITE("%s%s%s", parameters, parameters[0] ? ", " : "",
                       native_declare(native, parameter->type, ""));
  const Type *result = function->result ? function->result->type : type_void();
  *declaration =
      WRITE("extern %s; ", native_declare(native, result, WRITE("%s(%s)", name, parameters)));
  return name;
}

// Every function of such a file gets another name, so that it replaces none of the real library's.
static void rename_definitions(GString *text, const SourceFile *file) {
  g_autoptr(GRegex) head = g_regex_new("^(?!static|extern)\\w[\\w ]*[ *](\\w+)\\([^;]*?\\) \\{",
                                       G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(head, file->text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_string_append_printf(text, "#define %s pv_model_%s\n", name, name);
  }
}

const char *models_text(Writer *writer, GPtrArray *folders) {
  g_autoptr(GString) names = g_string_new("// The models of the library's functions.\n");
  g_autoptr(GString) code = g_string_new(NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH(const Function, function, writer->models) {
    const SourceFile *file = function->range.file;
    if (!g_hash_table_add(seen, (void *)file))
      continue;
    rename_definitions(names, file);
    g_string_append(code, file->text);
    list_add(folders, arena_own(writer->arena, g_path_get_dirname(file->path), g_free));
  }
  // A model may be called through a pointer of the real function's type, which has a FILE in it.
  return WRITE("%s\n#ifdef __clang__\n#pragma clang attribute push("
               "__attribute__((no_sanitize(\"function\"))), apply_to = function)\n#endif\n"
               "%s\n#ifdef __clang__\n#pragma clang attribute pop\n#endif\n",
               names->str, code->str);
}
