#include "run/lines.h"

#include "core/traits.h"

#include <string.h>

// Neither a product of two of these nor a step times its turns overflows a Wide.
#define LARGEST_FACTOR ((Wide)1 << 60)
#define LARGEST_STEP ((Wide)1 << 66)
#define NO_BOUND ((Wide)1 << 110)

bool line_steps_equal(Line a, Line b) {
  return memcmp(a.step, b.step, sizeof a.step) == 0;
}

static bool is_flat(Line line) {
  return line_steps_equal(line, (Line){0});
}

static Line combine(Line a, Wide factor, Line b) {
  a.base += factor * b.base;
  for (unsigned i = 0; i < MOST_NESTED_LEAPS; i++)
    a.step[i] += factor * b.step[i];
  return a;
}

static bool is_within(Line line, Wide largest) {
  bool fits = ABS(line.base) <= largest;
  for (unsigned i = 0; i < MOST_NESTED_LEAPS; i++)
    fits &= ABS(line.step[i]) <= largest;
  return fits;
}

// The line starts between the two, and from now on stays there. Inner loops get the room first.
static void confine(Stretch *stretch, Line line, Wide least, Wide greatest) {
  Wide below = line.base - least, above = greatest - line.base;
  for (unsigned i = MOST_NESTED_LEAPS; i-- > 0;) {
    Wide *room = line.step[i] < 0 ? &below : &above, step = ABS(line.step[i]);
    if (step == 0)
      continue;
    stretch->turns[i] = MIN(stretch->turns[i], (*room / step) + 1);
    *room -= step * (stretch->turns[i] - 1);
  }
}

static bool is_negative(Stretch *stretch, Line line) {
  confine(stretch, line, line.base < 0 ? -NO_BOUND : 0, line.base < 0 ? -1 : NO_BOUND);
  return line.base < 0;
}

bool line_test(Stretch *stretch, Line line) {
  return is_negative(stretch, line) || is_negative(stretch, combine((Line){0}, -1, line));
}

static bool compare(Stretch *stretch, ExprKind kind, Line a, Line b) {
  switch (kind) {
  case EXPR_LESS: return is_negative(stretch, combine(a, -1, b));
  case EXPR_GREATER: return is_negative(stretch, combine(b, -1, a));
  case EXPR_LESS_EQUAL: return !is_negative(stretch, combine(b, -1, a));
  case EXPR_GREATER_EQUAL: return !is_negative(stretch, combine(a, -1, b));
  default: return line_test(stretch, combine(a, -1, b)) == (kind == EXPR_NOT_EQUAL);
  }
}

// The quotient, rounded down, for a positive divisor.
static Line divide_down(Stretch *stretch, Line line, Wide divisor) {
  Line quotient = {wide_floor_divide(line.base, divisor), {0}};
  for (unsigned i = 0; i < MOST_NESTED_LEAPS; i++)
    quotient.step[i] = line.step[i] % divisor == 0 ? line.step[i] / divisor : 0;
  confine(stretch, combine(line, -divisor, quotient), 0, divisor - 1);
  return quotient;
}

static Line divide_towards_zero(Stretch *stretch, Line line, Wide divisor) {
  Wide sign = is_negative(stretch, line) ? -1 : 1;
  return combine((Line){0}, sign, divide_down(stretch, combine((Line){0}, sign, line), divisor));
}

static Line wrap(Stretch *stretch, Line line, const Type *type) {
  Wide size = (Wide)1 << type->bits;
  Line shifted = combine(line, 1, (Line){type->is_signed ? size / 2 : 0, {0}});
  return combine(line, -size, divide_down(stretch, shifted, size));
}

static bool cast(Stretch *stretch, const Type *type, Line line, Line *result) {
  if (type->kind == TYPE_INT && type->bits <= 64)
    *result = wrap(stretch, line, type);
  else if (type->kind == TYPE_BOOLEAN)
    *result = (Line){line_test(stretch, line), {0}};
  else if (type->kind == TYPE_INTEGER)
    *result = line;
  else
    return false;
  return true;
}

// Where `b` is a positive number.
static bool by_number(Stretch *stretch, ExprKind kind, Line a, Wide b, Line *result) {
  if (kind == EXPR_DIVIDE)
    *result = divide_towards_zero(stretch, a, b);
  else if (kind == EXPR_REMAINDER)
    *result = combine(a, -b, divide_towards_zero(stretch, a, b));
  else if (kind == EXPR_BIT_AND && (b & (b + 1)) == 0)
    *result = combine(a, -(b + 1), divide_down(stretch, a, b + 1));
  else if (kind == EXPR_SHIFT_RIGHT && b < 64)
    *result = divide_down(stretch, a, (Wide)1 << b);
  else
    return false;
  return true;
}

static bool operate(Stretch *stretch, const Expr *expr, Line a, Line b, Line *result) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_CAST)
    return cast(stretch, expr->type, a, result);
  if (expr_is(expr, TRAIT_COMPARISON)) {
    *result = (Line){compare(stretch, kind, a, b), {0}};
  } else if (!expr_is(expr, TRAIT_ARITHMETIC) || !type_is_integral(expr->type)) {
    return false;
  } else if (is_flat(a) && is_flat(b)) {
    Concrete value = number_operate(stretch->arena, kind, expr->type, concrete_integer(a.base),
                                    concrete_integer(b.base));
    *result = (Line){value.number, {0}};
    return value.kind == CONCRETE_INTEGER;
  } else if (kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_NEGATE) {
    *result = combine(kind == EXPR_NEGATE ? (Line){0} : a, kind == EXPR_ADD ? 1 : -1, b);
  } else if (kind == EXPR_MULTIPLY && (is_flat(a) || is_flat(b)) && is_within(a, LARGEST_FACTOR) &&
             is_within(b, LARGEST_FACTOR)) {
    *result = is_flat(a) ? combine((Line){0}, a.base, b) : combine((Line){0}, b.base, a);
  } else {
    return is_flat(b) && b.base > 0 && by_number(stretch, kind, a, b.base, result);
  }
  return true;
}

bool line_operate(Stretch *stretch, const Expr *expr, Line a, Line b, Line *result) {
  return is_within(a, LARGEST_STEP) && is_within(b, LARGEST_STEP) &&
         operate(stretch, expr, a, b, result) && is_within(*result, LARGEST_STEP);
}
