// Functions that only compute with integers, where nothing can go wrong. Their proofs have no goal,
// so they need not go through all that they call.
#include "prove/walk.h"

static bool find_more_than_arithmetic(const Expr *expr, void *found) {
  ExprKind kind = expr->kind;
  bool is_arithmetic = kind == EXPR_VARIABLE
                           ? !expr->variable->in_memory && expr->variable->kind != VARIABLE_GLOBAL
                           : kind == EXPR_INTEGER || kind == EXPR_BOOLEAN ||
                                 (kind >= EXPR_NEGATE && kind <= EXPR_CAST);
  *(bool *)found |=
      !is_arithmetic || !(type_is_integral(expr->type) || expr->type->kind == TYPE_BOOLEAN);
  return !*(bool *)found;
}

static bool find_cause_of_goals(const Stmt *stmt, void *found) {
  static const unsigned harmless = 1 << STMT_BLOCK | 1 << STMT_ASSIGN | 1 << STMT_IF |
                                   1 << STMT_LEAVE | 1 << STMT_RETURN | 1 << STMT_UNSET |
                                   1 << STMT_CALL;
  *(bool *)found |= !(harmless >> stmt->kind & 1);
  return !*(bool *)found;
}

static bool may_fail_itself(const Walk *walk, const Function *function) {
  bool may_fail = !function->body || !function_is_inlined(function) ||
                  walk_contract_of(walk, function) || function->is_library || function->presumed ||
                  function->unsupported.what || function->unsupported_contract.what;
  stmt_walk(may_fail ? NULL : function->body, find_cause_of_goals, &may_fail);
  stmt_walk_exprs(may_fail ? NULL : function->body, find_more_than_arithmetic, &may_fail);
  return may_fail;
}

bool walk_is_needless(const Walk *walk, const Function *function) {
  // Those who give no hints want states or events, and not only goals.
  if (!walk->options->hints || walk->options->trial || walk->program->checks_leaks ||
      may_fail_itself(walk, function))
    return false;
  const GPtrArray *reached = function_reachable(walk->arena, function);
  FOR_EACH(const Function, callee, reached)
    if (may_fail_itself(walk, callee))
      return false;
  return true;
}
