#include "analysis/disguises.h"

#include "analysis/leaves.h"

typedef struct {
  const Program *program;
  const Type *type;
  bool is_found;
} Search;

static void compare(Search *search, const Type *seen, const Type *real) {
  bool is_part = seen->kind == TYPE_STRUCT && real->size < seen->size;
  search->is_found |= type_equal(seen, search->type) && !type_equal(seen, real) && !is_part &&
                      !type_is_blind(real) && type_holds_pointer(search->program, real);
}

static bool search_expr(const Expr *expr, void *data) {
  Search *search = data;
  const Expr *operand = expr->count > 0 ? expr->operands[0] : NULL;
  if (!operand || expr->type->kind != TYPE_POINTER)
    return true;
  if ((expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) && operand->kind == EXPR_CAST &&
      operand->type->element->size == 1) { // a step in bytes, as in container_of
    expr_walk(operand->operands[0], search_expr, search);
    return false;
  }
  if (expr->kind == EXPR_CAST && operand->type->kind == TYPE_POINTER) {
    compare(search, expr->type->element, operand->type->element);
    compare(search, operand->type->element, expr->type->element);
  } else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_CAST) {
    for (; operand->kind == EXPR_FIELD && operand->field->offset == 0;
         operand = operand->operands[0])
      compare(search, expr->type->element, operand->operands[0]->type);
  }
  return true;
}

static void search_passed(Search *search, const Expr *value, const Type *as) {
  if (value->type->kind == TYPE_POINTER && as->kind == TYPE_POINTER)
    compare(search, as->element, value->type->element);
  expr_walk(value, search_expr, search);
}

static bool search_statement(const Stmt *stmt, void *data) {
  Search *search = data;
  expr_walk(stmt->target, search_expr, search);
  expr_walk(stmt->value, search_expr, search);
  // The library keeps no pointer.
  const GPtrArray *parameters =
      stmt->kind == STMT_CALL && !stmt->callee->is_library ? stmt->callee->parameters : NULL;
  for (unsigned i = 0; i < MIN(list_length(parameters), list_length(stmt->arguments)); i++)
    search_passed(search, stmt->arguments->pdata[i],
                  ((const Variable *)parameters->pdata[i])->type);
  return !search->is_found;
}

bool type_may_hide_pointers(const Program *program, const Type *type) {
  static const char memo_key;
  GHashTable *known = program_memo(program, &memo_key);
  void *answer = NULL;
  if (g_hash_table_lookup_extended(known, type, NULL, &answer))
    return answer;
  Search search = {program, type, false};
  FOR_EACH(const Function, function, program->functions)
    stmt_walk(function->is_library ? NULL : function->body, search_statement, &search);
  g_hash_table_insert(known, (void *)type, GINT_TO_POINTER(search.is_found));
  return search.is_found;
}
