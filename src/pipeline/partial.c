#include "pipeline/partial.h"

static bool find_bare_loop(const Stmt *stmt, void *found) {
  *(bool *)found |= stmt->kind == STMT_LOOP && !stmt->loop->contract.variant && !stmt->is_ghost;
  return true;
}

static bool lacks_measure(GHashTable *known, const Function *function) {
  void *answer;
  if (g_hash_table_lookup_extended(known, function, NULL, &answer))
    return answer;
  bool lacks = function->is_recursive && !(function->contract && function->contract->decreases);
  stmt_walk(function->body, find_bare_loop, &lacks);
  FOR_EACH(const Function, callee, function->callees)
    lacks |= function_is_inlined(callee) && !callee->is_library && lacks_measure(known, callee);
  g_hash_table_insert(known, (void *)function, GINT_TO_POINTER(lacks));
  return lacks;
}

bool proof_is_partial(const Program *program, const Settings *settings, const Function *function) {
  static const char memo_key;
  const Clause *clause = function->contract ? function->contract->terminates : NULL;
  bool is_asked =
      settings->total || function->is_ghost ||
      (clause && clause->predicate->kind == EXPR_BOOLEAN && mpz_sgn(clause->predicate->integer));
  return !is_asked && lacks_measure(program_memo(program, &memo_key), function);
}
