#include "analysis/callers.h"

const GPtrArray *recursion_members(const Program *program, const Function *function) {
  return program->components->pdata[function->component - 1];
}

bool recursion_is_bare(const Program *program, const Function *function) {
  if (!function->is_recursive || program->language != LANGUAGE_C)
    return false;
  FOR_EACH(const Function, member, recursion_members(program, function)) {
    if (function_has_written_contract(member) || function_is_opaque(member) || member->presumed ||
        member->is_library)
      return false;
  }
  return true;
}

static bool is_enclosed(const Program *program, const Function *function) {
  if (!recursion_is_bare(program, function))
    return false;
  FOR_EACH(const Function, member, recursion_members(program, function)) {
    if (!function_has_known_callers(member))
      return false;
  }
  return true;
}

GPtrArray *recursion_entries(Arena *arena, const Program *program, const Function *function) {
  if (!is_enclosed(program, function))
    return NULL;
  GPtrArray *entries = arena_list(arena);
  g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
  g_hash_table_add(inside, (void *)function);
  // Callees come first.
  for (unsigned i = function->component - 1; i < program->components->len; i++) {
    const GPtrArray *members = program->components->pdata[i];
    FOR_EACH(const Function, caller, members) {
      bool leads_there = false;
      FOR_EACH(const Function, callee, caller->is_dead ? NULL : caller->callees)
        leads_there |= g_hash_table_contains(inside, callee);
      if (!leads_there)
        continue;
      if (is_enclosed(program, caller)) {
        FOR_EACH(Function, member, members)
          g_hash_table_add(inside, member);
      } else if (function_has_known_callers(caller) && function_is_inlined(caller)) {
        g_hash_table_add(inside, (void *)caller);
      } else if (function_is_reported(caller)) {
        list_add(entries, caller);
      } else {
        return NULL;
      }
    }
  }
  return entries->len > 0 ? entries : NULL;
}

const Function *program_find_unmodelled(const Program *program) {
  FOR_EACH(const Function, function, program->functions) {
    if (function->unsupported.what)
      return function;
  }
  return NULL;
}
