// Writes through pointers that may reach a `const` member of a variable. Validity is a matter of
// whole blocks, so no check would see them. Allocated memory has no declared type, and is free.
#include "analysis/const_members.h"

#include "analysis/flows.h"

static const char volatile_key;

void const_members_note_volatile(const Program *program, const Variable *variable) {
  g_hash_table_add(program_memo(program, &volatile_key), (void *)variable);
}

static bool has_const_member(const Type *type) {
  type = type_without_arrays(type);
  FOR_EACH(const Field, field, type->is_union ? NULL : type->fields) {
    if (field->is_const || has_const_member(field->type))
      return true;
  }
  return false;
}

// The flags of a region that may be overwritten. A pointer that went through a number or a union
// may be any that comes back.
static unsigned risky_flags(const Flows *flows) {
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    FOR_EACH(Region, region, procedure->regions) {
      if ((region_find(region)->flags & (REGION_FROM_NUMBER | REGION_DISGUISED)) &&
          region_has_part(region, REGION_OVERWRITTEN))
        return REGION_OVERWRITTEN | REGION_DISGUISED;
    }
  }
  return REGION_OVERWRITTEN;
}

// Maps `region` and those under it that hold a `const` member with a `risky` flag to `variable`.
static bool find_overwritten(Regions *regions, Region *region, const Type *type,
                             const Variable *variable, unsigned risky, GHashTable *found) {
  type = type_without_arrays(type);
  bool has_one = false;
  FOR_EACH(const Field, field, type->is_union ? NULL : type->fields) {
    if (!field->is_const && !has_const_member(field->type))
      continue;
    Region *member = region_member(regions, region, type, field);
    if (field->is_const ? region_has_part(member, risky) ||
                              (region_find(region)->flags & risky & REGION_DISGUISED)
                        : find_overwritten(regions, member, field->type, variable, risky, found)) {
      g_hash_table_insert(found, region_find(member), (void *)variable);
      has_one = true;
    }
  }
  if (has_one)
    g_hash_table_insert(found, region_find(region), (void *)variable);
  return has_one;
}

static void search_variables(Regions *regions, GHashTable *cells, unsigned risky,
                             GHashTable *found) {
  GHashTableIter each;
  const Variable *variable = NULL;
  Region *region = NULL;
  g_hash_table_iter_init(&each, cells);
  while (g_hash_table_iter_next(&each, (void **)&variable, (void **)&region))
    if (g_hash_table_contains(program_memo(regions->program, &volatile_key), variable) &&
        region_has_part(region, risky))
      g_hash_table_insert(found, region_find(region), (void *)variable);
    else if (variable->in_memory && !variable->read_only && has_const_member(variable->type))
      find_overwritten(regions, region, variable->type, variable, risky, found);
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
  unsigned risky = risky_flags(flows);
  search_variables(&flows->regions, flows->globals, risky, found);
  FOR_EACH(const Procedure, procedure, flows->procedures)
    search_variables(&flows->regions, procedure->cells, risky, found);
  bool has_refused = false;
  FOR_EACH(const Procedure, procedure, g_hash_table_size(found) > 0 ? flows->procedures : NULL) {
    Function *function = (Function *)procedure->function;
    const Variable *variable = function && function->body && !function->is_library
                                   ? variable_at_risk(procedure, found)
                                   : NULL;
    if (!variable)
      continue;
    function->unsupported = (Unsupported){
        arena_printf(flows->regions.program->arena,
                     "a write through a pointer that may reach a const %s %s",
                     variable->is_volatile ? "volatile object," : "member of", variable->name),
        variable->range};
    has_refused = true;
  }
  return has_refused;
}
