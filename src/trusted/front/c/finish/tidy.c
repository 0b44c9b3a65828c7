// Lowering checks every read and every result, since it cannot know what comes later. With the
// whole program at hand this drops the checks that cannot fail, and what nothing uses.
#include "front/c/finish/tidy.h"

#include "analysis/unset.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

typedef struct {
  Loader *loader;
  const Unset *unset;
  GHashTable *is_used; // Function: those whose result something takes
  GHashTable *fused;   // Variable: temporaries that are no longer needed
  const Function *function;
} Tidy;

static bool is_needless(const Tidy *tidy, const Stmt *stmt) {
  if (stmt->kind == STMT_MARK)
    return !g_hash_table_contains(tidy->loader->used_labels, stmt->label);
  return unset_check_is_needless(tidy->unset, stmt);
}

// `tmp = f(); x = tmp;` needs no temporary if x is plain.
static bool can_fuse(const Stmt *first, const Stmt *second) {
  return (first->kind == STMT_CALL || first->kind == STMT_INPUT) && first->target &&
         second->kind == STMT_ASSIGN && second->value == first->target && !second->is_synthetic &&
         first->target->variable->kind == VARIABLE_TEMPORARY &&
         first->is_ghost == second->is_ghost && second->target->kind == EXPR_VARIABLE &&
         !second->target->variable->in_memory && !second->target->variable->is_volatile &&
         type_equal(second->target->type, first->target->type);
}

static bool prune(const Stmt *stmt, void *data) {
  Tidy *tidy = data;
  GPtrArray *statements = stmt->statements;
  unsigned kept = 0;
  FOR_EACH(Stmt, inner, statements) {
    Stmt *last = kept ? statements->pdata[kept - 1] : NULL;
    if (last && can_fuse(last, inner)) {
      // Orders of evaluation share statements, so the original stays as it is.
      last = statements->pdata[kept - 1] = arena_copy(tidy->loader->arena, last, sizeof *last);
      g_hash_table_add(tidy->fused, (void *)last->target->variable);
      last->target = inner->target;
    } else if (!is_needless(tidy, inner)) {
      statements->pdata[kept++] = inner;
    }
  }
  if (statements)
    g_ptr_array_set_size(statements, (int)kept);
  return true;
}

static bool drop_fused(const Stmt *stmt, void *fused) {
  unsigned kept = 0;
  FOR_EACH(Variable, local, stmt->locals) {
    if (!g_hash_table_contains(fused, local))
      stmt->locals->pdata[kept++] = local;
  }
  if (stmt->locals)
    g_ptr_array_set_size(stmt->locals, (int)kept);
  return true;
}

static bool find_result(const Expr *expr, void *data) {
  Tidy *tidy = data;
  if (expr->kind == EXPR_VARIABLE && expr->variable == tidy->function->result)
    g_hash_table_add(tidy->is_used, (void *)tidy->function);
  return true;
}

static void emit_missing_value(Lowering *lowering, Range range) {
  emit_check(lowering, GOAL_RETURN, expr_boolean(lowering->arena, false), range,
             arena_printf(lowering->arena, "%s returns a value", lowering->function->name));
}

static bool check_bare_return(const Stmt *stmt, void *data) {
  Lowering *lowering = data;
  if (stmt->kind != STMT_RETURN || stmt->value)
    return true;
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, stmt->range);
  lowering->out = block->statements;
  emit_missing_value(lowering, stmt->range);
  c_emit(lowering, STMT_RETURN, stmt->range);
  *(Stmt *)stmt = *block;
  return false;
}

// Callers that see only the contract count on a value.
static void require_value(Tidy *tidy, Function *function) {
  tidy->function = function;
  if (function->contract)
    contract_walk_exprs(function->contract, find_result, tidy);
  if (!g_hash_table_contains(tidy->is_used, function) || function_is_inlined(function))
    return;
  Lowering lowering = lowering_new(tidy->loader, function, &function->unsupported);
  stmt_walk(function->body, check_bare_return, &lowering);
  Range end = function->body->range;
  end.start = MAX(end.end, 1) - 1;
  lowering.out = function->body->statements;
  emit_missing_value(&lowering, end);
}

static bool find_used_result(const Stmt *stmt, void *is_used) {
  if (stmt->kind == STMT_CALL && stmt->target)
    g_hash_table_add(is_used, (void *)stmt->callee);
  return true;
}

void tidy_program(Loader *loader) {
  Arena *arena = arena_new();
  Definite definite = definite_find(arena, loader->program);
  Tidy tidy = {.loader = loader,
               .unset = unset_find(arena, loader->program, &definite),
               .is_used = arena_pointer_map(arena),
               .fused = arena_pointer_map(arena)};
  FOR_EACH(const Function, function, g_hash_table_size(definite.may_lack) ? loader->defined : NULL)
    stmt_walk(function->body, find_used_result, tidy.is_used);
  FOR_EACH(Function, function, loader->program->functions) {
    if (g_hash_table_contains(definite.may_lack, function))
      require_value(&tidy, function);
  }
  FOR_EACH(const Function, function, loader->defined) {
    g_hash_table_remove_all(tidy.fused);
    stmt_walk(function->body, prune, &tidy);
    stmt_walk(function->body, drop_fused, tidy.fused);
  }
  arena_free(arena);
}
