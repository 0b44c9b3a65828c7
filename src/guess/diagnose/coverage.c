#include "diagnose/coverage.h"

static void *side_of(const Stmt *branch, bool is_taken) {
  return (char *)branch + is_taken;
}

Coverage coverage_new(Arena *arena) {
  return (Coverage){arena_pointer_map(arena), arena_pointer_map(arena), arena_list(arena), 0,
                    false};
}

void coverage_begin_run(Coverage *coverage) {
  coverage->is_new = false;
  coverage->path = 0;
  g_hash_table_remove_all(coverage->counts);
}

bool coverage_has(const Coverage *coverage, const Stmt *branch, bool is_taken) {
  return g_hash_table_contains(coverage->seen, side_of(branch, is_taken));
}

GPtrArray *coverage_one_sided(const Coverage *coverage) {
  GPtrArray *branches = g_ptr_array_new();
  FOR_EACH(const Stmt, branch, coverage->met)
    if (!coverage_has(coverage, branch, true) || !coverage_has(coverage, branch, false))
      list_add(branches, branch);
  return branches;
}

static bool take_number(const Expr *expr, void *number) {
  if (expr->kind == EXPR_INTEGER && mpz_fits_slong_p(expr->integer))
    *(long *)number = mpz_get_si(expr->integer);
  return true;
}

long branch_number(const Stmt *branch) {
  long number = 0;
  expr_walk(branch->value, take_number, &number);
  return number;
}

bool coverage_note(const Stmt *branch, bool is_taken, void *data) {
  Coverage *coverage = data;
  void *side = side_of(branch, is_taken);
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(coverage->counts, side)) + 1;
  coverage->path = (coverage->path * 1000003) + (uintptr_t)side;
  g_hash_table_insert(coverage->counts, side, GUINT_TO_POINTER(count));
  if ((count & (count - 1)) == 0 &&
      count > GPOINTER_TO_UINT(g_hash_table_lookup(coverage->seen, side))) {
    if (!coverage_has(coverage, branch, true) && !coverage_has(coverage, branch, false))
      list_add(coverage->met, branch);
    g_hash_table_insert(coverage->seen, side, GUINT_TO_POINTER(count));
    coverage->is_new = true;
  }
  return true;
}
