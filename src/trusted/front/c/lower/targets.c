#include "front/c/lower/targets.h"

#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "core/traits.h"

// Which values a search follows: those that hold a function's address, any pointer, or anything.
typedef enum { FOLLOW_CODE, FOLLOW_POINTERS, FOLLOW_ALL, FOLLOW_COUNT } Following;

typedef struct {
  const PointerFlow *flow;
  GHashTable *seen[FOLLOW_COUNT]; // Variable and Stmt
  GHashTable *functions;
  GPtrArray *casts; // Expr: conversions of the address of a function
  bool is_foreign;
} Search;

struct PointerFlow {
  Arena *arena;
  Loader *loader;
  GHashTable *sources;   // Variable to the list of Expr that it, or a part of it, is given
  GHashTable *foreign;   // Variable: those that code outside the run may set
  GHashTable *addressed; // Variable
  GHashTable *helpers;   // Function: those whose calls are all in sight
  GPtrArray *stores;     // Stmt: assignments of pointers through pointers
  GPtrArray *handed_out; // Expr: values that are not followed further
  Search escaping;       // from all of those
  const Function *function;
};

// --- Searching backwards from a value ---

static bool holds_function(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (holds_function(field->type))
      return true;
  }
  return type->kind == TYPE_ARRAY
             ? holds_function(type->element)
             : type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION;
}

static Search search_new(const PointerFlow *flow) {
  Search search = {flow, .functions = arena_pointer_map(flow->arena),
                   .casts = arena_list(flow->arena)};
  for (Following following = 0; following < FOLLOW_COUNT; following++)
    search.seen[following] = arena_pointer_map(flow->arena);
  return search;
}

static void follow(Search *search, const Expr *value, Following following);

static bool is_settled(const PointerFlow *flow, const Variable *global) {
  return global->initializer &&
         (global->read_only || (global->is_static && !global->is_volatile &&
                                !g_hash_table_contains(flow->sources, global) &&
                                !g_hash_table_contains(flow->addressed, global)));
}

static void follow_variable(Search *search, const Variable *variable, Following following) {
  const PointerFlow *flow = search->flow;
  if (!g_hash_table_add(search->seen[following], (void *)variable))
    return;
  search->is_foreign |= variable->kind == VARIABLE_GLOBAL
                            ? !is_settled(flow, variable)
                            : g_hash_table_contains(flow->foreign, variable);
  follow(search, variable->initializer, following);
  FOR_EACH(const Expr, source, (const GPtrArray *)g_hash_table_lookup(flow->sources, variable))
    follow(search, source, following);
}

static void follow_stores(Search *search, const Expr *read, Following following) {
  const Variable *variable = place_variable(read);
  if (variable &&
      (variable->read_only || !g_hash_table_contains(search->flow->addressed, variable)))
    return;
  FOR_EACH(const Stmt, store, search->flow->stores) {
    const Expr *target = store->target;
    bool may_meet =
        type_is_aggregate(target->type) || type_is_aggregate(read->type) ||
        (type_equal(target->type, read->type) &&
         (target->kind != EXPR_FIELD || read->kind != EXPR_FIELD || target->field == read->field));
    if (may_meet && g_hash_table_add(search->seen[following], (void *)store))
      follow(search, store->value, following);
  }
}

static void follow(Search *search, const Expr *value, Following following) {
  if (!value || (following == FOLLOW_CODE && !holds_function(value->type)) ||
      (following == FOLLOW_POINTERS &&
       !type_holds_pointer(search->flow->loader->program, value->type)))
    return;
  if (value->kind == EXPR_FUNCTION)
    g_hash_table_add(search->functions, (void *)value->function);
  if (value->kind == EXPR_CAST && value->operands[0]->kind == EXPR_FUNCTION)
    list_add(search->casts, value);
  if (value->kind == EXPR_CAST && type_is_integral(value->operands[0]->type))
    search->is_foreign = true;
  bool is_place = expr_is(value, TRAIT_LVALUE);
  if (is_place && following != FOLLOW_ALL)
    follow_stores(search, value, following);
  if (is_place && following != FOLLOW_ALL)
    value = place_root(value);
  if (value->kind == EXPR_VARIABLE)
    follow_variable(search, value->variable, following);
  if (value->kind == EXPR_DEREF || value->kind == EXPR_INDEX || value->kind == EXPR_CAST)
    following = MAX(following, FOLLOW_POINTERS);
  for (unsigned i = 0; i < value->count; i++)
    follow(search, value->operands[i], following);
}

// --- What is assigned and passed ---

static bool collect_callee(const Stmt *stmt, void *callees) {
  if (stmt->kind == STMT_CALL && g_hash_table_add(callees, (void *)stmt->callee))
    stmt_walk(stmt->callee->body, collect_callee, callees);
  return true;
}

static bool find_helper(const Stmt *stmt, void *data) {
  PointerFlow *flow = data;
  const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
  if (!callee || !callee->body || callee->contract || (!callee->is_static && !callee->is_library) ||
      callee->is_address_taken || callee->is_run_around_main ||
      g_hash_table_contains(flow->helpers, callee) ||
      g_ptr_array_find(flow->loader->address_taken, callee, NULL))
    return true;
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  stmt_walk(callee->body, collect_callee, reached);
  if (!g_hash_table_contains(reached, callee))
    g_hash_table_add(flow->helpers, (void *)callee);
  return true;
}

static void add_source(PointerFlow *flow, const Variable *variable, const Expr *value) {
  if (!g_hash_table_contains(flow->sources, variable))
    g_hash_table_insert(flow->sources, (void *)variable, arena_list(flow->arena));
  list_add(g_hash_table_lookup(flow->sources, variable), value);
  if (variable->kind == VARIABLE_GLOBAL)
    list_add(flow->handed_out, value);
}

static bool mark_overwritten(const Expr *expr, void *flow) {
  const Variable *variable = place_addressed(expr) ? place_variable(expr->operands[0]) : NULL;
  if (variable && !variable->read_only) {
    g_hash_table_add(((PointerFlow *)flow)->foreign, (void *)variable);
    g_hash_table_add(((PointerFlow *)flow)->addressed, (void *)variable);
  }
  return true;
}

// Also a copy or a fill, and an input.
static void note_call(PointerFlow *flow, const Stmt *call) {
  const Function *callee = call->callee;
  bool is_helper = g_hash_table_contains(flow->helpers, callee);
  for (unsigned i = 0; i < list_length(call->arguments); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (is_helper && i < callee->type->parameters->len)
      add_source(flow, callee->parameters->pdata[i], argument);
    else
      list_add(flow->handed_out, argument);
    if (callee ? !callee->body : call->kind == STMT_COPY && i == 0)
      expr_walk(argument, mark_overwritten, flow);
  }
  if (call->target && is_helper && callee->result)
    add_source(flow, call->target->variable, expr_variable(flow->arena, callee->result));
  else if (call->target)
    g_hash_table_add(flow->foreign, (void *)call->target->variable);
}

static void note_address(AccessKind kind, const Expr *place, void *flow) {
  if (kind == ACCESS_ADDRESS && place && place_variable(place))
    g_hash_table_add(((PointerFlow *)flow)->addressed, (void *)place_variable(place));
}

static bool note_statement(const Stmt *stmt, void *data) {
  PointerFlow *flow = data;
  accesses_of_statement(stmt, &(AccessVisitor){note_address, flow});
  if (stmt->kind == STMT_ASSIGN && place_variable(stmt->target)) {
    add_source(flow, place_variable(stmt->target), stmt->value);
  } else if (stmt->kind == STMT_ASSIGN) {
    list_add(flow->handed_out, stmt->value);
    if (type_holds_pointer(flow->loader->program, stmt->target->type))
      list_add(flow->stores, stmt);
  } else if (stmt->kind == STMT_RETURN && stmt->value) {
    if (g_hash_table_contains(flow->helpers, flow->function))
      add_source(flow, flow->function->result, stmt->value);
    else
      list_add(flow->handed_out, stmt->value);
  } else if (stmt->arguments || stmt->kind == STMT_INPUT) {
    note_call(flow, stmt);
  }
  return true;
}

static bool note_named(const Expr *expr, void *functions) {
  if (expr->kind == EXPR_FUNCTION)
    g_hash_table_add(functions, (void *)expr->function);
  return true;
}

static void find_escaping(PointerFlow *flow) {
  const Program *program = flow->loader->program;
  Search *search = &flow->escaping;
  *search = search_new(flow);
  FOR_EACH(const Expr, value, flow->handed_out)
    follow(search, value, FOLLOW_ALL);
  FOR_EACH(const Variable, global, program->globals) {
    if (!global->is_static || !is_settled(flow, global))
      follow_variable(search, global, FOLLOW_ALL);
  }
  FOR_EACH(const Function, function, program->functions)
    contract_walk_exprs(function->contract, note_named, search->functions);
  FOR_EACH(const LogicFunction, definition, program->logic_functions)
    expr_walk(definition->body, note_named, search->functions);
}

PointerFlow *pointer_flow_new(Arena *arena, Loader *loader) {
  PointerFlow *flow = ARENA_NEW(arena, PointerFlow);
  *flow = (PointerFlow){.arena = arena,
                        .loader = loader,
                        .sources = arena_pointer_map(arena),
                        .foreign = arena_pointer_map(arena),
                        .addressed = arena_pointer_map(arena),
                        .helpers = arena_pointer_map(arena),
                        .stores = arena_list(arena),
                        .handed_out = arena_list(arena)};
  FOR_EACH(const Function, function, loader->defined)
    stmt_walk(function->body, find_helper, flow);
  FOR_EACH(const Function, function, loader->defined) {
    flow->function = function;
    stmt_walk(function->body, note_statement, flow);
    FOR_EACH(Variable, parameter,
             (g_hash_table_contains(flow->helpers, function) ? NULL : function->parameters))
      g_hash_table_add(flow->foreign, parameter);
  }
  FOR_EACH(const IndirectCall, indirect, loader->indirect_calls)
    note_statement(indirect->call, flow);
  FOR_EACH(const Variable, global, loader->program->globals)
    accesses_of_value(global->initializer, &(AccessVisitor){note_address, flow});
  find_escaping(flow);
  return flow;
}

// --- One call ---

static bool is_same_slot(const Expr *a, const Expr *b) {
  return a->kind == EXPR_FIELD && b->kind == EXPR_FIELD ? a->field == b->field : expr_equal(a, b);
}

// Adds the functions that the precondition offers `pointer` as its values.
static void find_offered(const Expr *predicate, const Expr *pointer, GHashTable *offered) {
  for (unsigned i = 0; i < predicate->count; i++) {
    const Expr *operand = predicate->operands[i];
    if (predicate->kind == EXPR_AND || predicate->kind == EXPR_OR)
      find_offered(operand, pointer, offered);
    else if (predicate->kind == EXPR_EQUAL && operand->kind == EXPR_FUNCTION &&
             is_same_slot(predicate->operands[1 - i], pointer))
      g_hash_table_add(offered, (void *)operand->function);
  }
}

// Whether the run sets the member, and only ever to functions that it names.
static bool is_set_by_name(const PointerFlow *flow, const Expr *pointer) {
  bool is_set = false;
  FOR_EACH(const Stmt, store, pointer->kind == EXPR_FIELD ? flow->stores : NULL) {
    if (!is_same_slot(store->target, pointer))
      continue;
    if (store->value->kind != EXPR_FUNCTION)
      return false;
    is_set = true;
  }
  return is_set;
}

static void add_mistyped(const Search *search, const Type *pointer, GPtrArray *mistyped) {
  FOR_EACH(const Expr, cast, search->casts) {
    const Function *function = cast->operands[0]->function;
    if (type_equal(cast->type, pointer) && !type_equal(cast->operands[0]->type, pointer) &&
        !g_ptr_array_find(mistyped, function, NULL))
      list_add(mistyped, function);
  }
}

Targets targets_of(const PointerFlow *flow, const IndirectCall *call) {
  const Type *type = call->pointer->type;
  const Contract *contract = call->caller->contract;
  Search search = search_new(flow);
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL)
    find_offered(clause->predicate, call->pointer, search.functions);
  bool is_named = g_hash_table_size(search.functions) > 0;
  follow(&search, call->pointer, FOLLOW_CODE);
  // An invariant of its struct can confirm this.
  if (flow->loader->options->has_conventions && is_set_by_name(flow, call->pointer))
    search.is_foreign = false;
  Targets targets = {arena_list(flow->arena), arena_list(flow->arena),
                     .is_open = search.is_foreign && !is_named};
  FOR_EACH(Function, function, flow->loader->address_taken) {
    if (function->type && type_equal(function->type, type->element) &&
        (g_hash_table_contains(search.functions, function) ||
         (search.is_foreign && g_hash_table_contains(flow->escaping.functions, function))))
      list_add(targets.functions, function);
  }
  add_mistyped(&search, type, targets.mistyped);
  if (search.is_foreign)
    add_mistyped(&flow->escaping, type, targets.mistyped);
  g_ptr_array_extend(targets.functions, targets.mistyped, NULL, NULL);
  targets.is_unclear =
      !targets.is_open && !targets.functions->len && g_hash_table_size(search.functions);
  return targets;
}
