// Guesses that restate what the body asserts or is promised, a little to one side.
#include "infer/guesses.h"

enum { PENALTY = 3 };

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX && form_is_scalar(expr);
}

// A counter that now and then equals f(k - 1) lies between that and f(k).
static void add_brackets(Guesses *guesses, const Expr *counter, const Expr *application) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  const Mover *own = shape_mover(shape, counter);
  FOR_EACH(const Mover, mover, own && application->kind == EXPR_APPLY ? shape->movers : NULL) {
    if (mover == own || mover->direction <= 0 || !form_has(application, mover->place))
      continue;
    const Expr *next =
        form_replace(arena, application, mover->place, form_shift(arena, mover->place, 1));
    guess_add(guesses, form_test(arena, EXPR_LESS_EQUAL, application, counter), PENALTY);
    guess_add(guesses, form_test(arena, EXPR_LESS_EQUAL, counter, next), PENALTY);
  }
}

// An element that a claim passes on may have come from the front of its array.
static void add_first_cells(Guesses *guesses, const Expr *claim) {
  Arena *arena = guesses->arena;
  for (unsigned i = 0; claim->kind == EXPR_APPLY && i < claim->count; i++) {
    const Expr *cell = claim->operands[i];
    if (is_element(cell) && shape_moves(guesses->shape, cell))
      guess_add(guesses,
                form_with_operand(arena, claim, i,
                                  form_index(arena, cell->operands[0], expr_small(arena, 0))),
                PENALTY);
  }
}

static const Expr *drop_labels(const Expr *expr, void *arena) {
  return expr->kind == EXPR_AT ? expr_rewrite(arena, expr->operands[0], drop_labels, arena) : NULL;
}

typedef struct {
  Guesses *guesses;
  const Stmt *call; // the latest
} CallSearch;

// A variable that takes the result of a call is what the callee ensures.
static bool add_promises(const Stmt *stmt, void *data) {
  CallSearch *search = data;
  Arena *arena = search->guesses->arena;
  const Stmt *call = search->call = stmt->kind == STMT_CALL ? stmt : search->call;
  if (!call || !call->target || !call->callee->contract || call->callee->is_library ||
      !stmt->target || !shape_mover(search->guesses->shape, stmt->target) ||
      (stmt != call && !expr_equal(form_tidy(arena, stmt->value), call->target)))
    return true;
  const Function *callee = call->callee;
  GHashTable *values = arena_pointer_map(arena);
  g_hash_table_insert(values, callee->result, (void *)stmt->target);
  for (unsigned i = 0; i < MIN(list_length(callee->parameters), list_length(call->arguments)); i++)
    g_hash_table_insert(values, callee->parameters->pdata[i], call->arguments->pdata[i]);
  FOR_EACH(const Clause, clause, callee->contract->ensures) {
    const Expr *promise = expr_rewrite(arena, clause->predicate, drop_labels, arena);
    guess_add(search->guesses, form_tidy(arena, expr_substitute(arena, promise, values)), PENALTY);
  }
  return true;
}

void guess_echoes(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  FOR_EACH(const Expr, claim, shape->claims) {
    add_first_cells(guesses, claim);
    for (unsigned side = 0; side < 2 && claim->kind == EXPR_EQUAL; side++)
      add_brackets(guesses, claim->operands[side], claim->operands[1 - side]);
  }
  // Two cursors do not both reach their ends in one step.
  if (shape->guard->len == 2)
    guess_add(guesses,
              form_test(guesses->arena, EXPR_OR, shape->guard->pdata[0], shape->guard->pdata[1]),
              PENALTY);
  stmt_walk(shape->loop->body, add_promises, &(CallSearch){guesses, NULL});
}
