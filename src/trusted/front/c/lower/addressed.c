#include "front/c/lower/addressed.h"

// The same in each lowering of the program.
static char *name_of(Arena *arena, const Variable *variable) {
  const SourceFile *file = variable->range.file;
  return arena_printf(arena, "%s %u %s", variable->name, variable->range.start,
                      file ? file->path : "");
}

bool variable_is_addressed(Lowering *lowering, const Variable *variable) {
  Loader *loader = lowering->loader;
  if (variable->in_memory || variable->kind == VARIABLE_TEMPORARY)
    return variable->in_memory;
  if (g_hash_table_size(loader->addressed_late) > 0 &&
      g_hash_table_contains(loader->addressed_late, name_of(loader->arena, variable)))
    return ((Variable *)variable)->in_memory = true;
  list_add(loader->taken_for_plain, variable);
  return false;
}

bool find_late_addresses(Loader *loader) {
  bool is_found = false;
  FOR_EACH(const Variable, variable, loader->taken_for_plain)
    if (variable->in_memory)
      is_found |= g_hash_table_add(loader->addressed_late, name_of(loader->arena, variable));
  return is_found;
}
