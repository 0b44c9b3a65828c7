#include "analysis/links.h"

static bool find_link(const Expr *expr, void *found) {
  const Field *field = expr->kind == EXPR_FIELD ? expr->field : NULL;
  const Type *target = field && field->type->kind == TYPE_POINTER ? field->type->element : NULL;
  FOR_EACH(const Field, inner, target ? target->fields : NULL) {
    const Type *type = inner->type->kind == TYPE_ARRAY ? inner->type->element : inner->type;
    *(bool *)found |= type->kind == TYPE_POINTER && type->element == target;
  }
  return !*(bool *)found;
}

bool function_follows_links(Arena *arena, const Function *function) {
  bool is_found = false;
  const GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, each, reached)
    stmt_walk_exprs(each->is_library ? NULL : each->body, find_link, &is_found);
  return is_found || function_has_linked_contract(function);
}

static bool find_step(const Stmt *stmt, void *found) {
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
      stmt->value->kind == EXPR_FIELD)
    find_link(stmt->value, found);
  return stmt->kind != STMT_LOOP;
}

bool loop_walks_links(const Stmt *loop) {
  bool is_found = false;
  stmt_walk(loop->body, find_step, &is_found);
  return is_found;
}

static bool collect_definitions(const Expr *expr, void *definitions) {
  if (expr->kind == EXPR_APPLY && !g_ptr_array_find(definitions, expr->logic_function, NULL))
    list_add(definitions, expr->logic_function);
  return true;
}

static void definition_walk(const LogicFunction *definition, ExprVisit visit, void *data) {
  expr_walk(definition->body, visit, data);
  FOR_EACH(const Lemma, lemma, definition->cases)
    expr_walk(lemma->clause ? lemma->clause->predicate : NULL, visit, data);
}

// Visits the recursive and inductive definitions that its annotations use.
static void walk_recursions(const Function *function, ExprVisit visit, void *data) {
  g_autoptr(GPtrArray) definitions = g_ptr_array_new();
  contract_walk_exprs(function->contract, collect_definitions, definitions);
  stmt_walk_exprs(function->body, collect_definitions, definitions);
  FOR_EACH(const LogicFunction, definition, definitions) {
    g_autoptr(GPtrArray) applied = g_ptr_array_new();
    definition_walk(definition, collect_definitions, definitions);
    definition_walk(definition, collect_definitions, applied);
    if (g_ptr_array_find(applied, definition, NULL))
      definition_walk(definition, visit, data);
  }
}

bool function_has_linked_contract(const Function *function) {
  bool is_found = false;
  walk_recursions(function, find_link, &is_found);
  return is_found;
}

typedef struct {
  const Type *type;
  GPtrArray *links;
} LinkSearch;

static bool collect_links(const Expr *expr, void *data) {
  const LinkSearch *search = data;
  for (unsigned i = 0; expr->kind == EXPR_APPLY && i < expr->count; i++) {
    const Expr *link = expr->operands[i];
    if (link->kind == EXPR_FIELD && link->operands[0]->type == search->type &&
        link->type->kind == TYPE_POINTER && link->type->element == search->type &&
        !g_ptr_array_find(search->links, link->field, NULL))
      list_add(search->links, link->field);
  }
  return true;
}

GPtrArray *contract_links(Arena *arena, const Function *function, const Type *type) {
  LinkSearch search = {type, arena_list(arena)};
  walk_recursions(function, collect_links, &search);
  return search.links;
}

typedef struct {
  Arena *arena;
  const Stmt *loop;
  GPtrArray *cursors;
  const Expr *sought; // NULL once an assignment to it is found
} CursorSearch;

static bool find_assignment(const Stmt *stmt, void *data) {
  CursorSearch *search = data;
  if (search->sought && stmt->target && expr_equal(stmt->target, search->sought))
    search->sought = NULL;
  return search->sought != NULL;
}

static bool is_assigned(CursorSearch *search, const Expr *place) {
  search->sought = place;
  stmt_walk(search->loop->body, find_assignment, search);
  return !search->sought;
}

// A variable that the loop sets, or else a member of one that it does not.
static const Expr *moving_part(CursorSearch *search, const Expr *pointer) {
  const Expr *base = pointer;
  while (base->kind == EXPR_FIELD || base->kind == EXPR_DEREF)
    base = base->operands[0];
  if (base->kind != EXPR_VARIABLE ||
      !g_ptr_array_find(search->loop->loop->visible, base->variable, NULL))
    return NULL;
  if (is_assigned(search, base))
    return base->type->kind == TYPE_POINTER && base->type->element->kind == TYPE_POINTER
               ? expr_unary(search->arena, EXPR_DEREF, base->type->element, base)
               : base;
  return pointer != base && pointer->type->kind == TYPE_POINTER ? pointer : NULL;
}

static bool collect_cursor(const Expr *expr, void *data) {
  CursorSearch *search = data;
  bool is_compared = (expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL) &&
                     expr->operands[1]->kind == EXPR_VARIABLE &&
                     expr->operands[1]->type->kind == TYPE_POINTER &&
                     !is_assigned(search, expr->operands[1]);
  Cursor cursor = {moving_part(search, is_compared ? expr->operands[0] : expr),
                   is_compared ? expr->operands[1] : NULL};
  bool is_new = cursor.place != NULL;
  FOR_EACH(const Cursor, known, is_new ? search->cursors : NULL)
    is_new &= !expr_equal(known->place, cursor.place);
  if (is_new)
    list_add(search->cursors, arena_copy(search->arena, &cursor, sizeof cursor));
  return !cursor.place;
}

static bool collect_tested(const Stmt *stmt, void *data) {
  CursorSearch *search = data;
  if (stmt->kind == STMT_IF && search->cursors->len == 0)
    expr_walk(stmt->value, collect_cursor, search);
  return stmt->kind != STMT_LOOP;
}

GPtrArray *loop_cursors(Arena *arena, const Stmt *loop) {
  CursorSearch search = {arena, loop, arena_list(arena), NULL};
  expr_walk(loop->loop->condition, collect_cursor, &search);
  stmt_walk(loop->body, collect_tested, &search);
  return search.cursors;
}
