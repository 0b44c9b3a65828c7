// Attributes by which a function promises something to the compiler. Breaking one is a run-time
// error.
#include "front/c/finish/promises.h"

#include "front/c/link/linkage.h"
#include "front/c/link/promises.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"

typedef struct {
  Lowering lowering;
  GHashTable *checked; // Stmt: orders of evaluation share statements
} Checker;

static void emit_no_return(Lowering *lowering, Range range) {
  emit_check(lowering, GOAL_ASSERT, expr_boolean(lowering->arena, false), range,
             arena_printf(lowering->arena, "%s does not return", lowering->function->name));
}

static void emit_not_null(Lowering *lowering, const Expr *pointer, Range range, const char *what) {
  if (pointer && pointer->type->kind == TYPE_POINTER)
    emit_check(lowering, GOAL_MEMORY, c_as_condition(lowering, pointer), range,
               arena_printf(lowering->arena, "%s is not null", what));
}

static void check_return(Lowering *lowering, const Stmt *stmt) {
  const Function *function = lowering->function;
  const Promises *promises = g_hash_table_lookup(lowering->loader->promises, function);
  if (function->is_library)
    return;
  if (function->is_noreturn)
    emit_no_return(lowering, stmt->range);
  else if (promises && promises->returns_nonnull)
    emit_not_null(lowering, stmt->value, stmt->range,
                  arena_printf(lowering->arena, "the result of %s", function->name));
}

static void check_call(Lowering *lowering, const Stmt *call) {
  Loader *loader = lowering->loader;
  const Function *linked = function_linked(loader, call->callee);
  for (unsigned i = 0; i < call->arguments->len; i++)
    if (is_nonnull(loader, call->callee, i) || is_nonnull(loader, linked, i))
      emit_not_null(lowering, call->arguments->pdata[i], call->range,
                    arena_printf(lowering->arena, "argument %u of %s", i + 1, call->callee->name));
}

static bool put_checks_before(const Stmt *stmt, void *data) {
  Checker *checker = data;
  Lowering *lowering = &checker->lowering;
  if (stmt->kind != STMT_RETURN && stmt->kind != STMT_CALL)
    return !g_hash_table_contains(checker->checked, stmt);
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, stmt->range);
  lowering->out = block->statements;
  lowering->is_ghost = block->is_ghost = stmt->is_ghost;
  (stmt->kind == STMT_CALL ? check_call : check_return)(lowering, stmt);
  if (block->statements->len) {
    list_add(block->statements, arena_copy(lowering->arena, stmt, sizeof *stmt));
    *(Stmt *)stmt = *block;
    g_hash_table_add(checker->checked, (void *)stmt);
  }
  return false;
}

// Every call checks these.
static void assume_arguments(Lowering *lowering, Function *function) {
  lowering->out = arena_list(lowering->arena);
  lowering->is_ghost = function->is_ghost;
  for (unsigned i = 0; i < function->parameters->len; i++) {
    const Variable *parameter = function->parameters->pdata[i];
    if (parameter->type->kind != TYPE_POINTER || !is_nonnull(lowering->loader, function, i))
      continue;
    Stmt *assumption = c_emit(lowering, STMT_ASSUME, parameter->range);
    assumption->value = c_as_condition(lowering, expr_variable(lowering->arena, parameter));
    assumption->is_synthetic = true;
    g_ptr_array_insert(function->body->statements, 0, assumption);
  }
}

void check_promises(Loader *loader, Function *function) {
  if (!function->body || (!function->is_noreturn && !g_hash_table_size(loader->promises)))
    return;
  g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
  Checker checker = {lowering_new(loader, function, &function->unsupported), checked};
  stmt_walk(function->body, put_checks_before, &checker);
  assume_arguments(&checker.lowering, function);
  if (!function->is_noreturn || function->is_library)
    return;
  Range brace = function->body->range;
  brace.start = MAX(brace.end, 1) - 1;
  checker.lowering.out = function->body->statements;
  checker.lowering.is_ghost = function->is_ghost;
  emit_no_return(&checker.lowering, brace);
}
