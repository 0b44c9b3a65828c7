// The globals that hold their initial value for ever.
#include "analysis/flows.h"

static bool may_be_constant(const Variable *global) {
  return global->initializer && !global->is_assigned && !global->is_volatile && !global->is_ghost &&
         global->range.file && !global->range.file->is_library;
}

void constants_find(const Flows *flows) {
  const Program *program = flows->regions.program;
  bool has_unread_code = false;
  FOR_EACH(const Function, function, program->functions)
    has_unread_code |= function->unsupported.what && !function->is_library;
  FOR_EACH(Variable, global, program->globals) {
    Region *region = g_hash_table_lookup(flows->globals, global);
    global->is_assigned |= (has_unread_code && (program->hides_names || global->escapes)) ||
                           region_has_part(region, REGION_WRITTEN);
    global->read_only |= global->is_static && may_be_constant(global) &&
                         !region_has_part(region, REGION_EXPOSED | REGION_LOST);
  }
}

void constants_of_closed_program(const Program *program) {
  FOR_EACH(const Function, function, program->functions) {
    if (!function->body && function->is_called && function->interface->effects.writes.everything)
      return;
  }
  FOR_EACH(Variable, global, program->globals)
    global->read_only |= may_be_constant(global) && !global->escapes;
}
