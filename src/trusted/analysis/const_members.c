// Writes through pointers that may reach a `const` member of a variable. Validity is a matter of
// whole blocks, so no check would see them. Allocated memory has no declared type, and is free.
#include "analysis/flows.h"

static bool has_const_member(const Type *type) {
  type = type_without_arrays(type);
  FOR_EACH(const Field, field, type->is_union ? NULL : type->fields) {
    if (field->is_const || has_const_member(field->type))
      return true;
  }
  return false;
}

// Maps `region` and those under it that hold an overwritten `const` member to `variable`.
static bool find_overwritten(Regions *regions, Region *region, const Type *type,
                             const Variable *variable, GHashTable *found) {
  type = type_without_arrays(type);
  bool has_one = false;
  FOR_EACH(const Field, field, type->is_union ? NULL : type->fields) {
    if (!field->is_const && !has_const_member(field->type))
      continue;
    Region *member = region_member(regions, region, type, field);
    if (field->is_const ? region_has_part(member, REGION_OVERWRITTEN)
                        : find_overwritten(regions, member, field->type, variable, found)) {
      g_hash_table_insert(found, region_find(member), (void *)variable);
      has_one = true;
    }
  }
  if (has_one)
    g_hash_table_insert(found, region_find(region), (void *)variable);
  return has_one;
}

static void search_variables(Regions *regions, GHashTable *cells, GHashTable *found) {
  GHashTableIter each;
  const Variable *variable = NULL;
  Region *region = NULL;
  g_hash_table_iter_init(&each, cells);
  while (g_hash_table_iter_next(&each, (void **)&variable, (void **)&region))
    if (variable->in_memory && !variable->read_only && has_const_member(variable->type))
      find_overwritten(regions, region, variable->type, variable, found);
}

static const Variable *variable_at_risk(const Procedure *procedure, GHashTable *found) {
  const Variable *variable = NULL;
  FOR_EACH(Region, region, procedure->regions)
    variable = variable ? variable : g_hash_table_lookup(found, region_find(region));
  FOR_EACH(const Touch, touch, procedure->body.touches)
    variable = variable ? variable : g_hash_table_lookup(found, region_find(touch->region));
  return variable;
}

bool const_members_refuse_writes(Flows *flows) {
  g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
  search_variables(&flows->regions, flows->globals, found);
  FOR_EACH(const Procedure, procedure, flows->procedures)
    search_variables(&flows->regions, procedure->cells, found);
  bool has_refused = false;
  FOR_EACH(const Procedure, procedure, g_hash_table_size(found) > 0 ? flows->procedures : NULL) {
    Function *function = (Function *)procedure->function;
    const Variable *variable = function && function->body && !function->is_library
                                   ? variable_at_risk(procedure, found)
                                   : NULL;
    if (!variable)
      continue;
    function->unsupported =
        (Unsupported){arena_printf(flows->regions.program->arena,
                                   "a write through a pointer that may reach a const member of %s",
                                   variable->name),
                      variable->range};
    has_refused = true;
  }
  return has_refused;
}
