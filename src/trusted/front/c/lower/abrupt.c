#include "front/c/lower/abrupt.h"

#include "front/c/lower/emit.h"

typedef struct {
  Lowering *lowering;
  Abrupt abrupt;
  GHashTable *checked; // Stmt: orders of evaluation share statements
} Jumps;

// A name is bound to the value, since the clause may read \result under an \at.
static const Expr *with_result(Lowering *lowering, const Expr *predicate, const Stmt *jump) {
  Arena *arena = lowering->arena;
  const Variable *result = lowering->function->result;
  if (!result || !expr_mentions(predicate, result))
    return predicate;
  if (!jump->value) {
    c_mark_unsupported(lowering, jump->range, "a `returns` clause on a return with no value");
    return expr_boolean(arena, false);
  }
  GPtrArray *binders = arena_list(arena);
  list_add(binders, variable_new(arena, result->name, result->type, VARIABLE_BOUND, result->range));
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(names, (void *)result, expr_variable(arena, binders->pdata[0]));
  Expr *let = expr_new(arena, EXPR_LET, type_boolean(), predicate->range, 2,
                       (const Expr *[]){jump->value, expr_substitute(arena, predicate, names)});
  let->binders = binders;
  return let;
}

static bool check_jump(const Stmt *stmt, void *data) {
  const Jumps *jumps = data;
  Lowering *lowering = jumps->lowering;
  const GPtrArray *assertions = stmt->kind == STMT_RETURN                   ? jumps->abrupt.returns
                                : stmt->kind != STMT_LEAVE                  ? NULL
                                : stmt->leaves == lowering->on_break.leaves ? jumps->abrupt.breaks
                                : stmt->leaves == lowering->on_continue.leaves
                                    ? jumps->abrupt.continues
                                    : NULL;
  if (list_length(assertions) == 0)
    return !g_hash_table_contains(jumps->checked, stmt);
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, stmt->range);
  block->is_ghost = stmt->is_ghost;
  FOR_EACH(const Stmt, assertion, assertions) {
    Clause *clause = arena_copy(lowering->arena, assertion->clause, sizeof *clause);
    clause->predicate = with_result(lowering, clause->predicate, stmt);
    list_add(block->statements, stmt_assert(lowering->arena, clause));
  }
  list_add(block->statements, arena_copy(lowering->arena, stmt, sizeof *stmt));
  *(Stmt *)stmt = *block;
  g_hash_table_add(jumps->checked, (void *)stmt);
  return false;
}

void check_jumps_out(Lowering *lowering, const Stmt *body, Abrupt abrupt) {
  g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
  stmt_walk(body, check_jump, &(Jumps){lowering, abrupt, checked});
}
