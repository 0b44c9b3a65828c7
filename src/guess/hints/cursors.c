// A pointer that a loop only moves stays in its block.
#include "core/print.h"
#include "hints/hints.h"

static bool is_moved(const Expr *value, const Variable *pointer) {
  while (value->kind == EXPR_ADD || value->kind == EXPR_SUBTRACT)
    value = value->operands[0];
  return value->kind == EXPR_VARIABLE && value->variable == pointer;
}

typedef struct {
  const Variable *pointer;
  bool moves, jumps;
} Cursor;

static bool follow_cursor(const Stmt *stmt, void *data) {
  Cursor *cursor = data;
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable == cursor->pointer) {
    bool moves = stmt->kind == STMT_ASSIGN && is_moved(stmt->value, cursor->pointer);
    cursor->moves |= moves;
    cursor->jumps |= !moves;
  }
  return true;
}

typedef struct {
  Arena *arena;
  GHashTable *invariants;
} Collection;

static bool add_invariants(const Stmt *stmt, void *data) {
  const Collection *collection = data;
  Arena *arena = collection->arena;
  const Loop *loop = stmt->loop;
  FOR_EACH(const Variable, variable, stmt->kind == STMT_LOOP ? loop->visible : NULL) {
    Cursor cursor = {variable, false, false};
    if (variable->type->kind == TYPE_POINTER && variable->type->element->kind != TYPE_FUNCTION &&
        variable->type->element->kind != TYPE_VOID && !variable->in_memory &&
        variable->kind != VARIABLE_GLOBAL)
      stmt_walk(stmt->body, follow_cursor, &cursor);
    if (!cursor.moves || cursor.jumps)
      continue;
    const Expr *pointer = expr_variable(arena, variable);
    const Expr *stays =
        expr_test(arena, EXPR_SAME_BLOCK, pointer, expr_at(arena, pointer, loop->entry));
    Clause *clause = clause_new(arena, GOAL_INVARIANT_INIT, stays, stmt->range);
    clause->text = expr_print(arena, stays);
    GPtrArray *clauses = g_hash_table_lookup(collection->invariants, stmt);
    if (!clauses)
      g_hash_table_insert(collection->invariants, (void *)stmt, clauses = arena_list(arena));
    list_add(clauses, clause);
  }
  return true;
}

void guess_cursors(const Program *program, const Function *function, GHashTable *invariants) {
  stmt_walk(function->body, add_invariants, &(Collection){program->arena, invariants});
}
