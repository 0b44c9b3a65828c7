#include "analysis/inlining.h"

// Below a function that is past the limit, cut at this size, which leaves proofs that can be made.
enum { COMFORTABLE_STATEMENTS = 5000 };
// With its loops unrolled twice, this is about all that a search for bugs may walk.
enum { VAST_STATEMENTS = 5000 };

typedef struct {
  uint64_t *sizes; // by position: of the body, with all that it inlines
  uint64_t own, inlined;
  Function *largest; // of the callees that may be cut off
} Tally;

static bool runs_at_calls(const Function *function) {
  return function_is_inlined(function) || (function->presumed && !function->is_recursive);
}

static bool may_be_cut(const Function *function) {
  return function_is_inlined(function) && function->body && !function->is_library &&
         !function->presumed;
}

static bool count_statement(const Stmt *stmt, void *data) {
  Tally *tally = data;
  tally->own++;
  if (stmt->kind != STMT_CALL || !runs_at_calls(stmt->callee))
    return true;
  uint64_t size = tally->sizes[stmt->callee->position];
  tally->inlined = MIN(tally->inlined + size, UINT32_MAX);
  if (may_be_cut(stmt->callee) &&
      (!tally->largest || size > tally->sizes[tally->largest->position]))
    tally->largest = (Function *)stmt->callee;
  return true;
}

static Tally measure(uint64_t *sizes, const Function *function) {
  Tally tally = {.sizes = sizes};
  stmt_walk(function->body, count_statement, &tally);
  sizes[function->position] = tally.own + tally.inlined;
  return tally;
}

static void mark_burdened(bool *is_burdened, const Function *function) {
  FOR_EACH(const Function, callee, function->callees) {
    if (runs_at_calls(callee) && !is_burdened[callee->position]) {
      is_burdened[callee->position] = true;
      mark_burdened(is_burdened, callee);
    }
  }
}

void inlining_limit(Program *program) {
  g_autofree uint64_t *sizes = g_new0(uint64_t, program->functions->len);
  g_autofree bool *is_burdened = g_new0(bool, program->functions->len);
  bool is_past = false;
  FOR_EACH(const GPtrArray, members, program->components) {
    FOR_EACH(const Function, function, members) {
      if (measure(sizes, function).inlined > MOST_INLINED_STATEMENTS) {
        is_past = true;
        mark_burdened(is_burdened, function);
      }
    }
  }
  FOR_EACH(const GPtrArray, members, (is_past ? program->components : NULL)) {
    FOR_EACH(Function, function, members) {
      Tally tally = measure(sizes, function);
      for (; tally.inlined > MOST_INLINED_STATEMENTS && tally.largest;
           tally = measure(sizes, function))
        tally.largest->is_too_large = true;
      function->is_too_large = is_burdened[function->position] && may_be_cut(function) &&
                               sizes[function->position] > COMFORTABLE_STATEMENTS;
    }
  }
}

typedef struct {
  const uint64_t *sizes; // by position: of the body, with all that it calls
  uint64_t count;
} Census;

static bool count_with_callee(const Stmt *stmt, void *data) {
  Census *census = data;
  census->count += 1 + (stmt->kind == STMT_CALL ? census->sizes[stmt->callee->position] : 0);
  return census->count <= VAST_STATEMENTS;
}

void inlining_mark_vast(Program *program) {
  g_autofree uint64_t *sizes = g_new0(uint64_t, program->functions->len);
  FOR_EACH(const GPtrArray, members, program->components) {
    FOR_EACH(Function, function, members) {
      Census census = {sizes, 0};
      stmt_walk(function->body, count_with_callee, &census);
      sizes[function->position] = MIN(census.count, VAST_STATEMENTS + 1);
      function->is_vast = census.count > VAST_STATEMENTS;
    }
  }
}

static bool count_alone(G_GNUC_UNUSED const Stmt *stmt, void *count) {
  ++*(unsigned *)count;
  return true;
}

static void count_callees(const Function *function, unsigned enough, GHashTable *seen,
                          unsigned *count) {
  FOR_EACH(const Function, callee, function->callees) {
    if (*count >= enough || !g_hash_table_add(seen, (void *)callee))
      continue;
    stmt_walk(function_is_opaque(callee) ? NULL : callee->body, count_alone, count);
    count_callees(callee, enough, seen, count);
  }
}

unsigned statements_in_callees(const Function *function, unsigned enough) {
  unsigned count = 0;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_hash_table_add(seen, (void *)function);
  count_callees(function, enough, seen, &count);
  return MIN(count, enough);
}

static bool spend_statement(const Stmt *stmt, void *data) {
  int *left = data;
  if (--*left > 0 && stmt->kind == STMT_CALL && runs_at_calls(stmt->callee))
    stmt_walk(stmt->callee->body, spend_statement, left);
  return *left > 0;
}

bool inlining_stays_under(const Function *function, int statements) {
  stmt_walk(function->body, spend_statement, &statements);
  return statements > 0;
}
