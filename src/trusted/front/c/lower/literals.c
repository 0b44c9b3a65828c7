#include "front/c/lower/literals.h"

#include "front/c/lower/emit.h"
#include "front/c/lower/placeholders.h"
#include "front/c/lower/scope.h"

typedef struct {
  Arena *arena;
  const Variable *literal;
  bool is_found;
} LiteralSearch;

static bool find_literal(const Expr *expr, void *data) {
  LiteralSearch *search = data;
  search->is_found |= expr->kind == EXPR_VARIABLE && expr->variable == search->literal;
  return true;
}

// No clause could name a compound literal, so each written frame round it gets it.
static bool add_to_frames(const Stmt *stmt, void *data) {
  LiteralSearch *search = data;
  const GPtrArray *frames = stmt->loop       ? stmt->loop->contract.assigns
                            : stmt->contract ? stmt->contract->assigns
                                             : NULL;
  search->is_found = false;
  if (frames)
    stmt_walk_exprs(stmt, find_literal, search);
  FOR_EACH(const Frame, frame, (search->is_found ? frames : NULL))
    list_add(frame->locations, expr_variable(search->arena, search->literal));
  return true;
}

void frame_literals(Lowering *lowering, unsigned known, unsigned emitted) {
  const GPtrArray *literals = lowering->scope->literals;
  for (unsigned i = known; i < list_length(literals); i++)
    for (unsigned k = emitted; k < lowering->out->len; k++)
      stmt_walk(lowering->out->pdata[k], add_to_frames,
                &(LiteralSearch){lowering->arena, literals->pdata[i], false});
}

// A branch or a loop is a block, with which the compound literals in its head die.
void lower_item(Lowering *lowering, const Node *item, Entry entry) {
  if (!item->has_literal && item->kind != NODE_GOTO_LOOP) {
    lower_or_skip(lowering, item, entry);
    return;
  }
  GPtrArray *outer = lowering->out;
  bool is_block = item->kind == CXCursor_IfStmt || item->kind == CXCursor_SwitchStmt ||
                  item->kind == CXCursor_WhileStmt || item->kind == CXCursor_DoStmt ||
                  item->kind == CXCursor_ForStmt;
  if (is_block) {
    Stmt *block = c_emit(lowering, STMT_BLOCK, item->range);
    c_scope_enter(lowering, item, block);
    lowering->out = block->statements;
  }
  unsigned emitted = lowering->out->len, known = list_length(lowering->scope->literals);
  lower_or_skip(lowering, item, entry);
  frame_literals(lowering, known, emitted);
  if (is_block)
    c_scope_leave(lowering);
  lowering->out = outer;
}
