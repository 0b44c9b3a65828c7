#include "analysis/liveness.h"

// Sets of variables are the bits of an integer.
typedef struct {
  Arena *arena;
  GHashTable *numbers; // Variable to its bit, plus one
  GHashTable *kept;    // a loop or call to what is live there
  GHashTable *after;   // a block or loop to what is live behind it
} Liveness;

typedef struct {
  Liveness *liveness;
  mpz_ptr live;
} Reading;

static void number_all(Liveness *liveness, const GPtrArray *variables) {
  FOR_EACH(const Variable, variable, variables) {
    if (!variable->in_memory && !g_hash_table_contains(liveness->numbers, variable))
      g_hash_table_insert(liveness->numbers, (void *)variable,
                          GUINT_TO_POINTER(g_hash_table_size(liveness->numbers) + 1));
  }
}

static bool number_locals(const Stmt *stmt, void *liveness) {
  number_all(liveness, stmt->locals);
  return true;
}

static unsigned number_of(const Liveness *liveness, const Variable *variable) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(liveness->numbers, variable));
}

static bool note_read(const Expr *expr, void *data) {
  const Reading *reading = data;
  if (expr->kind == EXPR_VARIABLE && number_of(reading->liveness, expr->variable))
    mpz_setbit(reading->live, number_of(reading->liveness, expr->variable));
  return true;
}

static mpz_ptr set_for(Liveness *liveness, GHashTable *table, const Stmt *stmt) {
  if (!g_hash_table_contains(table, stmt))
    g_hash_table_insert(table, (void *)stmt, arena_integer(liveness->arena));
  return g_hash_table_lookup(table, stmt);
}

static void step_back(Liveness *liveness, const Stmt *stmt, mpz_ptr live);

static void step_back_loop(Liveness *liveness, const Stmt *loop, mpz_ptr live) {
  mpz_ptr top = set_for(liveness, liveness->kept, loop);
  for (bool has_grown = true; has_grown; mpz_set(top, live)) {
    mpz_set(live, top);
    step_back(liveness, loop->body, live);
    mpz_ior(live, live, top);
    has_grown = mpz_cmp(live, top) != 0;
  }
}

static void step_back_branch(Liveness *liveness, const Stmt *stmt, mpz_ptr live) {
  mpz_t other;
  mpz_init_set(other, live);
  step_back(liveness, stmt->body, live);
  step_back(liveness, stmt->otherwise, other);
  mpz_ior(live, live, other);
  mpz_clear(other);
}

// From what is live after the statement to what is live before it.
static void step_back(Liveness *liveness, const Stmt *stmt, mpz_ptr live) {
  if (!stmt)
    return;
  if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_LOOP)
    mpz_set(set_for(liveness, liveness->after, stmt), live);
  if (stmt->kind == STMT_LEAVE)
    mpz_set(live, set_for(liveness, liveness->after, stmt->leaves));
  else if (stmt->kind == STMT_RETURN || stmt->kind == STMT_EXIT)
    mpz_set_ui(live, 0);
  else if (stmt->kind == STMT_LOOP)
    step_back_loop(liveness, stmt, live);
  else if (stmt->body || stmt->otherwise)
    step_back_branch(liveness, stmt, live);
  for (unsigned i = list_length(stmt->statements); i-- > 0;)
    step_back(liveness, stmt->statements->pdata[i], live);
  Reading reading = {liveness, live};
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE)
    mpz_clrbit(live, number_of(liveness, stmt->target->variable));
  else
    expr_walk(stmt->target, note_read, &reading);
  // Orders of evaluation share statements, so a call may stand in several places.
  mpz_ptr kept = stmt->kind == STMT_CALL ? set_for(liveness, liveness->kept, stmt) : NULL;
  if (kept)
    mpz_ior(kept, kept, live);
  expr_walk(stmt->value, note_read, &reading);
  expr_walk(stmt->clause ? stmt->clause->predicate : NULL, note_read, &reading);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, note_read, &reading);
}

static const Liveness *liveness_of(const Program *program, const Function *function) {
  static const char memo_key;
  GHashTable *memo = program_memo(program, &memo_key);
  Liveness *liveness = g_hash_table_lookup(memo, function);
  if (liveness)
    return liveness;
  Arena *arena = program->arena;
  liveness = ARENA_NEW(arena, Liveness);
  *liveness = (Liveness){arena, arena_pointer_map(arena), arena_pointer_map(arena),
                         arena_pointer_map(arena)};
  number_all(liveness, function->parameters);
  stmt_walk(function->body, number_locals, liveness);
  step_back(liveness, function->body, arena_integer(arena));
  g_hash_table_insert(memo, (void *)function, liveness);
  return liveness;
}

bool variable_is_live(const Program *program, const Function *function, const Stmt *stmt,
                      const Variable *variable) {
  const Liveness *liveness = liveness_of(program, function);
  mpz_srcptr live = g_hash_table_lookup(liveness->kept, stmt);
  unsigned number = number_of(liveness, variable);
  return !live || !number || mpz_tstbit(live, number);
}
