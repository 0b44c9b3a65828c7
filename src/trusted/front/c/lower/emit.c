// Appending core statements to the code being lowered.
#include "front/c/lower/emit.h"

#include "core/traits.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/values.h"

Stmt *c_emit(Lowering *lowering, StmtKind kind, Range range) {
  Stmt *stmt = stmt_new(lowering->arena, kind, range);
  stmt->is_ghost = lowering->is_ghost;
  list_add(lowering->out, stmt);
  return stmt;
}

Stmt *emit_assign(Lowering *lowering, const Expr *target, const Expr *value, Range range) {
  Stmt *stmt = c_emit(lowering, STMT_ASSIGN, range);
  stmt->target = target;
  stmt->value = value;
  stmt->is_synthetic =
      target->kind == EXPR_VARIABLE && target->variable->kind == VARIABLE_TEMPORARY;
  return stmt;
}

void emit_leave(Lowering *lowering, const Stmt *leaves, Range range) {
  c_emit(lowering, STMT_LEAVE, range)->leaves = leaves;
}

static void emit_clause(Lowering *lowering, GoalKind kind, const Expr *predicate, Range range,
                        const char *text) {
  Clause *clause = clause_new(lowering->arena, kind, predicate, range);
  clause->text = text;
  c_emit(lowering, STMT_ASSERT, range)->clause = clause;
}

void emit_assertion(Lowering *lowering, const Expr *predicate, Range range, const char *text) {
  emit_clause(lowering, GOAL_ASSERT, predicate, range, text);
}

void emit_check(Lowering *lowering, GoalKind kind, const Expr *predicate, Range range,
                const char *text) {
  if (c_is_constant(predicate, true) || (lowering->function && lowering->function->is_library &&
                                         library_file_is_unchecked(lowering->loader->unit->source)))
    return;
  if (kind == GOAL_INITIALIZED && lowering->loader->options->skips[CHECK_INITIALIZED])
    return;
  if (!lowering->loader->options->no_safety) {
    emit_clause(lowering, kind, predicate, range, text);
  } else if (kind != GOAL_INITIALIZED && kind != GOAL_RETURN) {
    Stmt *assumption = c_emit(lowering, STMT_ASSUME, range);
    assumption->value = predicate;
    assumption->is_synthetic = true;
  }
}

const Expr *emit_input(Lowering *lowering, const Type *type, const char *name, Range range) {
  const Expr *target = c_temporary(lowering, type, range);
  Stmt *input = c_emit(lowering, STMT_INPUT, range);
  input->target = target;
  input->text = name;
  return target;
}

static const Stmt *as_block(Lowering *lowering, GPtrArray *statements, Range range) {
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, range);
  block->statements = statements;
  block->is_ghost = lowering->is_ghost;
  return block;
}

void emit_if(Lowering *lowering, const Expr *condition, GPtrArray *statements, GPtrArray *otherwise,
             Range range) {
  if (condition->kind == EXPR_BOOLEAN) {
    FOR_EACH(const Stmt, stmt, (c_is_constant(condition, true) ? statements : otherwise))
      list_add(lowering->out, stmt);
    return;
  }
  Stmt *branch = c_emit(lowering, STMT_IF, range);
  branch->value = condition;
  branch->body = as_block(lowering, statements, range);
  branch->otherwise = list_length(otherwise) ? as_block(lowering, otherwise, range) : NULL;
}

bool only_checks(const GPtrArray *statements) {
  FOR_EACH(const Stmt, stmt, statements) {
    if (stmt->kind != STMT_ASSERT && stmt->kind != STMT_ASSUME)
      return false;
  }
  return true;
}

void emit_guarded(Lowering *lowering, const Expr *condition, const GPtrArray *checks) {
  if (c_is_constant(condition, false))
    return;
  FOR_EACH(Stmt, check, checks) {
    const Expr **predicate = check->clause ? &((Clause *)check->clause)->predicate : &check->value;
    if (!c_is_constant(condition, true))
      *predicate =
          c_make(lowering, EXPR_IMPLIES, type_boolean(), check->range, condition, *predicate);
    list_add(lowering->out, check);
  }
}

GPtrArray *begin_capture(Lowering *lowering) {
  GPtrArray *previous = lowering->out;
  lowering->out = arena_list(lowering->arena);
  return previous;
}

GPtrArray *end_capture(Lowering *lowering, GPtrArray *previous) {
  GPtrArray *captured = lowering->out;
  lowering->out = previous;
  return captured;
}

const Expr *c_temporary(Lowering *lowering, const Type *type, Range range) {
  Variable *variable =
      variable_new(lowering->arena, arena_printf(lowering->arena, "tmp%u", ++lowering->temporaries),
                   type, VARIABLE_TEMPORARY, range);
  variable->is_ghost = lowering->is_ghost;
  list_add(lowering->block->locals, variable);
  Expr *expr = expr_variable(lowering->arena, variable);
  expr->range = range;
  return expr;
}

const Expr *c_snapshot(Lowering *lowering, const Expr *value, const Type *type) {
  if (expr_is(value, TRAIT_CONSTANT) ||
      (value->kind == EXPR_VARIABLE && value->variable->kind == VARIABLE_TEMPORARY))
    return value;
  const Expr *copy = c_temporary(lowering, type, value->range);
  emit_assign(lowering, copy, value, value->range);
  return copy;
}

void c_mark_unsupported(Lowering *lowering, Range range, const char *what) {
  if (!lowering->unsupported->what)
    *lowering->unsupported = (Unsupported){what, range};
}

const Expr *unsupported_value(Lowering *lowering, const Node *node, const char *what) {
  c_mark_unsupported(lowering, node->range, what);
  return c_temporary(lowering, c_type_of(lowering, node), node->range);
}

Stmt *begin_around(Lowering *lowering, Stmt *stmt) {
  Stmt *inner = arena_copy(lowering->arena, stmt, sizeof *stmt);
  *stmt = *stmt_new(lowering->arena, STMT_BLOCK, inner->range);
  lowering->block = stmt;
  lowering->out = stmt->statements;
  lowering->is_ghost = stmt->is_ghost = inner->is_ghost;
  return inner;
}
