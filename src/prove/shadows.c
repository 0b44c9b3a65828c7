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

bool shadow_is_needed(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments) {
  if (!walk->program->checks_initialization || walk_is_search(walk))
    return false;
  const Function *callee = call->callee;
  // It may hand back a new block, some of it unset.
  if (callee->body && frames_function_effects(walk->frames, callee).allocates &&
      !callee->is_recursive)
    return true;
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
                        const State *after, Value result) {
  if (walk->shadow && is_running(walk, call->callee)) {
    check_recursion(walk, before, call->callee);
    return after;
  }
  Shadow *outer = walk->shadow;
  GPtrArray *facts = NULL;
  if (!outer) {
    walk->shadow = ARENA_NEW(walk->arena, Shadow);
    *walk->shadow = (Shadow){arena_list(walk->arena), arena_list(walk->arena), call, walk->site, 0};
    facts = encoder_redirect_facts(walk->encoder, walk->shadow->facts);
  }
  unsigned losses = walk->losses;
  Value real = {0};
  Path returned = walk_inlined(walk, before, call, arguments, &real);
  walk->losses = losses;
  // What follows the call concerns the runs in which the body returns, with that result.
  walk_assume(walk, before, returned.guard);
  if (returned.state) {
    assume_equal(walk, before, result, real);
    walk_focus(walk, before, call->range);
    after = state_with_set_bits(walk->encoder, after, returned.state, walk->shadow->names);
  }
  if (!outer) {
    encoder_redirect_facts(walk->encoder, facts);
    list_add(walk->shadows, walk->shadow);
    walk->shadow = NULL;
  }
  return after;
}

static void collect_constants(Term term, GHashTable *seen) {
  if (!g_hash_table_add(seen, (void *)term))
    return;
  for (unsigned i = 0; i < term->count; i++)
    collect_constants(term->arguments[i], seen);
}

Term shadow_facts_for(Walk *walk, Term formula) {
  if (formula->kind == TERM_TRUE || (!walk->shadow && walk->shadows->len == 0))
    return term_bool(walk->terms, true);
  g_autoptr(GPtrArray) facts = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  collect_constants(formula, seen);
  for (unsigned i = walk->shadows->len + 1; i-- > 0;) {
    const Shadow *shadow = i == walk->shadows->len ? walk->shadow : walk->shadows->pdata[i];
    bool is_needed = shadow && shadow == walk->shadow;
    FOR_EACH(const struct TermNode, name, shadow ? shadow->names : NULL)
      is_needed |= g_hash_table_contains(seen, name);
    FOR_EACH(const struct TermNode, fact, is_needed ? shadow->facts : NULL) {
      list_add(facts, fact);
      collect_constants(fact, seen);
    }
  }
  return term_all(walk->terms, facts->len, (const Term *)facts->pdata);
}
