// Guesses about how fast a value can grow or shrink. They are what rules out overflow.
#include "infer/guesses.h"

#include <stdlib.h>

enum { MOST_RATES = 32, MOST_ROWS = 64 };

// How far the counter has come, as a number that is not negative.
static Affine turns_of(const Mover *counter) {
  return affine_scale(mover_progress(counter), counter->direction);
}

// 0 if the type is not one of C's, or too wide.
static long greatest_of(const Type *type) {
  unsigned bits = type->kind == TYPE_INT ? type->bits - type->is_signed : 0;
  return bits < 60 ? (1L << bits) - 1 : 0;
}

static void add_both_ways(Guesses *guesses, Affine gap, unsigned penalty) {
  guess_add(guesses, affine_test(gap, EXPR_LESS_EQUAL), penalty);
  guess_add(guesses, affine_test(gap, EXPR_GREATER_EQUAL), penalty);
}

static void add_rate(Arena *arena, GPtrArray *rates, long rate) {
  if (rate && rates->len < MOST_RATES) {
    forms_add(rates, expr_small(arena, rate));
    forms_add(rates, expr_small(arena, -rate));
  }
}

// How large `expr` can be if no input exceeds `limit`; 0 if that is too large.
static long magnitude(Arena *arena, const Expr *expr, long limit) {
  long own = greatest_of(expr->type) + expr->type->is_signed, result = 0;
  if (expr->kind == EXPR_INTEGER)
    return labs(affine_offset(affine_of(arena, expr)));
  if (expr->count == 0 || form_is_lvalue(expr))
    return own > 1 ? MIN(own, limit) : limit;
  long left = magnitude(arena, expr->operands[expr->kind == EXPR_CONDITIONAL], limit);
  long right = magnitude(arena, expr->operands[expr->count - 1], limit);
  switch (expr->kind) {
  case EXPR_ADD:
  case EXPR_SUBTRACT: result = left + right; break;
  case EXPR_MULTIPLY: result = left < G_MAXINT && right < G_MAXINT ? left * right : 0; break;
  case EXPR_REMAINDER: result = right - 1; break;
  case EXPR_BIT_AND: result = MIN(left, right); break;
  case EXPR_CONDITIONAL: result = MAX(left, right); break;
  default: result = left; break;
  }
  return result < 1L << 40 ? result : 0;
}

// The numbers that may bound what an iteration adds.
static void add_rates_of(const Shape *shape, Affine advance, GPtrArray *rates) {
  Arena *arena = shape->arena;
  const Expr *amount = affine_expr(advance);
  if (!amount || affine_count(advance) == 0) {
    forms_add(rates, affine_offset(advance) ? amount : NULL);
    return;
  }
  const Type *type = amount->type;
  if (form_is_lvalue(amount) && greatest_of(type)) {
    forms_add(rates, expr_small(arena, greatest_of(type)));
    forms_add(rates, type->is_signed ? expr_small(arena, -greatest_of(type) - 1) : NULL);
  } else {
    add_rate(arena, rates, magnitude(arena, amount, G_MAXUINT));
  }
  FOR_EACH(const Expr, constant, shape->constants)
    add_rate(arena, rates,
             magnitude(arena, amount, labs(affine_offset(affine_of(arena, constant)))));
  FOR_EACH(const Expr, constant, shape->constants)
    add_rate(arena, rates, affine_offset(affine_of(arena, constant)));
  FOR_EACH(const Expr, term, shape->fixed)
    if (term->kind == EXPR_VARIABLE && rates->len < MOST_RATES)
      forms_add(rates, term);
}

// That `gain` is at most, or at least, each rate for each of the counter's `turns`.
static void add_paced(Guesses *guesses, Affine gain, const GPtrArray *rates, const Mover *counter,
                      Affine turns) {
  Arena *arena = guesses->arena;
  FOR_EACH(const Expr, rate, rates)
    add_both_ways(guesses,
                  affine_add(affine_scale(gain, MAX(1, labs(counter->step))), -1,
                             affine_of(arena, form_product(arena, rate, affine_expr(turns)))),
                  2);
}

// The steepest way round bounds the two against each other.
static void add_slopes(Guesses *guesses, const Mover *mover, const Mover *counter) {
  FOR_EACH(const Path, path, guesses->shape->paths) {
    Affine advance = shape_advance(path, mover), step = shape_advance(path, counter);
    long divisor = affine_gcd(affine_offset(advance), affine_offset(step));
    if (affine_is_constant(advance) && affine_is_constant(step) && divisor)
      add_both_ways(guesses,
                    affine_add(affine_scale(mover_progress(mover), affine_offset(step) / divisor),
                               -affine_offset(advance) / divisor, mover_progress(counter)),
                    1);
  }
}

// As an encoder's output keeps pace with its input, which it takes in groups.
void guess_strides(Guesses *guesses) {
  FOR_EACH(const Mover, counter, guesses->shape->movers)
    FOR_EACH(const Mover, mover, labs(counter->step) > 1 ? guesses->shape->movers : NULL)
      if (counter->value && !mover->step && mover->direction && mover->value && mover->origin)
        add_slopes(guesses, mover, counter);
}

static void add_mover_rates(Guesses *guesses, const Mover *mover, const Mover *counter) {
  const Shape *shape = guesses->shape;
  GPtrArray *rates = arena_list(guesses->arena);
  FOR_EACH(const Path, path, shape->paths)
    add_rates_of(shape, shape_advance(path, mover), rates);
  add_slopes(guesses, mover, counter);
  add_paced(guesses, mover_progress(mover), rates, counter, turns_of(counter));
  // A start that is read from an array is one more summand.
  if (expr_contains(mover->origin, EXPR_INDEX) || mover->origin->kind == EXPR_AT)
    add_paced(guesses, affine_of(shape->arena, mover->value), rates, counter,
              affine_shift(turns_of(counter), labs(counter->step)));
}

// A running total that is kept in the element before the one being written.
static void add_element_rates(Guesses *guesses, const PathWrite *write, const Mover *counter) {
  Arena *arena = guesses->arena;
  if (!counter->step || !type_is_integral(write->place->type))
    return;
  const Expr *last = form_replace(arena, write->place, counter->place,
                                  form_shift(arena, counter->place, -counter->step));
  if (!last || expr_equal(last, write->place) ||
      affine_factor(affine_of(arena, write->value), last) != 1)
    return;
  GPtrArray *rates = arena_list(arena);
  add_rates_of(guesses->shape, affine_between(arena, write->value, last), rates);
  add_paced(guesses, affine_of(arena, last), rates, counter,
            affine_shift(turns_of(counter), labs(counter->step)));
}

void guess_rates(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  FOR_EACH(const Mover, counter, shape->movers) {
    if (!counter->direction || !counter->value)
      continue;
    FOR_EACH(const Mover, mover, shape->movers)
      if (counter != mover && !mover->step && mover->value && mover->origin)
        add_mover_rates(guesses, mover, counter);
    FOR_EACH(const Path, path, shape->paths)
      FOR_EACH(const PathWrite, write, path->writes)
        add_element_rates(guesses, write, counter);
  }
}

// What the path divides the mover by, or 0.
static long divisor_of(const Path *path, const Mover *mover) {
  const Expr *value = path_lookup(path, mover->place);
  if (!value || value->count != 2 || !expr_equal(value->operands[0], mover->place) ||
      value->operands[1]->kind != EXPR_INTEGER)
    return 0;
  long amount = affine_offset(affine_of(mover->arena, value->operands[1]));
  if (value->kind == EXPR_SHIFT_RIGHT && amount > 0 && amount < 32)
    return 1L << amount;
  return value->kind == EXPR_DIVIDE && amount > 1 ? amount : 0;
}

// What the path multiplies the mover by, or 0.
static long multiplier_of(const Path *path, const Mover *mover) {
  long factor =
      affine_factor(affine_of(mover->arena, path_lookup(path, mover->place)), mover->place);
  return factor > 1 && factor < G_MAXINT ? factor : 0;
}

// ACSL has no integer power, so `limits` (Expr) give a row for each count of turns.
static void add_table(Guesses *guesses, const Mover *mover, const Mover *counter, ExprKind reach,
                      const GPtrArray *limits) {
  Arena *arena = guesses->arena;
  const Expr *table = expr_boolean(arena, true);
  for (unsigned turn = 0; turn < limits->len && table; turn++) {
    Affine gap = affine_shift(turns_of(counter), -(long)turn * MAX(1, labs(counter->step)));
    table =
        form_test(arena, EXPR_AND, table,
                  form_test(arena, EXPR_IMPLIES, affine_test(gap, reach),
                            form_test(arena, EXPR_LESS_EQUAL, mover->value, limits->pdata[turn])));
  }
  guess_add_whole(guesses, table, 0);
}

// A value that is divided on each turn is gone after a few.
static void add_shrinking(Guesses *guesses, const Mover *mover, const Mover *counter,
                          long divisor) {
  Arena *arena = guesses->arena;
  const Type *type = mover->place->type;
  if (type->kind != TYPE_INT)
    return;
  g_autoptr(GPtrArray) starts = g_ptr_array_copy(guesses->shape->constants, NULL, NULL);
  mpz_ptr least = arena_integer(arena), greatest = arena_integer(arena);
  type_bounds(type, least, greatest);
  list_add(starts, expr_integer(arena, greatest));
  FOR_EACH(const Expr, start, starts) {
    g_autoptr(GPtrArray) limits = g_ptr_array_new();
    list_add(limits, start);
    for (const Expr *limit = start; mpz_sgn(limit->integer) > 0 && limits->len <= MOST_ROWS;) {
      mpz_ptr next = arena_integer(arena);
      mpz_tdiv_q_ui(next, limit->integer, divisor);
      limit = expr_integer(arena, next);
      list_add(limits, limit);
    }
    add_table(guesses, mover, counter, EXPR_GREATER_EQUAL, limits);
    Affine spare =
        affine_shift(turns_of(counter), -(limits->len - 1L) * MAX(1, labs(counter->step)));
    guess_add(guesses, affine_test(spare, EXPR_LESS_EQUAL), 0);
  }
}

// One that is multiplied, with up to one digit added, fits its type for a few turns.
static void add_swelling(Guesses *guesses, const Mover *mover, const Mover *counter, long factor) {
  Arena *arena = guesses->arena;
  const Type *type = mover->place->type;
  if (type->kind != TYPE_INT || mover->origin->kind != EXPR_INTEGER)
    return;
  for (long digit = 0; digit < factor; digit += factor - 1) {
    g_autoptr(GPtrArray) limits = g_ptr_array_new();
    for (mpz_srcptr limit = mover->origin->integer;
         mpz_sizeinbase(limit, 2) <= type->bits && limits->len < MOST_ROWS;) {
      list_add(limits, expr_integer(arena, limit));
      mpz_ptr next = arena_integer(arena);
      mpz_mul_si(next, limit, factor);
      mpz_add_ui(next, next, digit);
      limit = next;
    }
    if (digit || mpz_sgn(mover->origin->integer) > 0)
      add_table(guesses, mover, counter, EXPR_LESS_EQUAL, limits);
  }
}

void guess_geometric(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  FOR_EACH(const Mover, mover, shape->movers)
    FOR_EACH(const Mover, counter, shape->movers) {
      if (counter == mover || !counter->value || !counter->direction || mover->base ||
          !mover->value || shape->paths->len == 0)
        continue;
      const Path *path = shape->paths->pdata[0];
      if (divisor_of(path, mover))
        add_shrinking(guesses, mover, counter, divisor_of(path, mover));
      if (multiplier_of(path, mover) && counter->step)
        add_swelling(guesses, mover, counter, multiplier_of(path, mover));
    }
}
