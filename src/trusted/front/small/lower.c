// The pieces of the core language that all the small languages build.
#include "front/small/reader.h"

Clause *small_clause(SmallReader *reader, GoalKind kind, Range start) {
  reader->allows_old = kind != GOAL_REQUIRES;
  const Expr *predicate = small_expression(reader, type_boolean());
  reader->allows_old = false;
  Clause *clause = clause_new(reader->arena, kind, predicate, predicate->range);
  clause->whole = small_range_from(reader, start);
  return clause;
}

void small_contract_clause(SmallReader *reader, Contract *contract, GoalKind kind, Range start) {
  contract_add(reader->arena, contract, kind == GOAL_REQUIRES ? SLOT_REQUIRES : SLOT_ENSURES,
               small_clause(reader, kind, start), ALWAYS);
}

void small_invariant(SmallReader *reader, LoopContract *loop, Range start) {
  loop_add_invariant(reader->arena, loop, small_clause(reader, GOAL_INVARIANT_INIT, start), ALWAYS);
}

void small_assertion(SmallReader *reader, Stmt *block, ClauseRole role, Range start) {
  Clause *whole = small_clause(reader, GOAL_ASSERT, start);
  whole->role = role;
  if (role == CLAUSE_ADMIT)
    list_add(block->statements, stmt_assert(reader->arena, whole));
  else
    statements_add_clause(reader->arena, block->statements, whole, ALWAYS);
}

static bool at_tuple(const SmallReader *reader) {
  if (!small_at(reader, "("))
    return false;
  unsigned depth = 1;
  for (unsigned i = 1; depth > 0 && small_peek(reader, i)->kind != SMALL_END; i++) {
    const SmallToken *token = small_peek(reader, i);
    depth += small_token_is(token, "(");
    depth -= small_token_is(token, ")");
    if (depth == 1 && small_token_is(token, ","))
      return true;
  }
  return false;
}

Measure *small_measure(SmallReader *reader, GoalKind kind, Range start) {
  Measure *measure = ARENA_NEW(reader->arena, Measure);
  measure->components = arena_list(reader->arena);
  Range first = small_peek(reader, 0)->range;
  bool is_enclosed = at_tuple(reader) && small_accept(reader, "(");
  reader->allows_old = kind == GOAL_VARIANT;
  do
    list_add(measure->components, small_expression(reader, type_integer()));
  while (small_accept(reader, ","));
  reader->allows_old = false;
  if (is_enclosed)
    small_expect(reader, ")");
  Clause *clause = clause_new(reader->arena, kind, NULL, small_range_from(reader, first));
  clause->whole = small_range_from(reader, start);
  measure->clause = clause;
  return measure;
}

Stmt *small_emit(SmallReader *reader, Stmt *block, StmtKind kind, Range range) {
  Stmt *stmt = stmt_new(reader->arena, kind, range);
  list_add(block->statements, stmt);
  return stmt;
}

Stmt *small_block(SmallReader *reader, Range range) {
  return stmt_new(reader->arena, STMT_BLOCK, range);
}

const Expr *small_temporary(SmallReader *reader, Stmt *block, const char *stem, const Type *type,
                            Range range) {
  const char *name = stem;
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->names, stem));
  while (g_hash_table_contains(reader->names, name))
    name = arena_printf(reader->arena, "%s%u", stem, ++number);
  g_hash_table_insert(reader->names, (void *)name, NULL);
  g_hash_table_insert(reader->names, (void *)stem, GUINT_TO_POINTER(number));
  Variable *variable = variable_new(reader->arena, name, type, VARIABLE_TEMPORARY, range);
  list_add(block->locals, variable);
  return small_variable(reader, variable, range);
}

// When `expr` goes on to evaluate that operand; NULL for always.
static const Expr *reaches_operand(Arena *arena, const Expr *expr, const Expr *first,
                                   unsigned operand) {
  if (operand == 0)
    return NULL;
  switch (expr->kind) {
  case EXPR_AND:
  case EXPR_IMPLIES: return first;
  case EXPR_OR: return expr_not(arena, first);
  case EXPR_CONDITIONAL: return operand == 1 ? first : expr_not(arena, first);
  default: return NULL;
  }
}

static bool may_divide_by_zero(const Expr *expr) {
  if (expr->kind != EXPR_DIVIDE && expr->kind != EXPR_REMAINDER &&
      expr->kind != EXPR_EUCLIDEAN_DIVIDE)
    return false;
  const Expr *divisor = expr->operands[1];
  return divisor->kind != EXPR_INTEGER || mpz_sgn(divisor->integer) == 0;
}

// Adds a Clause for each division in `expr`, which asks nothing where it is not evaluated.
static void collect_divisions(Arena *arena, const Expr *expr, GPtrArray *clauses) {
  for (unsigned i = 0; i < expr->count; i++) {
    unsigned first = clauses->len;
    collect_divisions(arena, expr->operands[i], clauses);
    const Expr *premise = reaches_operand(arena, expr, expr->operands[0], i);
    for (unsigned j = first; j < clauses->len; j++) {
      Clause *clause = clauses->pdata[j];
      if (premise)
        clause->predicate = expr_test(arena, EXPR_IMPLIES, premise, clause->predicate);
      else if (expr_has_binders(expr))
        clause->predicate = expr_quantifier(arena, EXPR_FORALL, expr->binders, clause->predicate);
    }
  }
  if (!may_divide_by_zero(expr))
    return;
  const Expr *divisor = expr->operands[1];
  Clause *clause =
      clause_new(arena, GOAL_DIVISION,
                 expr_test(arena, EXPR_NOT_EQUAL, divisor, expr_small(arena, 0)), expr->range);
  clause->text = arena_printf(arena, "%s != 0", range_text(arena, divisor->range));
  list_add(clauses, clause);
}

static void check_divisions(SmallReader *reader, Stmt *block, const Expr *expr) {
  g_autoptr(GPtrArray) clauses = g_ptr_array_new();
  collect_divisions(reader->arena, expr, clauses);
  FOR_EACH(const Clause, clause, clauses) {
    if (reader->options->no_safety)
      small_emit(reader, block, STMT_ASSUME, clause->range)->value = clause->predicate;
    else
      list_add(block->statements, stmt_assert(reader->arena, clause));
  }
}

// A remainder mentions its operands twice; `results` sees to it that each call runs once.
static const Expr *evaluate(SmallReader *reader, Stmt *block, const Expr *expr,
                            GHashTable *results);

static const Stmt *evaluate_into(SmallReader *reader, const Expr *target, const Expr *expr,
                                 GHashTable *results) {
  Stmt *block = small_block(reader, expr->range);
  const Expr *value = evaluate(reader, block, expr, results);
  Stmt *assignment = stmt_assign(reader->arena, target, value, expr->range);
  assignment->is_synthetic = true;
  list_add(block->statements, assignment);
  return block;
}

static const Expr *evaluate_branches(SmallReader *reader, Stmt *block, const Expr *expr,
                                     GHashTable *results) {
  const Expr *condition = evaluate(reader, block, expr->operands[0], results);
  const Expr *then = expr->operands[1];
  const Expr *otherwise = expr->kind == EXPR_CONDITIONAL
                              ? expr->operands[2]
                              : expr_boolean(reader->arena, expr->kind != EXPR_AND);
  const Expr *target = small_temporary(reader, block, "value", expr->type, expr->range);
  Stmt *choice = small_emit(reader, block, STMT_IF, expr->operands[0]->range);
  choice->value = condition;
  choice->body = evaluate_into(reader, target, expr->kind == EXPR_OR ? otherwise : then, results);
  choice->otherwise =
      evaluate_into(reader, target, expr->kind == EXPR_OR ? then : otherwise, results);
  return target;
}

static const Expr *evaluate_operands(SmallReader *reader, Stmt *block, const Expr *expr,
                                     GHashTable *results) {
  Expr *rest = arena_copy(reader->arena, expr, sizeof *expr);
  rest->operands = ARENA_ARRAY(reader->arena, const Expr *, expr->count + 1);
  for (unsigned i = 0; i < expr->count; i++)
    rest->operands[i] = evaluate(reader, block, expr->operands[i], results);
  if (expr->kind == EXPR_APPLY)
    return reader->call(reader, block, rest);
  if (may_divide_by_zero(rest)) {
    // The operands have had their checks, so the dividend is left out.
    const Expr *operands[] = {expr_small(reader->arena, 0), rest->operands[1]};
    check_divisions(reader, block,
                    expr_new(reader->arena, rest->kind, rest->type, rest->range, 2, operands));
  }
  return rest;
}

static const Expr *evaluate(SmallReader *reader, Stmt *block, const Expr *expr,
                            GHashTable *results) {
  const Expr *result = g_hash_table_lookup(results, expr);
  if (result || small_stopped(reader))
    return result ? result : expr;
  result = expr;
  if (!expr_contains(expr, EXPR_APPLY))
    check_divisions(reader, block, expr);
  else if (expr_has_binders(expr))
    small_unsupported(reader, expr->range, "a call under a quantifier, outside an annotation");
  else if (expr->count > 1 && reaches_operand(reader->arena, expr, expr->operands[0], 1))
    result = evaluate_branches(reader, block, expr, results);
  else
    result = evaluate_operands(reader, block, expr, results);
  g_hash_table_insert(results, (void *)expr, (void *)result);
  return result;
}

const Expr *small_evaluate(SmallReader *reader, Stmt *block, const Expr *expr) {
  g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
  return evaluate(reader, block, expr, results);
}

Stmt *small_loop_test(SmallReader *reader, Stmt *loop, const Expr *condition) {
  Stmt *body = small_block(reader, loop->range);
  loop->body = body;
  if (condition->kind == EXPR_BOOLEAN && mpz_sgn(condition->integer))
    return body;
  if (!expr_contains(condition, EXPR_APPLY))
    loop->loop->condition = condition;
  const Expr *value = small_evaluate(reader, body, condition);
  Stmt *test = small_emit(reader, body, STMT_IF, condition->range);
  Stmt *leave = stmt_new(reader->arena, STMT_LEAVE, condition->range);
  leave->leaves = loop;
  leave->is_synthetic = true;
  test->value = expr_not(reader->arena, value);
  test->body = leave;
  return body;
}

Function *small_main(SmallReader *reader) {
  Range first = small_peek(reader, 0)->range;
  Function *function = program_add_function(reader->program, "main", first);
  function->extent = range_join(first, small_peek(reader, reader->tokens->len)->range);
  function->contract = contract_new(reader->arena, function->extent);
  return function;
}
