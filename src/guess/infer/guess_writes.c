// Guesses about the edge of an array that a loop fills: what the next write needs if a quantified
// claim is to cover it, and what the last write left.
#include "infer/guesses.h"

enum { MOST_MARKS = 4 };

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX && form_is_scalar(expr);
}

static bool is_stepping_write(const Shape *shape, const PathWrite *write) {
  return is_element(write->place) && shape_moves(shape, write->place->operands[1]) &&
         shape_can_name(shape, write->value);
}

static const Expr *next_value(const Expr *expr, void *path) {
  if (expr->kind == EXPR_AT && expr->operands[0]->kind == EXPR_VARIABLE)
    return expr;
  return expr->kind == EXPR_VARIABLE && form_is_scalar(expr) ? path_lookup(path, expr) : NULL;
}

// `body` for the value of `binder` at which `element` is the cell written, and for all `binders`.
static const Expr *at_written_cell(Arena *arena, const Expr *body, const GPtrArray *binders,
                                   const Variable *binder, const Expr *element,
                                   const PathWrite *write) {
  const Expr *index = expr_variable(arena, binder);
  Affine gap = affine_between(arena, write->place->operands[1], element->operands[1]);
  long factor = affine_factor(gap, index);
  const Expr *value = affine_expr(affine_add(affine_of(arena, index), -factor, gap));
  if ((factor != 1 && factor != -1) || !value)
    return NULL;
  body = form_replace(arena, form_replace(arena, body, index, value), write->place, write->value);
  GPtrArray *others = arena_list(arena);
  FOR_EACH(const Variable, other, binders)
    if (body && expr_mentions(body, other))
      list_add(others, other);
  return others->len ? expr_quantifier(arena, EXPR_FORALL, others, body) : body;
}

static void add_needs(Guesses *guesses, const Expr *claim, const Path *path,
                      const PathWrite *write) {
  Arena *arena = guesses->arena;
  const Expr *body = expr_rewrite(arena, claim, next_value, (void *)path);
  g_autoptr(GPtrArray) binders = g_ptr_array_new();
  for (; body->kind == EXPR_FORALL; body = body->operands[0])
    g_ptr_array_extend(binders, (GPtrArray *)body->binders, NULL, NULL);
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  forms_collect(body, is_element, elements);
  FOR_EACH(const Expr, element, elements) {
    if (!expr_equal(element->operands[0], write->place->operands[0]))
      continue;
    FOR_EACH(const Variable, binder, binders) {
      const Expr *need = at_written_cell(arena, body, binders, binder, element, write);
      guess_add(guesses, need, 4);
      if (need && need->kind == EXPR_IMPLIES)
        guess_add(guesses, need->operands[1], 4);
      guess_add(guesses, form_test(arena, EXPR_IMPLIES, form_all(arena, path->conditions), need),
                6);
    }
  }
}

static const Expr *previous_value(const Expr *expr, void *data) {
  const Shape *shape = data;
  const Mover *mover = shape_mover(shape, expr);
  if (expr->kind == EXPR_AT && expr->operands[0]->kind == EXPR_VARIABLE)
    return expr;
  return mover ? form_shift(shape->arena, expr, mover->step ? -mover->step : -mover->direction)
               : NULL;
}

// Turns that write nothing may have passed since, so the cell need only compare with the value.
static void add_last_write(Guesses *guesses, const PathWrite *write) {
  static const ExprKind relations[] = {EXPR_EQUAL, EXPR_LESS_EQUAL, EXPR_GREATER_EQUAL};
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  const Expr *cell = expr_rewrite(arena, write->place, previous_value, (void *)shape);
  const Expr *value = expr_rewrite(arena, write->value, previous_value, (void *)shape);
  const Expr *position = write->place->operands[1];
  const Expr *has_written =
      form_test(arena, EXPR_NOT_EQUAL, position, shape_at_start(shape, position));
  for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
    const Expr *fact =
        form_test(arena, relations[i], form_tidy(arena, cell), form_tidy(arena, value));
    guess_add(guesses, guess_survives(shape, fact) ? fact : NULL, 4);
    guess_add(guesses, form_test(arena, EXPR_IMPLIES, has_written, fact), 6);
  }
}

void guess_at_writes(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  const GPtrArray *claims = guess_claim_pieces(shape, true);
  FOR_EACH(const Path, path, shape->paths)
    FOR_EACH(const PathWrite, write, path->writes) {
      if (!is_stepping_write(shape, write))
        continue;
      FOR_EACH(const Expr, claim, claims)
        if (claim->kind == EXPR_FORALL)
          add_needs(guesses, claim, path, write);
      if (shape->paths->len > 1 && shape_moves(shape, write->value))
        add_last_write(guesses, write);
    }
}

// --- Stacks of marks ---

// That `element` is one of the few constants which its array is tested for; NULL if there are none.
static const Expr *is_mark(const Shape *shape, const Expr *element) {
  GPtrArray *marks = arena_list(shape->arena);
  FOR_EACH(const Expr, test, shape->tests)
    if ((test->kind == EXPR_EQUAL || test->kind == EXPR_NOT_EQUAL) &&
        is_element(test->operands[0]) &&
        expr_equal(test->operands[0]->operands[0], element->operands[0]) &&
        test->operands[1]->kind == EXPR_INTEGER)
      forms_add(marks, test->operands[1]);
  const Expr *any = NULL;
  FOR_EACH(const Expr, mark, marks->len > 1 && marks->len <= MOST_MARKS ? marks : NULL) {
    const Expr *one = form_test(shape->arena, EXPR_EQUAL, element, mark);
    any = any ? form_test(shape->arena, EXPR_OR, any, one) : one;
  }
  return any;
}

void guess_marks(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  const Expr *index = form_bound_integer(arena, "k");
  FOR_EACH(const Expr, array, shape->arrays) {
    const Expr *mark =
        array->type->kind == TYPE_ARRAY ? is_mark(shape, form_index(arena, array, index)) : NULL;
    FOR_EACH(const Mover, top, mark ? shape->movers : NULL)
      for (long shift = 0; shift <= 1 && !top->step && type_is_integral(top->place->type); shift++)
        guess_add_whole(guesses,
                        form_over(arena, EXPR_FORALL, index, expr_small(arena, 0),
                                  form_shift(arena, top->place, shift), mark),
                        0);
  }
}
