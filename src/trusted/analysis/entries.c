#include "analysis/entries.h"

static bool are_all_marked(const GPtrArray *clauses) {
  FOR_EACH(const Clause, clause, clauses) {
    if (g_strcmp0(clause->name, CONVENTION_NAME) != 0)
      return false;
  }
  return true;
}

static bool is_convention(const Contract *contract) {
  const GPtrArray *others[] = {contract->typically, contract->coverage,    contract->exits,
                               contract->assigns,   contract->allocations, contract->deallocations};
  for (unsigned i = 0; i < G_N_ELEMENTS(others); i++)
    if (list_length(others[i]) > 0)
      return false;
  return list_length(contract->requires) + list_length(contract->ensures) > 0 &&
         are_all_marked(contract->requires) && are_all_marked(contract->ensures) &&
         !contract->terminates && !contract->decreases;
}

void entries_detach_conventions(const Program *program) {
  FOR_EACH(Function, function, program->functions) {
    if (function->body && function->contract && !function->is_library &&
        !function->unsupported_contract.what && is_convention(function->contract))
      function->convention = g_steal_pointer(&function->contract);
  }
}

Function *entry_open(Program *program, Function *function) {
  Function *entry = arena_copy(program->arena, function, sizeof *function);
  entry->contract = g_steal_pointer(&entry->convention);
  entry->inner = function;
  entry->is_called = entry->is_recursive = entry->is_address_taken = false;
  entry->component = program->components->len + 1 + program->functions->len;
  program->functions->pdata[function->position] = entry;
  function->position = program->functions->len;
  function->is_inner = true;
  list_add(program->functions, function);
  return entry;
}

void entries_open_all(Program *program) {
  FOR_EACH(Function, function, program->functions) {
    // No call runs the body of a function that recurses, so each must keep to the contract.
    if (function->convention && !function->is_inner && function->is_recursive)
      function->contract = g_steal_pointer(&function->convention);
    else if (function->convention && !function->is_inner)
      entry_open(program, function);
  }
}

const char *entry_assumption(Arena *arena, const Function *function) {
  const char *text = NULL;
  FOR_EACH(const Clause, clause, function->contract ? function->contract->requires : NULL) {
    if (clause->is_conventional)
      text = arena_printf(arena, "%s\nrequires %s;", text ? text : "", clause->text);
  }
  return text ? arena_printf(arena, "outside callers of %s keep to:%s", function->name, text)
              : NULL;
}
