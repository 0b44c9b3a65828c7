// `decreases` for functions that call each other. A candidate is a row: one expression for each.
#include "infer/ranking.h"

#include "base/pool.h"

enum { MOST_ROWS = 128, MOST_CHOICES = 4 };

typedef struct {
  Arena *arena;
  const Prover *prover;
  GPtrArray *functions; // in source order
  GPtrArray *rows;      // GPtrArray of Expr
} Cycle;

static void add_rows(Cycle *cycle, const GPtrArray *choices, GPtrArray *row) {
  if (row->len == choices->len) {
    list_add(cycle->rows, arena_own(cycle->arena, g_ptr_array_copy(row, NULL, NULL),
                                    (GDestroyNotify)g_ptr_array_unref));
    return;
  }
  const GPtrArray *own = choices->pdata[row->len];
  unsigned count = choices->len == 1 ? own->len : MIN(own->len, MOST_CHOICES);
  for (unsigned i = 0; i < count && cycle->rows->len < MOST_ROWS; i++) {
    list_add(row, own->pdata[i]);
    add_rows(cycle, choices, row);
    g_ptr_array_set_size(row, (int)row->len - 1);
  }
}

static void guess_rows(Cycle *cycle) {
  Arena *arena = cycle->arena;
  GPtrArray *choices = arena_list(arena);
  FOR_EACH(const Function, function, cycle->functions)
    list_add(choices, ranking_guesses(shape_of_entry(arena, cycle->prover->program, function)));
  add_rows(cycle, choices, arena_list(arena));
  // Which function is running can fall too.
  FOR_EACH(const Function, higher, cycle->functions) {
    GPtrArray *row = arena_list(arena);
    FOR_EACH(const Function, function, cycle->functions)
      list_add(row, expr_small(arena, function == higher));
    list_add(cycle->rows, row);
  }
}

static const Expr *at_call(Arena *arena, const Stmt *call, const Expr *measure) {
  GHashTable *arguments = arena_pointer_map(arena);
  const GPtrArray *parameters = call->callee->parameters;
  for (unsigned i = 0; i < MIN(list_length(parameters), list_length(call->arguments)); i++)
    g_hash_table_insert(arguments, parameters->pdata[i], call->arguments->pdata[i]);
  return expr_substitute(arena, measure, arguments);
}

static void add_moves(const Cycle *cycle, unsigned caller, GPtrArray *moves) {
  Arena *arena = cycle->arena;
  const Conditions *conditions =
      proof_new(arena, cycle->prover, cycle->functions->pdata[caller], NULL)->conditions;
  Checker *checker = checker_new(conditions, CHECK_EXACT, checker_plain_encoding(), NULL, 0);
  FOR_EACH(const Obligation, obligation, conditions->obligations) {
    const Stmt *call = obligation->goal.statement;
    unsigned callee = 0;
    if (!goal_lacks_measure(&obligation->goal) || call->kind != STMT_CALL ||
        !g_ptr_array_find(cycle->functions, call->callee, &callee))
      continue;
    Move move = {checker, checker_question(checker, obligation),
                 ARENA_ARRAY(arena, Term, cycle->rows->len),
                 ARENA_ARRAY(arena, Term, cycle->rows->len)};
    move.question.guard = term_and(obligation->guard, term_not(obligation->formula));
    for (unsigned i = 0; i < cycle->rows->len; i++) {
      const GPtrArray *row = cycle->rows->pdata[i];
      move.before[i] =
          encode_value(conditions->encoder, conditions->entry, row->pdata[caller]).parts[0];
      move.after[i] = encode_value(conditions->encoder, obligation->state,
                                   at_call(arena, call, row->pdata[callee]))
                          .parts[0];
    }
    list_add(moves, arena_copy(arena, &move, sizeof move));
  }
}

static json_t *rank_in_worker(size_t index, void *data) {
  (void)index;
  solver_share_context();
  const Cycle *cycle = data;
  GPtrArray *moves = arena_list(cycle->arena);
  for (unsigned i = 0; i < cycle->functions->len; i++)
    add_moves(cycle, i, moves);
  return ranking_find(moves, cycle->rows->len, NULL);
}

GHashTable *ranking_of_recursion(Arena *arena, const Prover *prover, const Function *function) {
  Cycle cycle = {arena, prover, arena_list(arena), arena_list(arena)};
  FOR_EACH(const Function, other, prover->program->functions) {
    if (other->component != function->component)
      continue;
    if (!other->body || other->unsupported.what || (other->contract && other->contract->decreases))
      return NULL;
    list_add(cycle.functions, other);
  }
  guess_rows(&cycle);
  json_t *order = pool_isolate(rank_in_worker, &cycle, 1 + prover->settings->timeout);
  GHashTable *measures = json_array_size(order) ? arena_pointer_map(arena) : NULL;
  for (unsigned i = 0; measures && i < cycle.functions->len; i++) {
    const Function *member = cycle.functions->pdata[i];
    GPtrArray *components = arena_list(arena);
    for (size_t j = 0; j < json_array_size(order); j++) {
      const GPtrArray *row = cycle.rows->pdata[json_integer_value(json_array_get(order, j))];
      list_add(components, row->pdata[i]);
    }
    g_hash_table_insert(measures, (void *)member,
                        (void *)measure_new(arena, GOAL_DECREASES, components, member->range));
  }
  json_decref(order);
  return measures;
}
