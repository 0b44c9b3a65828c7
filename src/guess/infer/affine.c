#include "infer/affine.h"

#include <stdlib.h>

static bool are_same(const void *a, const void *b) {
  return expr_equal(a, b);
}

static Linear *zero(Arena *arena) {
  static const AtomKind expressions = {.are_same = are_same};
  Linear *linear = ARENA_NEW(arena, Linear);
  linear_init(linear, &expressions, arena);
  return arena_own(arena, linear, (GDestroyNotify)linear_clear);
}

Affine affine_constant(Arena *arena, long value) {
  Linear *constant = zero(arena);
  mpz_set_si(constant->constant, value);
  return constant;
}

Linear *affine_copy(Affine a) {
  Linear *copy = zero(a->owner);
  linear_add(copy, SMALL_FACTOR(1), a);
  return copy;
}

Affine affine_combine(Affine a, mpz_srcptr factor, Affine b) {
  if (!a || !b)
    return NULL;
  Linear *sum = affine_copy(a);
  linear_add(sum, factor, b);
  return sum;
}

Affine affine_add(Affine a, long factor, Affine b) {
  return affine_combine(a, SMALL_FACTOR(factor), b);
}

Affine affine_shift(Affine a, long amount) {
  if (!a)
    return NULL;
  Linear *shifted = affine_copy(a);
  mpz_add(shifted->constant, a->constant, SMALL_FACTOR(amount));
  return shifted;
}

Affine affine_multiple(Affine a, mpz_srcptr factor) {
  if (!a)
    return NULL;
  Linear *multiple = zero(a->owner);
  linear_add(multiple, factor, a);
  return multiple;
}

Affine affine_scale(Affine a, long factor) {
  return affine_multiple(a, SMALL_FACTOR(factor));
}

static bool is_pointer(const Expr *expr) {
  return expr->type->kind == TYPE_POINTER;
}

static bool is_countable(const Expr *expr, bool counts_pointers) {
  return expr && (type_is_integral(expr->type) || (counts_pointers && is_pointer(expr)));
}

static Affine flatten(Arena *arena, const Expr *expr, bool counts_pointers) {
  ExprKind kind = expr->kind;
  bool is_open = expr->count > 0 && is_countable(expr->operands[0], counts_pointers);
  if (is_open && kind == EXPR_NEGATE)
    return affine_scale(flatten(arena, expr->operands[0], counts_pointers), -1);
  if (is_open && (kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_MULTIPLY)) {
    Affine left = flatten(arena, expr->operands[0], counts_pointers);
    Affine right = flatten(arena, expr->operands[1], counts_pointers);
    if (kind != EXPR_MULTIPLY)
      return affine_add(left, kind == EXPR_ADD ? 1 : -1, right);
    if (left->count == 0)
      return affine_multiple(right, left->constant);
    if (right->count == 0)
      return affine_multiple(left, right->constant);
  }
  Linear *single = zero(arena);
  if (kind == EXPR_INTEGER)
    mpz_set(single->constant, expr->integer);
  else
    linear_add_atom(single, SMALL_FACTOR(1), expr);
  return single;
}

Affine affine_of(Arena *arena, const Expr *expr) {
  return is_countable(expr, true) ? flatten(arena, expr, true) : NULL;
}

Affine affine_of_integers(Arena *arena, const Expr *expr) {
  return flatten(arena, expr, false);
}

Affine affine_between(Arena *arena, const Expr *minuend, const Expr *subtrahend) {
  return affine_add(affine_of(arena, minuend), -1, affine_of(arena, subtrahend));
}

bool affine_is_constant(Affine a) {
  return a && a->count == 0;
}

static long cut_down(mpz_srcptr number) {
  enum { MOST_BITS = 61 };
  if (!number)
    return 0;
  return mpz_sizeinbase(number, 2) <= MOST_BITS ? mpz_get_si(number)
                                                : mpz_sgn(number) * (1L << MOST_BITS);
}

unsigned affine_count(Affine a) {
  return a ? a->count : 0;
}

long affine_offset(Affine a) {
  return a ? cut_down(a->constant) : 0;
}

long affine_factor(Affine a, const Expr *atom) {
  return a ? cut_down(linear_coefficient(a, atom)) : 0;
}

const Expr *affine_atom(Affine a, unsigned index) {
  return a->monomials[index].atom;
}

long affine_factor_at(Affine a, unsigned index) {
  return index < affine_count(a) ? cut_down(a->monomials[index].coefficient) : 0;
}

long affine_gcd(long a, long b) {
  return b ? affine_gcd(b, a % b) : labs(a);
}

static bool can_subtract(const Expr *a, const Expr *b) {
  return is_pointer(a) && is_pointer(b) && type_equal(a->type, b->type) &&
         a->type->element->kind != TYPE_VOID;
}

// Turns each pointer and its opposite into one integer, their difference.
static Affine pair_pointers(Affine a) {
  Linear *paired = zero(a->owner);
  mpz_set(paired->constant, a->constant);
  g_autofree bool *is_taken = g_new0(bool, a->count + 1);
  for (unsigned i = 0; i < a->count; i++) {
    if (is_taken[i])
      continue;
    const Expr *atom = affine_atom(a, i);
    mpz_srcptr factor = a->monomials[i].coefficient;
    for (unsigned j = i + 1; j < a->count && is_pointer(atom); j++) {
      mpz_srcptr other = a->monomials[j].coefficient;
      if (is_taken[j] || mpz_cmpabs(factor, other) != 0 || mpz_sgn(factor) == mpz_sgn(other) ||
          !can_subtract(atom, affine_atom(a, j)))
        continue;
      atom = expr_binary(a->owner, EXPR_SUBTRACT, type_integer(), atom, affine_atom(a, j));
      is_taken[j] = true;
    }
    linear_add_atom(paired, factor, atom);
  }
  return paired;
}

// `sum` may be NULL for nothing yet, and `atom` for the number 1.
static const Expr *append(Arena *arena, const Expr *sum, mpz_srcptr factor, const Expr *atom) {
  bool subtracts = sum && mpz_sgn(factor) < 0;
  mpz_t shown;
  mpz_init(shown);
  mpz_mul_si(shown, factor, subtracts ? -1 : 1);
  const Expr *part = atom;
  if (!atom)
    part = expr_integer(arena, shown);
  else if (mpz_cmpabs_ui(shown, 1) != 0)
    part = expr_binary(arena, EXPR_MULTIPLY, type_integer(), expr_integer(arena, shown), atom);
  else if (mpz_sgn(shown) < 0)
    part = expr_unary(arena, EXPR_NEGATE, type_integer(), atom);
  mpz_clear(shown);
  return sum ? expr_binary(arena, subtracts ? EXPR_SUBTRACT : EXPR_ADD,
                           is_pointer(sum) ? sum->type : type_integer(), sum, part)
             : part;
}

static const Expr *append_parts(Affine a, const Expr *sum, int sign) {
  for (unsigned i = 0; i < a->count; i++)
    if (mpz_sgn(a->monomials[i].coefficient) == sign && !is_pointer(affine_atom(a, i)))
      sum = append(a->owner, sum, a->monomials[i].coefficient, affine_atom(a, i));
  return sum;
}

static const Expr *write_sum(Affine a) {
  const Expr *sum = NULL;
  for (unsigned i = 0; i < a->count; i++) {
    if (!is_pointer(affine_atom(a, i)))
      continue;
    if (sum || affine_factor_at(a, i) != 1)
      return NULL;
    sum = affine_atom(a, i);
  }
  sum = append_parts(a, sum, 1);
  bool leads = !sum && mpz_sgn(a->constant) > 0;
  sum = append_parts(a, leads ? append(a->owner, NULL, a->constant, NULL) : sum, -1);
  return sum && (leads || mpz_sgn(a->constant) == 0) ? sum
                                                     : append(a->owner, sum, a->constant, NULL);
}

const Expr *affine_expr(Affine a) {
  return a ? write_sum(pair_pointers(a)) : NULL;
}

static unsigned count_pointers(Affine a) {
  unsigned count = 0;
  for (unsigned i = 0; i < a->count; i++)
    count += is_pointer(affine_atom(a, i));
  return count;
}

Linear *affine_side(Affine a, int sign) {
  Linear *side = zero(a->owner);
  for (unsigned i = 0; i < a->count; i++)
    if (mpz_sgn(a->monomials[i].coefficient) == sign)
      linear_add_atom(side, a->monomials[i].coefficient, affine_atom(a, i));
  for (unsigned i = 0; i < side->count; i++)
    mpz_abs(side->monomials[i].coefficient, side->monomials[i].coefficient);
  return side;
}

const Expr *affine_test(Affine a, ExprKind comparison) {
  if (!a)
    return NULL;
  if (comparison == EXPR_GREATER || comparison == EXPR_GREATER_EQUAL)
    return affine_test(affine_scale(a, -1),
                       comparison == EXPR_GREATER ? EXPR_LESS : EXPR_LESS_EQUAL);
  if (comparison == EXPR_LESS)
    return affine_test(affine_shift(a, 1), EXPR_LESS_EQUAL);
  if (comparison != EXPR_LESS_EQUAL && affine_factor_at(a, 0) < 0)
    a = affine_scale(a, -1);
  // Two pointers are better compared than subtracted: that also puts them in one object.
  if (count_pointers(a) != 2)
    a = pair_pointers(a);
  Linear *low = affine_side(a, 1), *high = affine_side(a, -1);
  if (comparison == EXPR_LESS_EQUAL && affine_offset(a) == 1 && low->count && high->count)
    comparison = EXPR_LESS;
  else if (low->count)
    mpz_neg(high->constant, a->constant);
  else
    mpz_set(low->constant, a->constant);
  const Expr *left = write_sum(low), *right = write_sum(high);
  if (!left || !right || ((is_pointer(left) || is_pointer(right)) && !can_subtract(left, right)))
    return NULL;
  return expr_test(a->owner, comparison, left, right);
}
