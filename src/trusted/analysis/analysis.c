#include "analysis/analysis.h"

#include "analysis/flows.h"
#include "analysis/inlining.h"

// --- The call graph ---

typedef struct {
  GPtrArray *callees;
  GHashTable *seen;
} CalleeSearch;

static bool collect_callee(const Stmt *stmt, void *data) {
  const CalleeSearch *search = data;
  if (stmt->kind == STMT_CALL && g_hash_table_add(search->seen, (void *)stmt->callee))
    list_add(search->callees, stmt->callee);
  return true;
}

// Tarjan's strongly connected components.
typedef struct {
  Program *program;
  GHashTable *order; // Function to its visiting number, from 1
  GPtrArray *stack;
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
  GPtrArray *members = arena_list(search->program->arena);
  list_add(search->program->components, members);
  for (unsigned i = base; i < search->stack->len; i++) {
    Function *member = search->stack->pdata[i];
    member->component = search->program->components->len;
    list_add(members, member);
    member->is_recursive |= search->stack->len - base > 1;
  }
  g_ptr_array_set_size(search->stack, (int)base);
  return UINT_MAX;
}

static void link_calls(Program *program) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  unsigned position = 0;
  FOR_EACH(Function, function, program->functions) {
    function->position = position++;
    function->callees = arena_list(program->arena);
    function->component = 0;
    function->interface = ARENA_NEW(program->arena, Interface);
    stmt_walk(function->body, collect_callee, &(CalleeSearch){function->callees, seen});
    g_hash_table_remove_all(seen);
  }
  program->components = arena_list(program->arena);
  ComponentSearch search = {program, seen, arena_list(program->arena)};
  FOR_EACH(Function, function, program->functions)
    find_components(&search, function);
}

// --- The whole ---

static const char lemma_views_key;

void program_summarise(Program *program) {
  link_calls(program);
  effects_find(program);
}

static void choose_views(Program *program, const Flows *flows) {
  Views lemmas = views_choose(flows);
  g_hash_table_insert(program_memo(program, &lemma_views_key), NULL,
                      arena_copy(program->arena, &lemmas, sizeof lemmas));
}

void program_review(Program *program) {
  Arena *scratch = arena_new();
  choose_views(program, flows_find(scratch, program));
  arena_free(scratch);
}

bool program_analyse(Program *program) {
  program_summarise(program);
  Arena *scratch = arena_new();
  Flows *flows = flows_find(scratch, program);
  if (const_members_refuse_writes(flows) || handles_refuse_misuse(flows)) {
    arena_free(scratch);
    return false;
  }
  choose_views(program, flows);
  inlining_mark_vast(program);
  constants_find(flows);
  doubts_find(flows);
  arena_free(scratch);
  return true;
}

const Views *views_of(const Program *program, const Function *function) {
  return function ? &function->interface->views
                  : g_hash_table_lookup(program_memo(program, &lemma_views_key), NULL);
}

// Whether code with no body is given a pointer through which it could find a function.
static bool hands_out_functions(const Program *program) {
  FOR_EACH(const Function, function, program->functions) {
    FOR_EACH(const Variable, parameter,
             function_is_opaque(function) && function->is_called ? function->parameters : NULL) {
      if (function->is_library ? parameter->type->kind == TYPE_POINTER &&
                                     parameter->type->element->kind == TYPE_FUNCTION
                               : type_holds_pointer(program, parameter->type))
        return true;
    }
  }
  return false;
}

// With no `main`, whatever nothing calls is a way in. So is what has a contract.
static void mark_dead_functions(Program *program) {
  g_autoptr(GPtrArray) live = g_ptr_array_new();
  bool has_main = false;
  FOR_EACH(const Function, function, program->functions)
    has_main |= function->is_main && function->body;
  FOR_EACH(Function, function, has_main ? program->functions : NULL) {
    function->is_dead = function->body && !function->is_library && !function->is_main &&
                        !function->contract && !function->is_run_around_main &&
                        !function->is_address_taken;
    if (!function->is_dead)
      list_add(live, function);
  }
  FOR_EACH(const Function, function, live) {
    FOR_EACH(Function, callee, function->callees) {
      if (callee->is_dead)
        list_add(live, callee);
      callee->is_dead = false;
    }
  }
}

void program_close(Program *program) {
  constants_of_closed_program(program);
  program_close_calls(program);
}

void program_close_calls(Program *program) {
  mark_dead_functions(program);
  bool hands_out = hands_out_functions(program);
  FOR_EACH(Function, function, program->functions)
    function->has_no_other_callers = function->body && !function->is_library &&
                                     function->is_called && !function->is_main &&
                                     !(hands_out && function->is_address_taken);
}
