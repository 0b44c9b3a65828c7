// What the code asserts, also through a function such as `assume` or `check`, is often an invariant
// just as it stands.
#include "infer/guesses.h"

static bool is_wrapping(const Expr *expr) {
  return expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT && !expr->type->is_signed &&
         expr->operands[0]->count == 2 && !form_is_lvalue(expr->operands[0]);
}

// An equality of unsigned sums and products holds only modulo their width. Else NULL.
static const Expr *modular_form(Arena *arena, const Expr *test) {
  if (test->kind != EXPR_EQUAL)
    return NULL;
  const Expr *wrap = is_wrapping(test->operands[0]) ? test->operands[0] : test->operands[1];
  if (!is_wrapping(wrap))
    return NULL;
  const Expr *sides[2];
  for (unsigned i = 0; i < 2; i++)
    sides[i] = expr_unary(arena, EXPR_CAST, wrap->type, form_tidy(arena, test->operands[i]));
  return expr_test(arena, EXPR_EQUAL, sides[0], sides[1]);
}

static void add_test(Guesses *guesses, const Expr *test) {
  if (expr_contains(test, EXPR_INDEX) || expr_contains(test, EXPR_AT) || form_is_deep(test))
    return;
  const Expr *modular = modular_form(guesses->arena, test);
  guess_add_whole(guesses, modular ? modular : form_tidy(guesses->arena, test), 0);
}

static bool add_assertion(const Stmt *stmt, void *guesses) {
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  FOR_EACH(const Expr, argument, stmt->arguments)
    forms_collect(argument, form_is_comparison, tests);
  if (stmt->kind == STMT_ASSERT && stmt->clause->kind == GOAL_ASSERT)
    forms_flatten(stmt->clause->predicate, EXPR_AND, tests);
  FOR_EACH(const Expr, test, tests)
    add_test(guesses, test);
  return true;
}

void guess_asserted(Guesses *guesses) {
  stmt_walk(guesses->shape->function->body, add_assertion, guesses);
}
