#include "core/program.h"

#include "core/visits.h"

#include <string.h>

Program *program_new(Arena *arena, Language language) {
  Program *program = ARENA_NEW(arena, Program);
  *program = (Program){
      .arena = arena,
      .language = language,
      .target = {.pointer_size = sizeof(void *), .is_host = true},
      .files = arena_list(arena),
      .globals = arena_list(arena),
      .functions = arena_list(arena),
      .logic_functions = arena_list(arena),
      .lemmas = arena_list(arena),
      .assumptions = arena_list(arena),
      .visits = visit_record_new(arena),
      .memo = arena_pointer_map(arena),
      .exit_status =
          variable_new(arena, "\\exit_status", type_integer(), VARIABLE_RESULT, (Range){0}),
  };
  return program;
}

Function *program_add_function(Program *program, const char *name, Range range) {
  Function *function = ARENA_NEW(program->arena, Function);
  function->name = arena_strdup(program->arena, name);
  function->range = function->extent = range;
  function->parameters = arena_list(program->arena);
  list_add(program->functions, function);
  return function;
}

void program_assume(Program *program, const Function *function, Range range, const char *text) {
  Assumption *assumption = ARENA_NEW(program->arena, Assumption);
  *assumption = (Assumption){arena_strdup(program->arena, text), range, function};
  list_add(program->assumptions, assumption);
}

const Function *program_find_function(const Program *program, const char *name) {
  const Function *found = NULL;
  FOR_EACH(const Function, function, program->functions) {
    if (strcmp(function->name, name) == 0 && (!found || (function->body && !found->body)))
      found = function;
  }
  return found;
}

static bool is_defined(const Function *function) {
  return function->body || function->unsupported.what;
}

bool function_is_gap(const Function *function) {
  return function->is_placeholder && function->unsupported.what;
}

bool function_is_inlined(const Function *function) {
  return is_defined(function) && !function->contract && !function->is_recursive &&
         !function->is_too_large;
}

bool function_is_opaque(const Function *function) {
  return !function->body || function->unsupported.what ||
         (function->is_library && function->contract);
}

bool function_has_written_contract(const Function *function) {
  return function->contract && !function->contract->is_inferred;
}

bool function_has_known_callers(const Function *function) {
  return function->is_called && !function->is_run_around_main &&
         ((function->is_static && !function->is_address_taken) || function->has_no_other_callers);
}

bool function_is_reported(const Function *function) {
  return is_defined(function) && !function->is_library && !function->is_placeholder &&
         !(function->is_inner && !function->is_summarised) && !function->is_dead &&
         !(function_has_known_callers(function) && function_is_inlined(function));
}

GPtrArray *function_reachable(Arena *arena, const Function *function) {
  GPtrArray *reached = arena_list(arena);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  list_add(reached, function);
  g_hash_table_add(seen, (void *)function);
  FOR_EACH(const Function, caller, reached) {
    FOR_EACH(Function, callee, caller->callees) {
      if (g_hash_table_add(seen, callee))
        list_add(reached, callee);
    }
  }
  return reached;
}

GHashTable *program_memo(const Program *program, const void *key) {
  GHashTable *table = g_hash_table_lookup(program->memo, key);
  if (!table) {
    table = arena_pointer_map(program->arena);
    g_hash_table_insert(program->memo, (void *)key, table);
  }
  return table;
}
