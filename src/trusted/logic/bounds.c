// Interval arithmetic: the bounds of a new term, from those of its arguments.
#include "logic/node.h"

// Wider bounds are dropped, or repeated squaring would fill the memory.
enum { WIDEST_BOUND = 520 };

typedef struct {
  mpz_t least, greatest;
  bool has_least, has_greatest;
} Interval;

static void set_least(Interval *interval, mpz_srcptr value) {
  interval->has_least = value != NULL;
  if (value)
    mpz_set(interval->least, value);
}

static void set_greatest(Interval *interval, mpz_srcptr value) {
  interval->has_greatest = value != NULL;
  if (value)
    mpz_set(interval->greatest, value);
}

static void set_least_zero(Interval *interval) {
  interval->has_least = true;
  mpz_set_ui(interval->least, 0);
}

static void set_width(Interval *interval, size_t bits, bool is_signed) {
  interval->has_least = interval->has_greatest = true;
  mpz_ui_pow_ui(interval->greatest, 2, bits - is_signed);
  mpz_mul_si(interval->least, interval->greatest, is_signed ? -1 : 0);
  mpz_sub_ui(interval->greatest, interval->greatest, 1);
}

static bool is_bounded(Term term) {
  return term->least && term->greatest;
}

static bool is_at_least(Term term, long value) {
  return term->least && mpz_cmp_si(term->least, value) >= 0;
}

static void bound_sum(Interval *sum, Term term) {
  sum->has_least = sum->has_greatest = true;
  for (unsigned i = 0; i < term->count; i++) {
    Term part = term->arguments[i];
    sum->has_least &= part->least != NULL;
    sum->has_greatest &= part->greatest != NULL;
    if (sum->has_least)
      mpz_add(sum->least, sum->least, part->least);
    if (sum->has_greatest)
      mpz_add(sum->greatest, sum->greatest, part->greatest);
  }
}

static void multiply_bounded(Interval *product, Term factor) {
  mpz_t corners[4];
  for (unsigned i = 0; i < 4; i++) {
    mpz_init(corners[i]);
    mpz_mul(corners[i], i & 1 ? product->least : product->greatest,
            i & 2 ? factor->least : factor->greatest);
  }
  for (unsigned i = 0; i < 4; i++) {
    if (i == 0 || mpz_cmp(corners[i], product->least) < 0)
      mpz_set(product->least, corners[i]);
    if (i == 0 || mpz_cmp(corners[i], product->greatest) > 0)
      mpz_set(product->greatest, corners[i]);
    mpz_clear(corners[i]);
  }
}

static void bound_product(Interval *product, Term term) {
  Term first = term->arguments[0], second = term->arguments[1];
  if (first->kind == TERM_INTEGER && term->count == 2) {
    bool flips = mpz_sgn(first->integer) < 0;
    set_least(product, flips ? second->greatest : second->least);
    set_greatest(product, flips ? second->least : second->greatest);
    mpz_mul(product->least, product->least, first->integer);
    mpz_mul(product->greatest, product->greatest, first->integer);
    return;
  }
  set_least(product, first->least);
  set_greatest(product, first->greatest);
  for (unsigned i = 1; i < term->count; i++) {
    Term factor = term->arguments[i];
    if (product->has_least && product->has_greatest && is_bounded(factor)) {
      multiply_bounded(product, factor);
      continue;
    }
    product->has_greatest = false;
    product->has_least &= mpz_sgn(product->least) >= 0 && is_at_least(factor, 0);
    if (product->has_least)
      mpz_mul(product->least, product->least, factor->least);
  }
  if (term->count == 2 && first == second && (!product->has_least || mpz_sgn(product->least) < 0))
    set_least_zero(product);
}

// The value lies between 0 and `a`.
static void bound_towards_zero(Interval *result, Term a) {
  set_least(result, a->least);
  set_greatest(result, a->greatest);
  if (mpz_sgn(result->least) > 0)
    mpz_set_ui(result->least, 0);
  if (mpz_sgn(result->greatest) < 0)
    mpz_set_ui(result->greatest, 0);
}

static void bound_quotient(Interval *quotient, Term a, Term b) {
  if (!is_at_least(b, 1))
    return;
  if (b->kind == TERM_INTEGER) {
    set_least(quotient, a->least);
    set_greatest(quotient, a->greatest);
  } else {
    bound_towards_zero(quotient, a);
  }
  mpz_fdiv_q(quotient->least, quotient->least, b->least);
  mpz_fdiv_q(quotient->greatest, quotient->greatest, b->least);
}

static void bound_remainder(Interval *remainder, Term a, Term b) {
  if (!is_at_least(b, 1))
    return;
  set_least_zero(remainder);
  set_greatest(remainder, b->greatest);
  mpz_sub_ui(remainder->greatest, remainder->greatest, 1);
  if (is_at_least(a, 0) && a->greatest &&
      (!remainder->has_greatest || mpz_cmp(a->greatest, remainder->greatest) < 0))
    set_greatest(remainder, a->greatest);
}

static size_t magnitude_bits(Term term) {
  return MAX(mpz_sizeinbase(term->least, 2), mpz_sizeinbase(term->greatest, 2));
}

static void bound_bitwise(Interval *result, TermKind kind, Term a, Term b) {
  bool a_natural = is_at_least(a, 0), b_natural = is_at_least(b, 0);
  if (kind == TERM_BIT_AND && (a_natural || b_natural)) {
    set_least_zero(result);
    if (a_natural)
      set_greatest(result, a->greatest);
    if (b_natural && b->greatest &&
        (!result->has_greatest || mpz_cmp(b->greatest, result->greatest) < 0))
      set_greatest(result, b->greatest);
  } else if (is_bounded(a) && is_bounded(b)) {
    bool is_signed = !a_natural || !b_natural;
    set_width(result, MAX(magnitude_bits(a), magnitude_bits(b)) + is_signed, is_signed);
  } else if (a_natural && b_natural) {
    set_least_zero(result);
  }
}

static void bound_left_shift(Interval *result, Term a, Term count) {
  if (!is_at_least(count, 0))
    return;
  if (is_bounded(a) && count->greatest && mpz_cmp_ui(count->greatest, WIDEST_BOUND) < 0) {
    set_least(result, a->least);
    set_greatest(result, a->greatest);
    if (mpz_sgn(a->least) < 0)
      mpz_mul_2exp(result->least, a->least, mpz_get_ui(count->greatest));
    if (mpz_sgn(a->greatest) > 0)
      mpz_mul_2exp(result->greatest, a->greatest, mpz_get_ui(count->greatest));
  } else if (is_at_least(a, 0)) {
    set_least(result, a->least);
  }
}

static void bound_operation(Interval *result, Term term) {
  Term a = term->arguments[0], b = term->arguments[term->count - 1];
  switch (term->kind) {
  case TERM_ADD: bound_sum(result, term); break;
  case TERM_MULTIPLY: bound_product(result, term); break;
  case TERM_DIV: bound_quotient(result, a, b); break;
  case TERM_MOD: bound_remainder(result, a, b); break;
  case TERM_WRAP: set_width(result, term->bits, term->is_signed); break;
  case TERM_BIT_AND:
  case TERM_BIT_OR:
  case TERM_BIT_XOR: bound_bitwise(result, term->kind, a, b); break;
  case TERM_SHIFT_LEFT: bound_left_shift(result, a, b); break;
  case TERM_SHIFT_RIGHT:
    if (is_at_least(b, 0))
      bound_towards_zero(result, a);
    break;
  case TERM_LIST_LENGTH: set_least_zero(result); break;
  default: break;
  }
}

static void bound_either(struct TermNode *term, Term a, Term b) {
  if (a->least && b->least)
    term->least = mpz_cmp(a->least, b->least) < 0 ? a->least : b->least;
  if (a->greatest && b->greatest)
    term->greatest = mpz_cmp(a->greatest, b->greatest) > 0 ? a->greatest : b->greatest;
}

void bounds_compute(struct TermNode *term) {
  const Sort *innermost = term->sort;
  while (innermost->kind == SORT_ARRAY)
    innermost = innermost->element;
  if (innermost->kind != SORT_INT)
    return;
  switch (term->kind) {
  case TERM_BOUND: return;
  case TERM_INTEGER: term->least = term->greatest = term->integer; return;
  case TERM_APPLY:
    term->least = term->symbol->least;
    term->greatest = term->symbol->greatest;
    return;
  case TERM_ITE: bound_either(term, term->arguments[1], term->arguments[2]); return;
  case TERM_STORE: bound_either(term, term->arguments[0], term->arguments[2]); return;
  case TERM_SELECT:
  case TERM_CONSTANT_ARRAY:
  case TERM_LAMBDA: bound_either(term, term->arguments[0], term->arguments[0]); return;
  default: break;
  }
  Interval interval = {0};
  mpz_inits(interval.least, interval.greatest, NULL);
  bound_operation(&interval, term);
  if (interval.has_least && mpz_sizeinbase(interval.least, 2) <= WIDEST_BOUND)
    term->least = node_keep(term_table(term), interval.least);
  if (interval.has_greatest && mpz_sizeinbase(interval.greatest, 2) <= WIDEST_BOUND)
    term->greatest = node_keep(term_table(term), interval.greatest);
  mpz_clears(interval.least, interval.greatest, NULL);
}
