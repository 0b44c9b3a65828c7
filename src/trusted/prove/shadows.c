// A contract does not say which cells a callee reads or sets, but its body does. So when a callee
// can reach unset memory, its body is run beside its contract. What that run finds serves only the
// goals about initialisation, so every other goal is still proved from the contract alone.
#include "prove/walk.h"

static bool holds_pointer(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (holds_pointer(field->type))
      return true;
  }
  return type->kind == TYPE_POINTER || (type->kind == TYPE_ARRAY && holds_pointer(type->element));
}

static bool find_loaded_pointer(const Expr *expr, void *found) {
  bool is_read = expr->kind == EXPR_DEREF || expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX ||
                 (expr->kind == EXPR_VARIABLE &&
                  (expr->variable->in_memory || expr->variable->kind == VARIABLE_GLOBAL));
  bool is_made = expr->kind == EXPR_CAST && type_is_integral(expr->operands[0]->type) &&
                 expr->operands[0]->kind != EXPR_INTEGER;
  *(bool *)found |= (is_read || is_made) && expr->type->kind == TYPE_POINTER;
  return true;
}

// Whether the callee can come by a pointer that it was not passed.
static bool loads_pointers(Walk *walk, const Function *callee) {
  bool found = false;
  const GPtrArray *reached = function_reachable(walk->arena, callee);
  FOR_EACH(const Function, each, reached) {
    found |=
        !each->body && (!each->contract || (each->result && holds_pointer(each->result->type)));
    if (!found)
      stmt_walk_exprs(each->body, find_loaded_pointer, &found);
    if (!found && !each->body)
      contract_walk_exprs(each->contract, find_loaded_pointer, &found);
  }
  return found;
}

typedef struct {
  GHashTable *whole;  // the Variable that are assigned as a whole
  GPtrArray *sources; // Expr: the aggregates that are copied, or the pointers that bytes come from
  GPtrArray *callees;
} Copies;

static void add_if_aggregate(Copies *copies, const Expr *value) {
  if (value && type_is_aggregate(value->type) && value->kind != EXPR_AGGREGATE)
    list_add(copies->sources, value);
  for (unsigned i = 0; value && value->kind == EXPR_AGGREGATE && i < value->count; i++)
    add_if_aggregate(copies, value->operands[i]);
}

static bool collect_copies(const Stmt *stmt, void *data) {
  Copies *copies = data;
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE)
    g_hash_table_add(copies->whole, (void *)stmt->target->variable);
  add_if_aggregate(copies, stmt->value);
  FOR_EACH(const Expr, argument, stmt->arguments)
    add_if_aggregate(copies, argument);
  if (stmt->kind == STMT_COPY)
    list_add(copies->sources, stmt->arguments->pdata[1]);
  if (stmt->kind == STMT_CALL && !g_ptr_array_find(copies->callees, stmt->callee, NULL))
    list_add(copies->callees, stmt->callee);
  return true;
}

static Copies copies_in(Walk *walk, const Stmt *stmt) {
  Copies copies = {arena_pointer_map(walk->arena), arena_list(walk->arena),
                   arena_list(walk->arena)};
  stmt_walk(stmt, collect_copies, &copies);
  FOR_EACH(const Function, callee, copies.callees)
    stmt_walk(callee->body, collect_copies, &copies);
  return copies;
}

bool shadow_copies_aggregates(Walk *walk, const Stmt *stmt) {
  return copies_in(walk, stmt).sources->len > 0;
}

typedef struct {
  GHashTable *whole;
  bool found;
} PieceSearch;

static bool find_piecemeal_local(const Expr *expr, void *data) {
  PieceSearch *search = data;
  search->found |= expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_LOCAL &&
                   type_is_aggregate(expr->type) &&
                   !g_hash_table_contains(search->whole, expr->variable);
  return true;
}

// Whether it copies out of a local aggregate that is set piece by piece.
static bool may_hand_out_unset(Walk *walk, const Function *callee) {
  void *known = g_hash_table_lookup(walk->hands_out_unset, callee);
  if (known)
    return known == callee;
  Copies copies = copies_in(walk, callee->body);
  PieceSearch search = {copies.whole, false};
  FOR_EACH(const Expr, source, copies.sources)
    expr_walk(source, find_piecemeal_local, &search);
  g_hash_table_insert(walk->hands_out_unset, (void *)callee, search.found ? (void *)callee : walk);
  return search.found;
}

void shadow_check_promised_reads(Walk *walk, Path path, const Stmt *call, Scope scope) {
  const Contract *contract = walk_contract_of(walk, call->callee);
  FOR_EACH(const Clause, clause, contract && call->callee->is_library ? contract->requires : NULL) {
    walk_focus(walk, path, call->range);
    Term reads = encode_as_reads(walk->encoder, scope, clause->predicate);
    if (reads != encode_term(walk->encoder, scope, clause->predicate))
      walk_oblige(walk, path, (Goal){.kind = GOAL_INITIALIZED, .statement = call}, reads, true);
  }
}

bool shadow_is_needed(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments) {
  if (!walk->program->checks_initialization || walk_is_search(walk))
    return false;
  const Function *callee = call->callee;
  // It may hand back a new block or a copy of a local, some of it unset.
  if (callee->body && !callee->is_library && !callee->is_recursive &&
      (frames_function_effects(walk->frames, callee).allocates || may_hand_out_unset(walk, callee)))
    return true;
  if (call->reaches_only_set)
    return false;
  bool passes_pointers_inside = false;
  FOR_EACH(const Value, argument, arguments) {
    if (!value_is_all_set(*argument) ||
        (argument->type->kind == TYPE_POINTER &&
         state_may_reach_unset(walk->encoder, path.state, argument)))
      return true;
    passes_pointers_inside |= argument->type->kind != TYPE_POINTER && holds_pointer(argument->type);
  }
  return state_may_reach_unset(walk->encoder, path.state, NULL) &&
         (passes_pointers_inside ||
          (state_may_hold_own_address(walk->encoder, path.state) && loads_pointers(walk, callee)));
}

static bool is_running(const Walk *walk, const Function *function) {
  for (const Activation *each = walk->activation; each && each->caller; each = each->caller)
    if (each->function == function)
      return true;
  return false;
}

static bool find_memory_check(const Expr *expr, void *found) {
  const Expr *read = expr->kind == EXPR_IS_SET ? expr->operands[0] : NULL;
  *(bool *)found |= read && read->kind != EXPR_VARIABLE;
  return true;
}

// A recursion cannot be run to its end. It is harmless if it reads no memory, and sets nothing.
static void check_recursion(Walk *walk, Path path, const Function *callee) {
  bool reads = false;
  const GPtrArray *reached = function_reachable(walk->arena, callee);
  FOR_EACH(const Function, each, reached)
    stmt_walk_exprs(each->body, find_memory_check, &reads);
  if (reads)
    walk_oblige(walk, path, (Goal){.kind = GOAL_INITIALIZED}, term_bool(walk->terms, false), false);
}

static void assume_equal(Walk *walk, Path path, Value a, Value b) {
  for (unsigned i = 0; a.type && b.type && i < a.count; i++)
    if (a.parts[i]->sort->kind != SORT_ARRAY)
      walk_assume(walk, path, term_equal(a.parts[i], b.parts[i]));
}

const State *shadow_run(Walk *walk, Path before, const Stmt *call, const GPtrArray *arguments,
                        const State *after, Value *result) {
  if (walk->shadow && is_running(walk, call->callee)) {
    check_recursion(walk, before, call->callee);
    return after;
  }
  Shadow *outer = walk->shadow;
  GPtrArray *facts = NULL;
  if (!outer) {
    walk->shadow = ARENA_NEW(walk->arena, Shadow);
    *walk->shadow = (Shadow){arena_list(walk->arena),
                             arena_list(walk->arena),
                             call,
                             walk->site,
                             may_hand_out_unset(walk, call->callee),
                             0};
    facts = encoder_redirect_facts(walk->encoder, walk->shadow->facts);
  }
  unsigned losses = walk->losses;
  Value real = {0};
  Path returned = walk_inlined(walk, before, call, arguments, &real);
  walk->losses = losses;
  // What follows the call concerns the runs in which the body returns, with that result.
  walk_assume(walk, before, returned.guard);
  if (returned.state) {
    assume_equal(walk, before, *result, real);
    walk_focus(walk, before, call->range);
    if (result->type && type_is_aggregate(result->type))
      *result = value_with_set_bits(walk->encoder, *result, real, walk->shadow->names);
    after = state_with_set_bits(walk->encoder, after, returned.state, walk->shadow->names);
  }
  if (!outer) {
    encoder_redirect_facts(walk->encoder, facts);
    list_add(walk->shadows, walk->shadow);
    walk->shadow = NULL;
  }
  return after;
}

// Returns whether it met a row of set bits that ordinary facts define, from who knows what.
static bool collect_constants(Term term, GHashTable *seen) {
  if (!g_hash_table_add(seen, (void *)term))
    return false;
  const Sort *cell = term->sort;
  while (cell->kind == SORT_ARRAY)
    cell = cell->element;
  bool has_defined_row = term->kind == TERM_APPLY && term->symbol->origin == NULL &&
                         term->sort->kind == SORT_ARRAY && cell->kind == SORT_BOOL;
  for (unsigned i = 0; i < term->count; i++)
    has_defined_row |= collect_constants(term->arguments[i], seen);
  return has_defined_row;
}

Term shadow_facts_for(Walk *walk, Term formula) {
  if (formula->kind == TERM_TRUE || (!walk->shadow && walk->shadows->len == 0))
    return term_bool(walk->terms, true);
  g_autoptr(GPtrArray) facts = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  bool needs_all = collect_constants(formula, seen);
  for (unsigned i = walk->shadows->len + 1; i-- > 0;) {
    const Shadow *shadow = i == walk->shadows->len ? walk->shadow : walk->shadows->pdata[i];
    bool is_needed = shadow && shadow == walk->shadow;
    FOR_EACH(const struct TermNode, name, shadow ? shadow->names : NULL)
      is_needed |= needs_all || g_hash_table_contains(seen, name);
    FOR_EACH(const struct TermNode, fact, is_needed ? shadow->facts : NULL) {
      list_add(facts, fact);
      collect_constants(fact, seen);
    }
  }
  return term_all(walk->terms, facts->len, (const Term *)facts->pdata);
}
