#include "infer/affine.h"

#include <stdlib.h>

// Leaves room to negate and shift any number in a sum.
static const long largest = 1L << 61;

static const Affine broken = {.is_broken = true};

Affine affine_constant(long value) {
  return (Affine){.constant = value};
}

static bool add_product(long *sum, long a, long b) {
  long product = 0;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
         *sum<largest && * sum> - largest;
}

Affine affine_add(Affine a, long factor, Affine b) {
  if (a.is_broken || b.is_broken || !add_product(&a.constant, factor, b.constant))
    return broken;
  for (unsigned i = 0; i < b.count && factor; i++) {
    unsigned at = 0;
    while (at < a.count && !expr_equal(a.parts[at].atom, b.parts[i].atom))
      at++;
    if (at == AFFINE_WIDTH)
      return broken;
    if (at == a.count)
      a.parts[a.count++] = (AffinePart){b.parts[i].atom, 0};
    if (!add_product(&a.parts[at].factor, factor, b.parts[i].factor))
      return broken;
    if (a.parts[at].factor == 0)
      for (a.count--; at < a.count; at++)
        a.parts[at] = a.parts[at + 1];
  }
  return a;
}

Affine affine_shift(Affine a, long amount) {
  return affine_add(a, 1, affine_constant(amount));
}

Affine affine_scale(Affine a, long factor) {
  return affine_add(affine_constant(0), factor, a);
}

Affine affine_between(const Expr *minuend, const Expr *subtrahend) {
  return affine_add(affine_of(minuend), -1, affine_of(subtrahend));
}

bool affine_is_constant(Affine a) {
  return !a.is_broken && a.count == 0;
}

long affine_factor(Affine a, const Expr *atom) {
  for (unsigned i = 0; i < a.count; i++)
    if (expr_equal(a.parts[i].atom, atom))
      return a.parts[i].factor;
  return 0;
}

long affine_gcd(long a, long b) {
  return b ? affine_gcd(b, a % b) : labs(a);
}

Affine affine_of(const Expr *expr) {
  if (!expr || !(type_is_integral(expr->type) || expr->type->kind == TYPE_POINTER))
    return broken;
  switch (expr->kind) {
  case EXPR_INTEGER:
    if (mpz_sizeinbase(expr->integer, 2) < 61)
      return affine_constant(mpz_get_si(expr->integer));
    break;
  case EXPR_NEGATE: return affine_scale(affine_of(expr->operands[0]), -1);
  case EXPR_ADD: return affine_add(affine_of(expr->operands[0]), 1, affine_of(expr->operands[1]));
  case EXPR_SUBTRACT: return affine_between(expr->operands[0], expr->operands[1]);
  case EXPR_MULTIPLY: {
    Affine left = affine_of(expr->operands[0]), right = affine_of(expr->operands[1]);
    if (affine_is_constant(left))
      return affine_scale(right, left.constant);
    if (affine_is_constant(right))
      return affine_scale(left, right.constant);
    break;
  }
  default: break;
  }
  return (Affine){.count = 1, .parts = {{expr, 1}}};
}

static bool is_pointer(const Expr *expr) {
  return expr->type->kind == TYPE_POINTER;
}

static bool can_subtract(const Expr *a, const Expr *b) {
  return is_pointer(a) && is_pointer(b) && type_equal(a->type, b->type) &&
         a->type->element->kind != TYPE_VOID;
}

// Turns each pointer and its opposite into one integer, their difference.
static Affine pair_pointers(Arena *arena, Affine a) {
  Affine paired = affine_constant(a.constant);
  for (unsigned i = 0; i < a.count; i++) {
    AffinePart part = a.parts[i];
    for (unsigned j = i + 1; j < a.count && part.factor; j++) {
      const Expr *other = a.parts[j].atom;
      if (a.parts[j].factor != -part.factor || !can_subtract(part.atom, other))
        continue;
      part.atom = expr_binary(arena, EXPR_SUBTRACT, type_integer(), part.atom, other);
      a.parts[j].factor = 0;
    }
    if (part.factor)
      paired.parts[paired.count++] = part;
  }
  return paired;
}

// `sum` may be NULL for nothing yet, and `atom` for the number 1.
static const Expr *append(Arena *arena, const Expr *sum, long factor, const Expr *atom) {
  if (!atom && !sum)
    return expr_small(arena, factor);
  const Expr *size = expr_small(arena, labs(factor));
  if (atom)
    size = labs(factor) == 1 ? atom : expr_binary(arena, EXPR_MULTIPLY, type_integer(), size, atom);
  if (!sum)
    return factor > 0 ? size : expr_unary(arena, EXPR_NEGATE, type_integer(), size);
  return expr_binary(arena, factor > 0 ? EXPR_ADD : EXPR_SUBTRACT,
                     is_pointer(sum) ? sum->type : type_integer(), sum, size);
}

static const Expr *write_sum(Arena *arena, Affine a) {
  const Expr *sum = NULL;
  for (unsigned i = 0; i < a.count; i++) {
    if (!is_pointer(a.parts[i].atom))
      continue;
    if (sum || a.parts[i].factor != 1)
      return NULL;
    sum = a.parts[i].atom;
  }
  for (unsigned i = 0; i < a.count; i++)
    if (a.parts[i].factor > 0 && !is_pointer(a.parts[i].atom))
      sum = append(arena, sum, a.parts[i].factor, a.parts[i].atom);
  if (!sum && a.constant > 0) {
    sum = append(arena, sum, a.constant, NULL);
    a.constant = 0;
  }
  for (unsigned i = 0; i < a.count; i++)
    if (a.parts[i].factor < 0)
      sum = append(arena, sum, a.parts[i].factor, a.parts[i].atom);
  return a.constant || !sum ? append(arena, sum, a.constant, NULL) : sum;
}

const Expr *affine_expr(Arena *arena, Affine a) {
  return a.is_broken ? NULL : write_sum(arena, pair_pointers(arena, a));
}

static unsigned count_pointers(Affine a) {
  unsigned count = 0;
  for (unsigned i = 0; i < a.count; i++)
    count += is_pointer(a.parts[i].atom);
  return count;
}

const Expr *affine_test(Arena *arena, Affine a, ExprKind comparison) {
  if (a.is_broken)
    return NULL;
  if (comparison == EXPR_GREATER || comparison == EXPR_GREATER_EQUAL)
    return affine_test(arena, affine_scale(a, -1),
                       comparison == EXPR_GREATER ? EXPR_LESS : EXPR_LESS_EQUAL);
  if (comparison == EXPR_LESS)
    return affine_test(arena, affine_shift(a, 1), EXPR_LESS_EQUAL);
  if (comparison != EXPR_LESS_EQUAL && a.count && a.parts[0].factor < 0)
    a = affine_scale(a, -1);
  // Two pointers are better compared than subtracted: that also puts them in one object.
  if (count_pointers(a) != 2)
    a = pair_pointers(arena, a);
  Affine sides[2] = {{0}, {0}};
  for (unsigned i = 0; i < a.count; i++) {
    Affine *side = &sides[a.parts[i].factor < 0];
    side->parts[side->count++] = (AffinePart){a.parts[i].atom, labs(a.parts[i].factor)};
  }
  if (comparison == EXPR_LESS_EQUAL && a.constant == 1 && sides[0].count && sides[1].count)
    comparison = EXPR_LESS;
  else if (sides[0].count)
    sides[1].constant = -a.constant;
  else
    sides[0].constant = a.constant;
  const Expr *left = write_sum(arena, sides[0]), *right = write_sum(arena, sides[1]);
  if (!left || !right || ((is_pointer(left) || is_pointer(right)) && !can_subtract(left, right)))
    return NULL;
  return expr_test(arena, comparison, left, right);
}
