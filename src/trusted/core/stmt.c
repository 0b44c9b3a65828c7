#include "core/stmt.h"

#include "core/program.h"

static const Label *label_new(Arena *arena, const char *name) {
  Label *label = ARENA_NEW(arena, Label);
  label->name = name;
  return label;
}

Stmt *stmt_new(Arena *arena, StmtKind kind, Range range) {
  Stmt *stmt = ARENA_NEW(arena, Stmt);
  stmt->kind = kind;
  stmt->range = range;
  if (kind == STMT_BLOCK) {
    stmt->statements = arena_list(arena);
    stmt->locals = arena_list(arena);
  } else if (kind == STMT_LOOP) {
    stmt->loop = ARENA_NEW(arena, Loop);
    stmt->loop->entry = label_new(arena, "LoopEntry");
    stmt->loop->current = label_new(arena, "LoopCurrent");
  }
  return stmt;
}

Stmt *stmt_assign(Arena *arena, const Expr *target, const Expr *value, Range range) {
  Stmt *stmt = stmt_new(arena, STMT_ASSIGN, range);
  stmt->target = target;
  stmt->value = value;
  return stmt;
}

Stmt *stmt_assert(Arena *arena, const Clause *clause) {
  Stmt *stmt = stmt_new(arena, STMT_ASSERT, clause->range);
  stmt->clause = clause;
  return stmt;
}

void stmt_walk(const Stmt *stmt, StmtVisit visit, void *data) {
  if (!stmt || !visit(stmt, data))
    return;
  FOR_EACH(const Stmt, inner, stmt->statements)
    stmt_walk(inner, visit, data);
  stmt_walk(stmt->body, visit, data);
  stmt_walk(stmt->otherwise, visit, data);
}

typedef struct {
  ExprVisit visit;
  void *data;
} ExprWalk;

static void walk_list(const GPtrArray *exprs, const ExprWalk *walk) {
  FOR_EACH(const Expr, expr, exprs)
    expr_walk(expr, walk->visit, walk->data);
}

static void walk_clauses(const GPtrArray *clauses, const ExprWalk *walk) {
  FOR_EACH(const Clause, clause, clauses)
    expr_walk(clause->predicate, walk->visit, walk->data);
}

static void walk_frames(const GPtrArray *frames, const ExprWalk *walk) {
  FOR_EACH(const Frame, frame, frames) {
    expr_walk(frame->condition, walk->visit, walk->data);
    walk_list(frame->locations, walk);
  }
}

void contract_walk_exprs(const Contract *contract, ExprVisit visit, void *data) {
  if (!contract)
    return;
  ExprWalk walk = {visit, data};
  walk_clauses(contract->requires, &walk);
  walk_clauses(contract->typically, &walk);
  walk_clauses(contract->coverage, &walk);
  walk_clauses(contract->ensures, &walk);
  walk_clauses(contract->exits, &walk);
  walk_frames(contract->assigns, &walk);
  walk_frames(contract->allocations, &walk);
  walk_frames(contract->deallocations, &walk);
  if (contract->terminates)
    expr_walk(contract->terminates->predicate, visit, data);
  if (contract->decreases)
    walk_list(contract->decreases->components, &walk);
}

void stmt_walk_annotations(const Stmt *stmt, ExprVisit visit, void *data) {
  const ExprWalk walk = {visit, data};
  if (stmt->clause)
    expr_walk(stmt->clause->predicate, visit, data);
  contract_walk_exprs(stmt->contract, visit, data);
  if (stmt->loop) {
    const LoopContract *contract = &stmt->loop->contract;
    walk_clauses(contract->invariants, &walk);
    walk_frames(contract->assigns, &walk);
    walk_frames(contract->allocations, &walk);
    walk_frames(contract->deallocations, &walk);
    if (contract->variant)
      walk_list(contract->variant->components, &walk);
  }
}

static bool walk_own_exprs(const Stmt *stmt, void *data) {
  const ExprWalk *walk = data;
  expr_walk(stmt->target, walk->visit, walk->data);
  expr_walk(stmt->value, walk->visit, walk->data);
  walk_list(stmt->arguments, walk);
  stmt_walk_annotations(stmt, walk->visit, walk->data);
  return true;
}

void stmt_walk_exprs(const Stmt *stmt, ExprVisit visit, void *data) {
  stmt_walk(stmt, walk_own_exprs, &(ExprWalk){visit, data});
}

const Variable *stmt_declared_array(const Stmt *allocation) {
  const Variable *target = allocation->target->variable;
  return allocation->is_automatic && target->kind == VARIABLE_LOCAL ? target : NULL;
}

const Type *stmt_bulk_type(const Expr *pointer) {
  const Type *type = pointer->type->element;
  while (pointer->kind == EXPR_ADD)
    pointer = pointer->operands[0];
  if (pointer->kind != EXPR_ADDRESS)
    return type->kind == TYPE_VOID ? type_byte() : type;
  // From the address of a member, the bytes may run on into its neighbours.
  for (const Expr *place = pointer->operands[0]; place->kind == EXPR_FIELD;
       place = place->operands[0])
    type = place->operands[0]->type;
  return type;
}

const Expr *stmt_written_location(Arena *arena, const Target *target, const Stmt *stmt) {
  if (stmt->kind != STMT_COPY && stmt->kind != STMT_FILL)
    return stmt->target;
  const Expr *last = expr_binary(arena, EXPR_SUBTRACT, type_integer(), stmt->arguments->pdata[2],
                                 expr_small(arena, 1));
  return expr_slice(arena, target, stmt->arguments->pdata[0], expr_small(arena, 0), last);
}

bool goal_equal(const Goal *a, const Goal *b) {
  return a->kind == b->kind && a->clause == b->clause && a->statement == b->statement &&
         a->site == b->site;
}

static bool is_in_library(Range range) {
  return !range.file || range.file->is_library;
}

Range goal_range(const Goal *goal) {
  bool at_call = goal->statement && goal->statement->kind == STMT_CALL;
  Range range = goal->clause && !at_call ? goal->clause->range
                : goal->statement        ? goal->statement->range
                                         : (Range){0};
  return goal->site && is_in_library(range) ? goal->site->range : range;
}

const char *goal_text(Arena *arena, const Goal *goal) {
  if (goal->clause)
    return clause_text(arena, goal->clause);
  if (!goal->statement || goal->statement->kind != STMT_CALL)
    return "the loop terminates";
  return arena_printf(arena,
                      goal->kind == GOAL_INITIALIZED ? "what %s reads is initialized"
                                                     : "the call to %s terminates",
                      goal->statement->callee->name);
}
