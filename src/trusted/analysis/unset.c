// Which pointers can lead to a cell without a value. It follows the addresses of such cells through
// variables, calls and memory, in the whole program and in no particular order.
#include "analysis/unset.h"

#include "analysis/accesses.h"
#include "analysis/interface.h"
#include "core/traits.h"

struct Unset {
  const Definite *definite;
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

static bool place_may_be_unset(const Unset *unset, const Expr *place);

static bool leads_to_unset(const Unset *unset, const Expr *value) {
  if (value->type->kind != TYPE_POINTER && value->kind != EXPR_AGGREGATE)
    return false;
  if (is_plain_scalar(value))
    return g_hash_table_contains(unset->variables, value->variable);
  if (place_addressed(value))
    return place_may_be_unset(unset, value->operands[0]);
  if ((expr_is(value, TRAIT_LVALUE)) ||
      (value->kind == EXPR_CAST && value->operands[0]->type->kind != TYPE_POINTER))
    return unset->in_memory;
  for (unsigned i = 0; i < value->count; i++)
    if (leads_to_unset(unset, value->operands[i]))
      return true;
  return false;
}

static bool place_may_be_unset(const Unset *unset, const Expr *place) {
  const Expr *root = place_root(place);
  if (root->kind == EXPR_DEREF || root->kind == EXPR_INDEX)
    return unset->is_everywhere || leads_to_unset(unset, root->operands[0]);
  if (root->kind == EXPR_VARIABLE)
    return g_hash_table_contains(unset->definite->sources, root) ||
           (unset->is_everywhere &&
            !(root->variable->kind == VARIABLE_GLOBAL && root->variable->read_only) &&
            (root->variable->in_memory || type_is_aggregate(root->type)));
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
  bool allocates = function_is_opaque(callee) && callee->interface->effects.allocates;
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
    raise_flag(unset, &unset->is_everywhere, g_hash_table_size(unset->definite->sources) > 0);
  return true;
}

// --- \initialized ---

typedef struct {
  GHashTable *seen; // LogicFunction
  bool found;
} Search;

static bool find_initialized(const Expr *expr, void *data) {
  Search *search = data;
  search->found |= expr->kind == EXPR_INITIALIZED;
  if (expr->kind == EXPR_APPLY && g_hash_table_add(search->seen, (void *)expr->logic_function)) {
    const LogicFunction *definition = expr->logic_function;
    expr_walk(definition->body, find_initialized, search);
    FOR_EACH(const Lemma, lemma, definition->cases)
      expr_walk(lemma->clause->predicate, find_initialized, search);
    FOR_EACH(const Lemma, lemma, definition->axioms)
      expr_walk(lemma->clause->predicate, find_initialized, search);
  }
  return !search->found;
}

bool expr_asks_initialized(const Expr *expr) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {seen, false};
  expr_walk(expr, find_initialized, &search);
  return search.found;
}

bool contract_asks_initialized(const Contract *contract) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {seen, false};
  contract_walk_exprs(contract, find_initialized, &search);
  return search.found;
}

// --- The whole program ---

static void mark_source(void *mention, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data) {
  ((Variable *)((const Expr *)mention)->variable)->may_be_unset = true;
}

Unset *unset_find(Arena *arena, const Program *program, const Definite *definite) {
  Unset *unset = ARENA_NEW(arena, Unset);
  *unset = (Unset){.definite = definite,
                   .variables = arena_pointer_map(arena),
                   .is_everywhere = definite->loses_track};
  // Callers come first, since most addresses go from a caller to its callee.
  do {
    unset->has_changed = false;
    for (unsigned i = program->components->len; i-- > 0;) {
      FOR_EACH(const Function, function, (const GPtrArray *)program->components->pdata[i]) {
        unset->function = function;
        stmt_walk(function->body, follow_statement, unset);
      }
    }
  } while (unset->has_changed);
  g_hash_table_foreach(definite->sources, mark_source, NULL);
  FOR_EACH(const Function, function, program->functions) {
    FOR_EACH(Variable, parameter, function->parameters)
      parameter->may_be_unset =
          unset->is_everywhere ||
          (is_followed(parameter) ? g_hash_table_contains(unset->variables, parameter)
                                  : unset->in_memory);
  }
  return unset;
}

bool unset_check_is_needless(const Unset *unset, const Stmt *stmt) {
  const Expr *checked = checked_place(stmt);
  return checked && !g_hash_table_contains(unset->definite->doubtful, stmt) &&
         !place_may_be_unset(unset, checked);
}
