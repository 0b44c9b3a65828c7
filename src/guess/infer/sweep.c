#include "infer/sweep.h"

#include <stdlib.h>

static const Mover *unit_counter(const Shape *shape) {
  FOR_EACH(const Mover, mover, shape->movers)
    if (labs(mover->step) == 1 && !mover->base)
      return mover;
  return NULL;
}

bool sweep_of(const Shape *shape, const Expr *index, Sweep *sweep) {
  Arena *arena = shape->arena;
  *sweep = (Sweep){shape, arena, form_bound_integer(arena, "k"), index, NULL, 0};
  Affine sum = affine_of(arena, index);
  unsigned unsteady = 0;
  bool is_plain = true;
  FOR_EACH(const Mover, mover, shape->movers) {
    long factor = affine_factor(sum, mover->place);
    sweep->pace += factor * (mover->step ? mover->step : mover->direction);
    unsteady += factor && !mover->step;
  }
  for (unsigned i = 0; i < affine_count(sum); i++)
    is_plain &= affine_atom(sum, i)->kind != EXPR_MULTIPLY;
  const Mover *counter = unit_counter(shape);
  if (counter && !unsteady && shape_moves(shape, index) && (!is_plain || labs(sweep->pace) != 1)) {
    sweep->position = counter->place;
    sweep->pace = counter->step;
  }
  sweep->start = shape_at_start(shape, sweep->position);
  return sweep->pace != 0 && (!unsteady || labs(sweep->pace) == 1);
}

typedef struct {
  const Sweep *sweep;
  bool is_lost;
} Rewinding;

static const Expr *rewind_part(const Expr *expr, void *data) {
  Rewinding *rewinding = data;
  const Sweep *sweep = rewinding->sweep;
  Arena *arena = sweep->arena;
  if (expr->kind == EXPR_AT && shape_mover(sweep->shape, expr->operands[0]))
    return expr;
  const Mover *mover = shape_mover(sweep->shape, expr);
  if (!mover)
    return NULL;
  long factor = affine_factor(affine_of(arena, sweep->position), expr);
  const Expr *value = expr;
  if (factor && !mover->step) {
    value = affine_expr(affine_add(affine_of(arena, expr), factor,
                                   affine_between(arena, sweep->index, sweep->position)));
  } else if (mover->step) {
    rewinding->is_lost |= mover->step % sweep->pace != 0;
    value = affine_expr(affine_add(affine_of(arena, mover->start), mover->step / sweep->pace,
                                   affine_between(arena, sweep->index, sweep->start)));
  }
  rewinding->is_lost |= !value;
  return value;
}

static const Expr *for_all(const Sweep *sweep, const Expr *range, const Expr *fact) {
  Arena *arena = sweep->arena;
  if (fact && fact->kind == EXPR_IMPLIES) {
    range = form_test(arena, EXPR_AND, range, fact->operands[0]);
    fact = fact->operands[1];
  }
  const Expr *body = form_test(arena, EXPR_IMPLIES, range, fact);
  GPtrArray *binders = arena_list(arena);
  list_add(binders, sweep->index->variable);
  return body && form_has(fact, sweep->index) ? expr_quantifier(arena, EXPR_FORALL, binders, body)
                                              : NULL;
}

const Expr *sweep_passed(const Sweep *sweep, const Expr *start, const Expr *fact) {
  Arena *arena = sweep->arena;
  Rewinding rewinding = {sweep, false};
  fact = fact ? form_tidy(arena, expr_rewrite(arena, fact, rewind_part, &rewinding)) : NULL;
  const Expr *range = sweep->pace > 0 ? form_within(arena, start, sweep->index, sweep->position)
                                      : form_within(arena, form_shift(arena, sweep->position, 1),
                                                    sweep->index, form_shift(arena, start, 1));
  const Expr *distance = affine_expr(affine_between(arena, sweep->index, start));
  if (labs(sweep->pace) > 1 && distance)
    range = form_test(arena, EXPR_AND, range,
                      form_test(arena, EXPR_EQUAL,
                                expr_binary(arena, EXPR_REMAINDER, type_integer(), distance,
                                            expr_small(arena, labs(sweep->pace))),
                                expr_small(arena, 0)));
  return rewinding.is_lost ? NULL : for_all(sweep, range, fact);
}

const Expr *sweep_untouched(const Sweep *sweep, const Expr *array, bool is_ahead) {
  Arena *arena = sweep->arena;
  const Expr *cell = form_index(arena, array, sweep->index);
  const Expr *edge = is_ahead ? sweep->position : sweep->start;
  const Expr *range =
      (sweep->pace > 0) == is_ahead
          ? form_test(arena, is_ahead ? EXPR_LESS_EQUAL : EXPR_LESS, edge, sweep->index)
          : form_test(arena, is_ahead ? EXPR_LESS_EQUAL : EXPR_LESS, sweep->index, edge);
  return for_all(
      sweep, range,
      form_test(arena, EXPR_EQUAL, cell, expr_at(arena, cell, sweep->shape->loop->loop->entry)));
}

const Expr *sweep_finished(const Shape *shape, const Expr *guess) {
  Arena *arena = shape->arena;
  FOR_EACH(const Expr, test, shape->guard)
    FOR_EACH(const Mover, mover, form_is_comparison(test) ? shape->movers : NULL) {
      Affine gap = affine_between(arena, test->operands[0], test->operands[1]);
      long factor = affine_factor(gap, mover->place);
      if (labs(mover->step) != 1 || labs(factor) != 1)
        continue;
      bool is_inclusive = test->kind == EXPR_LESS_EQUAL || test->kind == EXPR_GREATER_EQUAL;
      const Expr *last = affine_expr(affine_shift(
          affine_add(affine_of(arena, mover->place), -factor, gap), is_inclusive * mover->step));
      if (last && !shape_moves(shape, last))
        return form_replace(arena, guess, mover->place, last);
    }
  return NULL;
}
