#include "core/program.h"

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

static bool collect_callee(const Stmt *stmt, void *callees) {
  if (stmt->kind == STMT_CALL && !g_ptr_array_find(callees, stmt->callee, NULL))
    list_add(callees, stmt->callee);
  return true;
}

static void mark_assigned(const Expr *place) {
  while (place->kind == EXPR_FIELD ||
         (place->kind == EXPR_INDEX && expr_member_type(place->operands[0])->kind != TYPE_POINTER))
    place = place->operands[0];
  if (place->kind == EXPR_VARIABLE && place->variable->kind == VARIABLE_GLOBAL &&
      !place->variable->in_memory)
    ((Variable *)place->variable)->is_assigned = true;
}

static void mark_frames(const Contract *contract) {
  FOR_EACH(const Frame, frame, contract ? contract->assigns : NULL)
    FOR_EACH(const Expr, location, frame->locations)
      mark_assigned(location);
}

static bool mark_targets(const Stmt *stmt, G_GNUC_UNUSED void *data) {
  if (stmt->target)
    mark_assigned(stmt->target);
  if (!stmt->body)
    mark_frames(stmt->contract);
  return true;
}

static void find_assigned_globals(const Program *program) {
  bool has_unread_code = false;
  FOR_EACH(const Function, function, program->functions) {
    has_unread_code |= function->unsupported.what && !function->is_library;
    stmt_walk(function->body, mark_targets, NULL);
    if (!function->body && !function->is_library)
      mark_frames(function->contract);
  }
  FOR_EACH(Variable, global, has_unread_code ? program->globals : NULL)
    global->is_assigned = !global->in_memory;
}

// Tarjan's strongly connected components.
typedef struct {
  GHashTable *order; // Function to its visiting number, from 1
  GPtrArray *stack;
  unsigned components;
} ComponentSearch;

static unsigned find_components(ComponentSearch *search, Function *function) {
  unsigned own = GPOINTER_TO_UINT(g_hash_table_lookup(search->order, function));
  if (own)
    return function->component ? UINT_MAX : own;
  own = g_hash_table_size(search->order) + 1;
  g_hash_table_insert(search->order, function, GUINT_TO_POINTER(own));
  unsigned base = search->stack->len, lowest = own;
  list_add(search->stack, function);
  FOR_EACH(Function, callee, function->callees) {
    unsigned reached = find_components(search, callee);
    lowest = MIN(lowest, reached);
    if (callee == function)
      function->is_recursive = true;
    else
      callee->is_called = true;
  }
  if (lowest < own)
    return lowest;
  search->components++;
  for (unsigned i = base; i < search->stack->len; i++) {
    Function *member = search->stack->pdata[i];
    member->component = search->components;
    member->is_recursive |= search->stack->len - base > 1;
  }
  g_ptr_array_set_size(search->stack, (int)base);
  return UINT_MAX;
}

void program_link(Program *program) {
  unsigned position = 0;
  FOR_EACH(Function, function, program->functions) {
    function->position = position++;
    function->callees = arena_list(program->arena);
    function->component = 0;
    stmt_walk(function->body, collect_callee, function->callees);
  }
  ComponentSearch search = {arena_pointer_map(program->arena), arena_list(program->arena), 0};
  FOR_EACH(Function, function, program->functions)
    find_components(&search, function);
  find_assigned_globals(program);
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

bool function_is_inlined(const Function *function) {
  return is_defined(function) && !function->contract && !function->is_recursive;
}

bool function_is_reported(const Function *function) {
  return is_defined(function) && !function->is_library &&
         !((function->is_static || function->has_no_other_callers) && function->is_called &&
           function_is_inlined(function));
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
