#include "diagnose/coverage.h"

static void *side_of(const Stmt *branch, bool is_taken) {
  return (char *)branch + is_taken;
}

Coverage coverage_new(Arena *arena) {
  return (Coverage){arena_pointer_map(arena), arena_pointer_map(arena), false};
}

void coverage_begin_run(Coverage *coverage) {
  coverage->is_new = false;
  g_hash_table_remove_all(coverage->counts);
}

bool coverage_has(const Coverage *coverage, const Stmt *branch, bool is_taken) {
  return g_hash_table_contains(coverage->seen, side_of(branch, is_taken));
}

bool coverage_note(const Stmt *branch, bool is_taken, void *data) {
  Coverage *coverage = data;
  void *side = side_of(branch, is_taken);
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(coverage->counts, side)) + 1;
  g_hash_table_insert(coverage->counts, side, GUINT_TO_POINTER(count));
  if ((count & (count - 1)) == 0 &&
      count > GPOINTER_TO_UINT(g_hash_table_lookup(coverage->seen, side))) {
    g_hash_table_insert(coverage->seen, side, GUINT_TO_POINTER(count));
    coverage->is_new = true;
  }
  return true;
}
