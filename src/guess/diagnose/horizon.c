#include "diagnose/horizon.h"

typedef struct {
  GHashTable *anchors; // a set of the function's own Stmt in which a goal arises
  GHashTable *beyond;
  const Stmt *last;
} Scan;

static const Stmt *anchor_of(const Goal *goal) {
  return goal->site ? goal->site : goal->statement;
}

static bool take_anchor(const Stmt *statement, void *data) {
  Scan *scan = data;
  g_hash_table_remove(scan->anchors, statement);
  return true;
}

// A loop comes round again, and a statement's goals may be raised at its end, so each stays whole.
static bool scan_statement(const Stmt *statement, void *data) {
  Scan *scan = data;
  if (g_hash_table_size(scan->anchors) == 0) {
    g_hash_table_add(scan->beyond, (void *)statement);
    return false;
  }
  if (statement->kind != STMT_LOOP && !g_hash_table_contains(scan->anchors, statement))
    return true;
  stmt_walk(statement, take_anchor, scan);
  scan->last = statement;
  return false;
}

static bool asks_only_requirements(const GPtrArray *goals, const Stmt *call) {
  FOR_EACH(const Goal, goal, goals) {
    if (anchor_of(goal) == call && (goal->site || goal->kind != GOAL_REQUIRES))
      return false;
  }
  return true;
}

Horizon horizon_of(Arena *arena, const Function *function, const GPtrArray *goals) {
  Horizon horizon = {arena_pointer_map(arena), NULL};
  if (list_length(goals) == 0 || function->is_recursive)
    return horizon;
  g_autoptr(GHashTable) anchors = g_hash_table_new(NULL, NULL);
  // A goal of the function as a whole has no anchor, so the scan never runs out of them.
  FOR_EACH(const Goal, goal, goals)
    g_hash_table_add(anchors, (void *)anchor_of(goal));
  Scan scan = {anchors, horizon.beyond, NULL};
  stmt_walk(function->body, scan_statement, &scan);
  if (g_hash_table_size(anchors) == 0 && scan.last->kind == STMT_CALL &&
      asks_only_requirements(goals, scan.last))
    horizon.last_call = scan.last;
  return horizon;
}
