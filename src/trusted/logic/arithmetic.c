// Sums, products, quotients and wrapping.
#include "logic/node.h"
#include "logic/sum.h"

#include <stdlib.h>

// Products are multiplied out, which settles polynomial identities, while they stay this small.
enum { MOST_PRODUCTS = FLATTEN_LIMIT, HIGHEST_DEGREE = 8 };

static Term combine(Term a, long factor, Term b) {
  long x = 0, y = 0;
  if (node_is_small(a, &x) && node_is_small(b, &y))
    return term_small(term_table(a), x + (factor * y));
  Linear sum;
  sum_init_term(&sum, a);
  sum_add(&sum, SMALL_FACTOR(factor), b);
  return sum_finish(&sum);
}

static Term scale(mpz_srcptr factor, Term a) {
  Linear product;
  sum_init(&product, term_table(a));
  sum_add(&product, factor, a);
  return sum_finish(&product);
}

static Term add_integers(Term a, Term b) {
  return combine(a, 1, b);
}

static bool is_zero(Term term) {
  return term->kind == TERM_INTEGER && mpz_sgn(term->integer) == 0;
}

Term term_add(Term a, Term b) {
  if (a->sort->kind == SORT_REAL)
    return real_make(TERM_ADD, a, b);
  g_assert(a->sort->kind == SORT_INT && b->sort == a->sort);
  return is_zero(b) ? a : is_zero(a) ? b : node_recall(TERM_ADD, add_integers, a, b);
}

Term term_subtract(Term a, Term b) {
  return a->sort->kind == SORT_REAL ? term_add(a, term_negate(b)) : combine(a, -1, b);
}

Term term_negate(Term a) {
  if (a->sort->kind == SORT_FLOAT)
    return float_make(TERM_FLOAT_NEGATE, a->sort, 1, &a);
  return term_multiply(term_convert(term_small(term_table(a), -1), a->sort), a);
}

static unsigned append_factors(Term *factors, unsigned count, Term atom) {
  if (atom->kind != TERM_MULTIPLY || atom->count >= HIGHEST_DEGREE) {
    factors[count] = atom;
    return count + 1;
  }
  for (unsigned i = 0; i < atom->count; i++)
    factors[count++] = atom->arguments[i];
  return count;
}

static Term multiply_atoms(Term a, Term b) {
  Term factors[2 * HIGHEST_DEGREE];
  unsigned count = append_factors(factors, append_factors(factors, 0, a), b);
  qsort((void *)factors, count, sizeof(Term), node_compare);
  return node_new(TERM_MULTIPLY, a->sort, count, factors);
}

static Term multiply_out(const Linear *left, const Linear *right, Term b) {
  Linear product;
  sum_init(&product, left->owner);
  sum_add(&product, left->constant, b);
  mpz_t factor;
  mpz_init(factor);
  for (const Monomial *x = left->monomials; x < left->monomials + left->count; x++) {
    mpz_mul(factor, x->coefficient, right->constant);
    sum_add(&product, factor, x->atom);
    for (const Monomial *y = right->monomials; y < right->monomials + right->count; y++) {
      mpz_mul(factor, x->coefficient, y->coefficient);
      sum_add(&product, factor, multiply_atoms(x->atom, y->atom));
    }
  }
  mpz_clear(factor);
  return sum_finish(&product);
}

static Term multiply_integers(Term a, Term b) {
  long x = 0, y = 0;
  if (node_is_small(a, &x) && node_is_small(b, &y))
    return term_small(term_table(a), x * y);
  if (a->kind == TERM_INTEGER)
    return scale(a->integer, b);
  if (b->kind == TERM_INTEGER)
    return scale(b->integer, a);
  Linear left, right;
  sum_init_term(&left, a);
  sum_init_term(&right, b);
  Term product =
      left.count * right.count <= MOST_PRODUCTS
          ? multiply_out(&left, &right, b)
          : node_binary(TERM_MULTIPLY, a->sort, a->id < b->id ? a : b, a->id < b->id ? b : a);
  linear_clear(&left);
  linear_clear(&right);
  return product;
}

Term term_multiply(Term a, Term b) {
  return a->sort->kind == SORT_REAL ? real_make(TERM_MULTIPLY, a, b)
                                    : node_recall(TERM_MULTIPLY, multiply_integers, a, b);
}

// Writes `a` as divisor * whole + rest, and returns the rest. The divisor is positive.
static Term split_multiples(Term a, mpz_srcptr divisor, Term *whole) {
  Linear all, quotient, rest;
  sum_init_term(&all, a);
  sum_init(&quotient, all.owner);
  sum_init(&rest, all.owner);
  for (Monomial *monomial = all.monomials; monomial < all.monomials + all.count; monomial++) {
    bool divides = mpz_divisible_p(monomial->coefficient, divisor);
    if (divides)
      mpz_divexact(monomial->coefficient, monomial->coefficient, divisor);
    sum_add(divides ? &quotient : &rest, monomial->coefficient, monomial->atom);
  }
  if (mpz_divisible_p(all.constant, divisor))
    mpz_divexact(quotient.constant, all.constant, divisor);
  else
    mpz_set(rest.constant, all.constant);
  linear_clear(&all);
  *whole = sum_finish(&quotient);
  return sum_finish(&rest);
}

// The quotient as a literal, if the bounds leave only one.
static Term fixed_quotient(Term a, mpz_srcptr divisor) {
  if (!a->least || !a->greatest)
    return NULL;
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  mpz_fdiv_q(low, a->least, divisor);
  mpz_fdiv_q(high, a->greatest, divisor);
  Term quotient = mpz_cmp(low, high) == 0 ? term_integer(term_table(a), low) : NULL;
  mpz_clears(low, high, NULL);
  return quotient;
}

// The greatest literal that divides the literal `b` and all of `a`.
static Term common_factor(Term a, Term b) {
  Linear all;
  sum_init_term(&all, a);
  mpz_gcd(all.constant, all.constant, b->integer);
  for (unsigned i = 0; i < all.count; i++)
    mpz_gcd(all.constant, all.constant, all.monomials[i].coefficient);
  Term factor = term_integer(all.owner, all.constant);
  linear_clear(&all);
  return factor;
}

static bool is_positive_literal(Term term) {
  return term->kind == TERM_INTEGER && mpz_sgn(term->integer) > 0;
}

static bool is_negative_literal(Term term) {
  return term->kind == TERM_INTEGER && mpz_sgn(term->integer) < 0;
}

static Term divide_rest(Term a, Term b) {
  Term fixed = fixed_quotient(a, b->integer);
  if (fixed)
    return fixed;
  Term factor = common_factor(a, b);
  if (mpz_cmp_ui(factor->integer, 1) > 0)
    return term_div(term_div(a, factor), term_div(b, factor));
  if (a->kind == TERM_DIV && is_positive_literal(a->arguments[1]))
    return term_div(a->arguments[0], term_multiply(a->arguments[1], b));
  return node_binary(TERM_DIV, a->sort, a, b);
}

static Term divide_integers(Term a, Term b) {
  if (is_negative_literal(b))
    return term_negate(term_div(a, term_negate(b)));
  if (!is_positive_literal(b))
    return node_binary(TERM_DIV, a->sort, a, b);
  Term whole, rest = split_multiples(a, b->integer, &whole);
  return term_add(whole, divide_rest(rest, b));
}

Term term_div(Term a, Term b) {
  if (a->sort->kind == SORT_REAL)
    return real_make(TERM_DIV, a, b);
  long x = 0, y = 0;
  if (node_is_small(b, &y) && y == 1)
    return a;
  if (y > 0 && node_is_small(a, &x) && x >= 0)
    return term_small(term_table(a), x / y);
  return node_recall(TERM_DIV, divide_integers, a, b);
}

// Whether the atom differs from its first argument by a multiple of `modulus`.
static bool keeps_residue(Term atom, mpz_srcptr modulus) {
  if (atom->kind == TERM_MOD)
    return is_positive_literal(atom->arguments[1]) &&
           mpz_divisible_p(atom->arguments[1]->integer, modulus);
  return atom->kind == TERM_WRAP && mpz_popcount(modulus) == 1 &&
         mpz_scan1(modulus, 0) <= atom->bits;
}

// A plainer term with the same residue.
static Term reduce(Term a, mpz_srcptr modulus) {
  Linear all, plain;
  sum_init_term(&all, a);
  sum_init(&plain, all.owner);
  mpz_set(plain.constant, all.constant);
  for (const Monomial *monomial = all.monomials; monomial < all.monomials + all.count; monomial++) {
    Term atom = monomial->atom;
    sum_add(&plain, monomial->coefficient,
            keeps_residue(atom, modulus) ? atom->arguments[0] : atom);
  }
  linear_clear(&all);
  Term whole;
  return split_multiples(sum_finish(&plain), modulus, &whole);
}

static Term remainder_of(Term a, Term b) {
  if (is_negative_literal(b))
    return term_mod(a, term_negate(b));
  if (!is_positive_literal(b))
    return node_binary(TERM_MOD, a->sort, a, b);
  Term whole;
  a = split_multiples(a, b->integer, &whole);
  if (!fixed_quotient(a, b->integer))
    a = reduce(a, b->integer);
  Term fixed = fixed_quotient(a, b->integer);
  if (fixed)
    return term_subtract(a, term_multiply(fixed, b));
  Term factor = common_factor(a, b);
  if (mpz_cmp_ui(factor->integer, 1) > 0)
    return term_multiply(factor, term_mod(term_div(a, factor), term_div(b, factor)));
  return node_binary(TERM_MOD, a->sort, a, b);
}

Term term_mod(Term a, Term b) {
  return node_recall(TERM_MOD, remainder_of, a, b);
}

// For a dividend that is not negative, C's division is Euclid's.
static Term by_sign_of_dividend(Term (*euclidean)(Term, Term), Term a, Term b) {
  Term is_natural = term_less_equal(term_small(term_table(a), 0), a);
  if (is_natural->kind == TERM_TRUE)
    return euclidean(a, b);
  return term_ite(is_natural, euclidean(a, b), term_negate(euclidean(term_negate(a), b)));
}

Term term_truncated_div(Term a, Term b) {
  return by_sign_of_dividend(term_div, a, b);
}

Term term_truncated_mod(Term a, Term b) {
  return by_sign_of_dividend(term_mod, a, b);
}

// `a` moved into the window of that size which starts at -`bias`, if the bounds tell how far.
static Term wrap_by_bounds(Term a, Term size, Term bias) {
  Term turns = fixed_quotient(term_add(a, bias), size->integer);
  return turns ? term_subtract(a, term_multiply(turns, size)) : NULL;
}

Term term_wrap(Term a, unsigned bits, bool is_signed) {
  Terms *terms = term_table(a);
  g_assert(bits > 0);
  if (a->kind == TERM_INTEGER && mpz_sgn(a->integer) >= 0 &&
      mpz_sizeinbase(a->integer, 2) + is_signed <= bits)
    return a;
  if (a->kind == TERM_ITE && a->arguments[1]->kind == TERM_INTEGER &&
      a->arguments[2]->kind == TERM_INTEGER)
    return term_ite(a->arguments[0], term_wrap(a->arguments[1], bits, is_signed),
                    term_wrap(a->arguments[2], bits, is_signed));
  mpz_t power;
  mpz_init(power);
  mpz_setbit(power, bits);
  Term size = term_integer(terms, power);
  mpz_fdiv_q_2exp(power, power, 1);
  Term bias = is_signed ? term_integer(terms, power) : term_small(terms, 0);
  mpz_clear(power);

  Term wrapped = wrap_by_bounds(a, size, bias);
  if (wrapped)
    return wrapped;
  a = reduce(a, size->integer);
  wrapped = wrap_by_bounds(a, size, bias);
  return wrapped ? wrapped
                 : node_intern(&(struct TermNode){.kind = TERM_WRAP,
                                                  .sort = a->sort,
                                                  .count = 1,
                                                  .arguments = &a,
                                                  .bits = bits,
                                                  .is_signed = is_signed});
}
