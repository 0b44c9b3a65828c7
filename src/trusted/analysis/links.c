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

bool function_has_linked_contract(const Function *function) {
  g_autoptr(GPtrArray) definitions = g_ptr_array_new();
  contract_walk_exprs(function->contract, collect_definitions, definitions);
  stmt_walk_exprs(function->body, collect_definitions, definitions);
  bool is_found = false;
  FOR_EACH(const LogicFunction, definition, definitions) {
    g_autoptr(GPtrArray) applied = g_ptr_array_new();
    definition_walk(definition, collect_definitions, definitions);
    definition_walk(definition, collect_definitions, applied);
    if (g_ptr_array_find(applied, definition, NULL))
      definition_walk(definition, find_link, &is_found);
  }
  return is_found;
}
