// Bit operations, on two's complement integers of unlimited width. Whatever plain arithmetic can
// say becomes arithmetic.
#include "logic/node.h"
#include "logic/sum.h"

enum { LONGEST_SHIFT = 4096 };

static bool is_small(Term term, long value) {
  return term->kind == TERM_INTEGER && mpz_cmp_si(term->integer, value) == 0;
}

static Term shift(TermKind kind, Term a, Term count) {
  bool is_natural = count->least && mpz_sgn(count->least) >= 0;
  if (is_natural && is_small(a, 0))
    return a;
  if (!is_natural || count->kind != TERM_INTEGER || mpz_cmp_ui(count->integer, LONGEST_SHIFT) > 0)
    return node_binary(kind, a->sort, a, count);
  mpz_t power;
  mpz_init(power);
  mpz_setbit(power, mpz_get_ui(count->integer));
  Term factor = term_integer(term_table(a), power);
  mpz_clear(power);
  return kind == TERM_SHIFT_LEFT ? term_multiply(a, factor) : term_div(a, factor);
}

// How many of its lowest bits are surely 0.
static mp_bitcnt_t trailing_zeros(Term term) {
  Linear all;
  sum_init_term(&all, term);
  mp_bitcnt_t zeros = mpz_scan1(all.constant, 0);
  for (unsigned i = 0; i < all.count; i++) {
    Term atom = all.monomials[i].atom;
    mp_bitcnt_t own = mpz_scan1(all.monomials[i].coefficient, 0);
    if (atom->kind == TERM_WRAP && atom->arguments[0]->kind == TERM_MULTIPLY &&
        atom->arguments[0]->arguments[0]->kind == TERM_INTEGER)
      own += mpz_scan1(atom->arguments[0]->arguments[0]->integer, 0);
    zeros = MIN(zeros, own);
  }
  linear_clear(&all);
  return zeros;
}

static bool lies_below(Term low, Term high) {
  return low->least && mpz_sgn(low->least) >= 0 && low->greatest &&
         mpz_sizeinbase(low->greatest, 2) <= trailing_zeros(high);
}

static Term fold(TermKind kind, Term a, Term b) {
  mpz_t value;
  mpz_init(value);
  if (kind == TERM_BIT_AND)
    mpz_and(value, a->integer, b->integer);
  else if (kind == TERM_BIT_OR)
    mpz_ior(value, a->integer, b->integer);
  else
    mpz_xor(value, a->integer, b->integer);
  Term folded = term_integer(term_table(a), value);
  mpz_clear(value);
  return folded;
}

static Term with_literal(TermKind kind, Term a, Term mask) {
  if (a->kind == TERM_INTEGER)
    return fold(kind, a, mask);
  if (is_small(mask, 0))
    return kind == TERM_BIT_AND ? mask : a;
  if (is_small(mask, -1)) {
    if (kind == TERM_BIT_XOR)
      return term_subtract(mask, a);
    return kind == TERM_BIT_AND ? a : mask;
  }
  Term next = term_add(mask, term_small(term_table(a), 1));
  if (kind == TERM_BIT_AND && mpz_popcount(next->integer) == 1)
    return term_mod(a, next);
  if (a->kind == kind && a->arguments[1]->kind == TERM_INTEGER)
    return bits_make(kind, a->arguments[0], fold(kind, a->arguments[1], mask));
  return NULL;
}

// A literal operand comes second.
Term bits_make(TermKind kind, Term a, Term b) {
  g_assert(a->sort->kind == SORT_INT && b->sort == a->sort);
  if (kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT)
    return shift(kind, a, b);
  if (b->kind != TERM_INTEGER && (a->kind == TERM_INTEGER || a->id > b->id))
    return bits_make(kind, b, a);
  Term zero = term_small(term_table(a), 0);
  if (a == b)
    return kind == TERM_BIT_XOR ? zero : a;
  Term simple = b->kind == TERM_INTEGER ? with_literal(kind, a, b) : NULL;
  if (simple)
    return simple;
  if (lies_below(a, b) || lies_below(b, a))
    return kind == TERM_BIT_AND ? zero : term_add(a, b);
  if (b->kind == kind && (b->arguments[0] == a || b->arguments[1] == a))
    return kind == TERM_BIT_XOR ? b->arguments[b->arguments[0] == a] : b;
  return node_binary(kind, a->sort, a, b);
}
