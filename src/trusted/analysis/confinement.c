#include "analysis/confinement.h"

#include "core/derivation.h"
#include "core/traits.h"

static const char extent_key, written_key;

typedef struct {
  Confinement confinement;
  GHashTable *written; // Clause
  ExprVisit visit;     // for each expression of the code
  bool forgets;        // the program has a loop, or a call that is not inlined
  const Expr *found;
} Survey;

static bool may_be_confined(const Survey *survey, const Expr *pointer) {
  const Type *type = expr_member_type(pointer);
  if (type->kind != TYPE_POINTER || type->element->kind == TYPE_FUNCTION)
    return false;
  PointerDerivation from = pointer_derivation(pointer);
  return !from.is_object && !from.array && from.root->kind != EXPR_NULL &&
         survey->confinement >=
             (type_may_hold_array(type->element) ? CONFINES_ANY_POINTER : CONFINES_PLAIN_POINTERS);
}

// Whether the one may get what is known of the other's object.
static bool may_borrow(const Survey *survey, const Expr *pointer, const Expr *other) {
  if (!may_be_confined(survey, pointer) || other->type->kind != TYPE_POINTER)
    return false;
  PointerDerivation far = pointer_derivation(other);
  return far.root->kind != EXPR_NULL && !expr_equal(far.root, pointer_derivation(pointer).root);
}

static bool relates_pointers(const Survey *survey, const Expr *expr) {
  return expr_is(expr, TRAIT_COMPARISON) &&
         (may_borrow(survey, expr->operands[0], expr->operands[1]) ||
          may_borrow(survey, expr->operands[1], expr->operands[0]));
}

static bool find_confined(const Expr *expr, void *data) {
  Survey *survey = data;
  if (expr->type->kind == TYPE_POINTER && pointer_derivation(expr).array)
    survey->confinement = MAX(survey->confinement, type_may_hold_array(expr->type->element)
                                                       ? CONFINES_ANY_POINTER
                                                       : CONFINES_PLAIN_POINTERS);
  return true;
}

// Whether it converts an address that is no constant to a number, or the reverse.
static bool is_numbering(const Expr *expr) {
  const Expr *from = expr->kind == EXPR_CAST ? expr->operands[0] : NULL;
  return from && !expr_is(from, TRAIT_CONSTANT) &&
         (expr->type->kind == TYPE_POINTER
              ? type_is_integral(from->type)
              : type_is_integral(expr->type) && from->type->kind == TYPE_POINTER);
}

static bool find_number(const Expr *expr, void *data) {
  Survey *survey = data;
  if (!survey->found && is_numbering(expr))
    survey->found = expr;
  return !survey->found;
}

static bool find_equation(const Expr *expr, void *data) {
  Survey *survey = data;
  bool equates = expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL;
  if (!survey->found && equates && relates_pointers(survey, expr))
    survey->found = expr;
  return find_number(expr, survey);
}

static void note_written(Survey *survey, const GPtrArray *clauses) {
  FOR_EACH(Clause, clause, clauses)
    g_hash_table_add(survey->written, clause);
}

static bool visit_code(const Stmt *stmt, void *data) {
  Survey *survey = data;
  const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
  survey->forgets |= stmt->loop || stmt->contract ||
                     (callee && !callee->is_library && !function_is_inlined(callee));
  note_written(survey, stmt->loop ? stmt->loop->contract.invariants : NULL);
  expr_walk(stmt->target, survey->visit, survey);
  expr_walk(stmt->value, survey->visit, survey);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, survey->visit, survey);
  return true;
}

void confinement_survey(Program *program) {
  if (program->skips[CHECK_SUBOBJECT])
    return;
  Survey survey = {.written = program_memo(program, &written_key), .visit = find_confined};
  FOR_EACH(const Variable, global, program->globals)
    expr_walk(global->initializer, find_confined, &survey);
  FOR_EACH(const Function, function, program->functions) {
    note_written(&survey, function->contract ? function->contract->requires : NULL);
    note_written(&survey, function->contract ? function->contract->ensures : NULL);
    stmt_walk(function->is_library ? NULL : function->body, visit_code, &survey);
  }
  g_hash_table_insert(program_memo(program, &extent_key), NULL,
                      GUINT_TO_POINTER(survey.confinement));
  survey.visit = find_equation;
  FOR_EACH(const Function, function,
           survey.confinement && survey.forgets ? program->functions : NULL) {
    if (function->is_library)
      continue;
    survey.found = NULL;
    stmt_walk(function->body, visit_code, &survey);
    stmt_walk_exprs(function->body, find_number, &survey);
    if (!function->unsupported_contract.what)
      contract_walk_exprs(function->contract, find_number, &survey);
    if (survey.found)
      program_assume(program, function, survey.found->range,
                     arena_printf(program->arena,
                                  "no pointer leaves its inner array by way of a number or an "
                                  "equality in %s",
                                  function->name));
  }
}

Confinement confinement_of(const Program *program) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(program_memo(program, &extent_key), NULL));
}

static bool find_placement(const Expr *expr, void *data) {
  Survey *survey = data;
  bool places = expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ ||
                expr->kind == EXPR_SAME_BLOCK || expr->kind == EXPR_BASE_ADDRESS ||
                expr->kind == EXPR_OFFSET || expr->kind == EXPR_SUBTRACT ||
                expr->kind == EXPR_APPLY;
  for (unsigned i = 0; places && i < expr->count; i++)
    if (expr->type->kind != TYPE_POINTER && may_be_confined(survey, expr->operands[i]))
      survey->found = expr;
  if (relates_pointers(survey, expr) || is_numbering(expr))
    survey->found = expr;
  return !survey->found;
}

const char *confinement_assumption(const Program *program, const GPtrArray *clauses) {
  Survey survey = {confinement_of(program), .written = program_memo(program, &written_key)};
  FOR_EACH(const Clause, clause, survey.confinement ? clauses : NULL) {
    if (!g_hash_table_contains(survey.written, clause))
      expr_walk(clause->predicate, find_placement, &survey);
  }
  return survey.found ? "no pointer leaves its inner array by way of what is inferred here" : NULL;
}
