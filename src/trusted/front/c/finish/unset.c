// Which pointers can lead to a cell without a value. It follows the addresses of such cells through
// variables, calls and memory, in the whole program and in no particular order.
#include "front/c/finish/unset.h"

#include "core/traits.h"
#include "front/c/lower/places.h"

struct Unset {
  GHashTable *sources;   // Expr: mentions of a local at a point where it may lack a value
  GHashTable *variables; // the plain ones that may lead there, and results
  const Function *function;
  bool in_memory;     // so may a pointer that is held in memory or made from a number
  bool is_everywhere; // unset cells are copied, and so may turn up in any object
  bool has_changed;
};

// The others count as memory.
static bool is_followed(const Variable *variable) {
  return !variable->in_memory && variable->kind != VARIABLE_GLOBAL &&
         !type_is_aggregate(variable->type);
}

static bool is_plain_scalar(const Expr *place) {
  return place->kind == EXPR_VARIABLE && is_followed(place->variable);
}

static bool leads_to_unset(const Unset *unset, const Expr *value) {
  if (value->type->kind != TYPE_POINTER && value->kind != EXPR_AGGREGATE)
    return false;
  if (is_plain_scalar(value))
    return g_hash_table_contains(unset->variables, value->variable);
  if (value->kind == EXPR_ADDRESS ||
      (value->kind == EXPR_CAST && value->operands[0]->type->kind == TYPE_ARRAY))
    return place_may_be_unset(unset, value->operands[0]);
  if ((expr_is(value, TRAIT_LVALUE)) ||
      (value->kind == EXPR_CAST && value->operands[0]->type->kind != TYPE_POINTER))
    return unset->in_memory;
  for (unsigned i = 0; i < value->count; i++)
    if (leads_to_unset(unset, value->operands[i]))
      return true;
  return false;
}

bool place_may_be_unset(const Unset *unset, const Expr *place) {
  const Expr *root = place_root(place);
  if (root->kind == EXPR_DEREF || root->kind == EXPR_INDEX)
    return unset->is_everywhere || leads_to_unset(unset, root->operands[0]);
  if (root->kind == EXPR_VARIABLE)
    return g_hash_table_contains(unset->sources, root) ||
           (unset->is_everywhere && !is_plain_scalar(root));
  // A value that is made of others, such as `c ? a : b`.
  for (unsigned i = 0; i < root->count; i++)
    if (type_is_aggregate(root->operands[i]->type) && place_may_be_unset(unset, root->operands[i]))
      return true;
  return false;
}

static void raise_flag(Unset *unset, bool *flag, bool condition) {
  unset->has_changed |= condition && !*flag;
  *flag |= condition;
}

// `variable` is NULL for memory.
static void spread(Unset *unset, const Variable *variable, bool leads_there) {
  if (!variable || !is_followed(variable))
    raise_flag(unset, &unset->in_memory, leads_there);
  else if (leads_there)
    unset->has_changed |= g_hash_table_add(unset->variables, (void *)variable);
}

static bool find_leaks(const Expr *expr, void *data) {
  Unset *unset = data;
  if (expr->kind == EXPR_CAST && expr->type->kind != TYPE_POINTER)
    spread(unset, NULL, leads_to_unset(unset, expr->operands[0]));
  return true;
}

static void find_copies(Unset *unset, const Expr *value) {
  if (value->kind != EXPR_AGGREGATE)
    raise_flag(unset, &unset->is_everywhere,
               type_is_aggregate(value->type) && place_may_be_unset(unset, value));
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++)
    find_copies(unset, value->operands[i]);
}

static void hand_over(Unset *unset, const Variable *variable, const Expr *value) {
  find_copies(unset, value);
  spread(unset, variable, leads_to_unset(unset, value));
}

static void follow_call(Unset *unset, Stmt *call) {
  const Function *callee = call->callee;
  bool passes_unset = unset->in_memory || unset->is_everywhere;
  for (unsigned i = 0; i < call->arguments->len; i++) {
    const Variable *parameter = i < callee->parameters->len ? callee->parameters->pdata[i] : NULL;
    hand_over(unset, parameter, call->arguments->pdata[i]);
    passes_unset |= leads_to_unset(unset, call->arguments->pdata[i]);
  }
  call->reaches_only_set = !passes_unset;
  // Without a body it may keep or return what it is given, or hand out new memory.
  bool allocates = callee->contract && frames_name_any(callee->contract->allocations);
  bool is_loose = allocates || (!callee->body && passes_unset);
  spread(unset, NULL, is_loose);
  if (call->target)
    spread(unset, call->target->variable,
           is_loose || (!callee->body && unset->in_memory) ||
               g_hash_table_contains(unset->variables, callee->result));
}

static bool follow_statement(const Stmt *stmt, void *data) {
  Unset *unset = data;
  expr_walk(stmt->value, find_leaks, unset);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_leaks, unset);
  const Expr *target = stmt->target;
  const Variable *variable = target && target->kind == EXPR_VARIABLE ? target->variable : NULL;
  if (stmt->kind == STMT_ASSIGN)
    hand_over(unset, variable, stmt->value);
  else if (stmt->kind == STMT_RETURN && stmt->value)
    hand_over(unset, unset->function->result, stmt->value);
  else if (stmt->kind == STMT_CALL)
    follow_call(unset, (Stmt *)stmt);
  else if (stmt->kind == STMT_ALLOCATE ||
           (stmt->kind == STMT_INPUT && target->type->kind == TYPE_POINTER))
    spread(unset, variable, true);
  else if (stmt->kind == STMT_COPY)
    raise_flag(unset, &unset->is_everywhere, leads_to_unset(unset, stmt->arguments->pdata[1]));
  else if (stmt->kind == STMT_CONTRACT && !stmt->body)
    raise_flag(unset, &unset->is_everywhere, g_hash_table_size(unset->sources) > 0);
  return true;
}

Unset *unset_find(Arena *arena, const Program *program, GHashTable *sources, bool is_everywhere) {
  Unset *unset = ARENA_NEW(arena, Unset);
  *unset = (Unset){
      .sources = sources, .variables = arena_pointer_map(arena), .is_everywhere = is_everywhere};
  do {
    unset->has_changed = false;
    FOR_EACH(const Function, function, program->functions) {
      unset->function = function;
      stmt_walk(function->body, follow_statement, unset);
    }
  } while (unset->has_changed);
  return unset;
}
