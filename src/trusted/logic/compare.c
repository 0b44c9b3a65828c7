// Equality and order. An integer comparison has coprime, positive coefficients on both sides, and
// its constant on the right.
#include "logic/node.h"
#include "logic/sum.h"

enum { DEEPEST_CHOICE = 4 };

// Whether it picks among a few literals, as C's truth values do.
static bool is_choice_of_literals(Term term, unsigned depth) {
  if (term->kind != TERM_ITE)
    return term->kind == TERM_INTEGER;
  return depth > 0 && is_choice_of_literals(term->arguments[1], depth - 1) &&
         is_choice_of_literals(term->arguments[2], depth - 1);
}

// The sign that the bounds give to one end of the difference; an open end counts as infinite.
static int sign_of_end(const Linear *difference, bool is_upper) {
  mpz_t end;
  mpz_init_set(end, difference->constant);
  bool is_open = false;
  for (unsigned i = 0; i < difference->count && !is_open; i++) {
    const Monomial *monomial = &difference->monomials[i];
    bool wants_greatest = is_upper == (mpz_sgn(monomial->coefficient) > 0);
    Term atom = monomial->atom;
    mpz_srcptr bound = wants_greatest ? atom->greatest : atom->least;
    is_open = !bound;
    if (bound)
      mpz_addmul(end, monomial->coefficient, bound);
  }
  int open_sign = is_upper ? 1 : -1;
  int sign = is_open ? open_sign : mpz_sgn(end);
  mpz_clear(end);
  return sign;
}

// Divides by the coefficients' common factor, rounding the constant up. False if it had to round.
static bool make_coprime(Linear *difference, bool flips) {
  for (unsigned i = 0; !flips && i < difference->count; i++)
    if (mpz_cmpabs_ui(difference->monomials[i].coefficient, 1) == 0)
      return true;
  mpz_t factor;
  mpz_init(factor);
  linear_gcd(factor, difference);
  if (flips)
    mpz_neg(factor, factor);
  bool is_exact = mpz_divisible_p(difference->constant, factor);
  for (unsigned i = 0; i < difference->count; i++)
    mpz_divexact(difference->monomials[i].coefficient, difference->monomials[i].coefficient,
                 factor);
  mpz_cdiv_q(difference->constant, difference->constant, factor);
  mpz_clear(factor);
  return is_exact;
}

static Term compare_sides(TermKind kind, Linear *difference) {
  Terms *terms = difference->owner;
  Linear left, right;
  sum_init(&left, terms);
  sum_init(&right, terms);
  for (unsigned i = 0; i < difference->count; i++) {
    Monomial *monomial = &difference->monomials[i];
    Linear *side = mpz_sgn(monomial->coefficient) > 0 ? &left : &right;
    mpz_abs(monomial->coefficient, monomial->coefficient);
    sum_add(side, monomial->coefficient, monomial->atom);
  }
  if (left.count == 0)
    mpz_set(left.constant, difference->constant);
  else
    mpz_neg(right.constant, difference->constant);
  Term a = sum_finish(&left), b = sum_finish(&right);

  Term (*compare)(Term, Term) = kind == TERM_EQUAL ? integer_equal : integer_less_equal;
  if (b->kind == TERM_INTEGER && a->kind == TERM_ITE && is_choice_of_literals(a, DEEPEST_CHOICE))
    return term_ite(a->arguments[0], compare(a->arguments[1], b), compare(a->arguments[2], b));
  if (a->kind == TERM_INTEGER && b->kind == TERM_ITE && is_choice_of_literals(b, DEEPEST_CHOICE))
    return term_ite(b->arguments[0], compare(a, b->arguments[1]), compare(a, b->arguments[2]));
  return node_binary(kind, terms->boolean, a, b);
}

static Term compare_integers(TermKind kind, Term a, Term b) {
  Terms *terms = term_table(a);
  Linear difference;
  sum_init_term(&difference, a);
  sum_add(&difference, SMALL_FACTOR(-1), b);
  int lowest = sign_of_end(&difference, false), highest = sign_of_end(&difference, true);
  bool is_equality = kind == TERM_EQUAL;
  Term result;
  if (lowest > 0 || (is_equality && highest < 0)) {
    result = term_bool(terms, false);
  } else if (highest <= 0 && (!is_equality || lowest == 0)) {
    result = term_bool(terms, true);
  } else {
    g_assert(difference.count > 0);
    bool flips = is_equality && mpz_sgn(difference.monomials[difference.count - 1].coefficient) < 0;
    bool is_exact = make_coprime(&difference, flips);
    result = is_equality && !is_exact ? term_bool(terms, false) : compare_sides(kind, &difference);
  }
  linear_clear(&difference);
  return result;
}

static Term make_equal(Term a, Term b) {
  return compare_integers(TERM_EQUAL, a, b);
}

static Term make_less_equal(Term a, Term b) {
  return compare_integers(TERM_LESS_EQUAL, a, b);
}

Term integer_equal(Term a, Term b) {
  if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER)
    return term_bool(term_table(a), a == b);
  return node_recall(TERM_EQUAL, make_equal, a, b);
}

Term integer_less_equal(Term a, Term b) {
  if (a->greatest && b->least && mpz_cmp(a->greatest, b->least) <= 0)
    return term_bool(term_table(a), true);
  if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER)
    return term_bool(term_table(a), false);
  return node_recall(TERM_LESS_EQUAL, make_less_equal, a, b);
}

Term term_equal(Term a, Term b) {
  g_assert(a->sort == b->sort);
  Terms *terms = term_table(a);
  if (a == b)
    return term_bool(terms, true);
  if (a->sort->kind == SORT_INT)
    return integer_equal(a, b);
  if (term_is_literal(a) && term_is_literal(b))
    return term_bool(terms, false);
  if (a->id > b->id)
    return term_equal(b, a);
  if (a->sort->kind == SORT_BOOL && term_is_literal(a))
    return a->kind == TERM_TRUE ? b : term_not(b);
  if (a->sort->kind == SORT_BOOL && term_not(a) == b)
    return term_bool(terms, false);
  if (a->kind == TERM_CONSTANT_ARRAY && b->kind == TERM_CONSTANT_ARRAY)
    return term_equal(a->arguments[0], b->arguments[0]);
  return node_binary(TERM_EQUAL, terms->boolean, a, b);
}

Term term_less_equal(Term a, Term b) {
  g_assert(a->sort == b->sort);
  switch (a->sort->kind) {
  case SORT_INT: return integer_less_equal(a, b);
  case SORT_FLOAT: return float_compare(TERM_LESS_EQUAL, a, b);
  default: return real_make(TERM_LESS_EQUAL, a, b);
  }
}

Term term_less(Term a, Term b) {
  g_assert(a->sort == b->sort);
  switch (a->sort->kind) {
  case SORT_INT: return integer_less_equal(term_add(a, term_small(term_table(a), 1)), b);
  case SORT_FLOAT: return float_compare(TERM_LESS, a, b);
  default: return real_make(TERM_LESS, a, b);
  }
}
