#include "project/selection.h"

#include <fnmatch.h>

static bool matches(char **patterns, const char *name) {
  for (; patterns && *patterns; patterns++)
    if (fnmatch(*patterns, name, 0) == 0)
      return true;
  return false;
}

bool selection_takes(Selection selection, const char *name) {
  return (!selection.only || matches(selection.only, name)) && !matches(selection.excluded, name);
}

static bool is_named(Selection selection, const char *name) {
  return selection.only && g_strv_contains((const char *const *)selection.only, name);
}

static bool is_helper(const Function *function) {
  return function->is_static && function->is_called && function->body && !function->is_library &&
         !(function->contract && !function->is_summarised &&
           list_length(function->contract->requires) > 0);
}

Selection selection_through_callers(Selection selection, const Program *program) {
  if (!selection.only)
    return selection;
  Arena *arena = program->arena;
  GPtrArray *names = arena_list(arena);
  for (char **name = selection.only; *name; name++) {
    const Function *named = program_find_function(program, *name);
    unsigned count = names->len;
    FOR_EACH(const Function, caller, named && is_helper(named) ? program->functions : NULL)
      if (function_is_reported(caller) && !is_helper(caller) &&
          g_ptr_array_find(function_reachable(arena, caller), named, NULL))
        list_add(names, caller->name);
    if (names->len == count)
      list_add(names, *name);
  }
  list_add(names, NULL);
  return (Selection){(char **)names->pdata, selection.excluded};
}

char **selection_names(Selection selection, const Program *program) {
  if (!selection.only && !selection.excluded)
    return NULL;
  GPtrArray *names = arena_list(program->arena);
  // A helper that is checked at its calls is taken only by its own name.
  FOR_EACH(const Function, function, program->functions)
    if ((function_is_reported(function) ||
         (is_named(selection, function->name) && !function->is_placeholder &&
          (function->body || function->unsupported.what))) &&
        selection_takes(selection, function->name))
      list_add(names, function->name);
  FOR_EACH(const Lemma, lemma, program->lemmas)
    if ((!lemma->is_library || is_named(selection, lemma->name)) &&
        selection_takes(selection, lemma->name))
      list_add(names, lemma->name);
  list_add(names, NULL);
  return (char **)names->pdata;
}

static bool finds_any(char *pattern, const GPtrArray *programs) {
  FOR_EACH(const Program, program, programs)
    if (selection_names((Selection){(char *[]){pattern, NULL}, NULL}, program)[0])
      return true;
  return false;
}

void selection_check(Selection selection, const GPtrArray *programs, Diagnostics *diagnostics) {
  for (char **name = selection.only; name && *name; name++) {
    if (finds_any(*name, programs))
      continue;
    const Function *function = program_find_function(programs->pdata[0], *name);
    diagnostics_add(diagnostics, SEVERITY_ERROR, "name", function ? function->range : (Range){0},
                    function ? "--function: '%s' has no body"
                             : "--function: there is no function named '%s'",
                    *name);
  }
  bool takes_any = !selection.excluded;
  FOR_EACH(const Program, program, (takes_any ? NULL : programs))
    takes_any |= selection_names(selection, program)[0] != NULL;
  if (!takes_any)
    diagnostics_add(diagnostics, SEVERITY_WARNING, "empty", (Range){0},
                    "--exclude leaves no function and no lemma");
}
