#include "logic/linear.h"

#include "logic/node.h"

#include <string.h>

void linear_init(Linear *linear, Terms *terms) {
  *linear = (Linear){.terms = terms};
  mpz_init(linear->constant);
}

void linear_init_term(Linear *linear, Term term) {
  linear_init(linear, term_table(term));
  linear_add_small(linear, 1, term);
}

void linear_clear(Linear *linear) {
  for (unsigned i = 0; i < linear->count; i++)
    mpz_clear(linear->monomials[i].coefficient);
  g_free(linear->monomials);
  mpz_clear(linear->constant);
}

static void add_atom(Linear *linear, mpz_srcptr factor, Term atom) {
  unsigned place = linear->count;
  while (place > 0 && linear->monomials[place - 1].atom->id >= atom->id)
    place--;
  if (place < linear->count && linear->monomials[place].atom == atom) {
    Monomial *known = &linear->monomials[place];
    mpz_add(known->coefficient, known->coefficient, factor);
    if (mpz_sgn(known->coefficient) == 0) {
      mpz_clear(known->coefficient);
      memmove(known, known + 1, (--linear->count - place) * sizeof(Monomial));
    }
    return;
  }
  if (linear->count == linear->capacity) {
    linear->capacity = (2 * linear->capacity) + 4;
    linear->monomials = g_renew(Monomial, linear->monomials, linear->capacity);
  }
  Monomial *added = &linear->monomials[place];
  memmove(added + 1, added, (linear->count++ - place) * sizeof(Monomial));
  mpz_init_set(added->coefficient, factor);
  added->atom = atom;
}

void linear_add(Linear *linear, mpz_srcptr factor, Term term) {
  g_assert(term->sort->kind == SORT_INT);
  if (mpz_sgn(factor) == 0)
    return;
  if (term->kind == TERM_INTEGER) {
    mpz_addmul(linear->constant, factor, term->integer);
  } else if (term->kind == TERM_ADD && term->count <= FLATTEN_LIMIT) {
    for (unsigned i = 0; i < term->count; i++)
      linear_add(linear, factor, term->arguments[i]);
  } else if (term->kind == TERM_MULTIPLY && term->arguments[0]->kind == TERM_INTEGER) {
    mpz_t product;
    mpz_init(product);
    mpz_mul(product, factor, term->arguments[0]->integer);
    add_atom(linear, product, term->arguments[1]);
    mpz_clear(product);
  } else {
    add_atom(linear, factor, term);
  }
}

void linear_add_small(Linear *linear, long factor, Term term) {
  mp_limb_t magnitude = factor < 0 ? -(mp_limb_t)factor : (mp_limb_t)factor;
  mpz_t view;
  linear_add(linear, mpz_roinit_n(view, &magnitude, factor < 0 ? -1 : 1), term);
}

mpz_srcptr linear_coefficient(const Linear *linear, Term atom) {
  for (unsigned i = 0; i < linear->count; i++)
    if (linear->monomials[i].atom == atom)
      return linear->monomials[i].coefficient;
  return NULL;
}

Term linear_finish(Linear *linear) {
  Terms *terms = linear->terms;
  Term parts[linear->count + 1];
  unsigned count = 0;
  for (; count < linear->count; count++) {
    const Monomial *monomial = &linear->monomials[count];
    parts[count] = mpz_cmp_ui(monomial->coefficient, 1) == 0
                       ? monomial->atom
                       : node_binary(TERM_MULTIPLY, terms->integer,
                                     term_integer(terms, monomial->coefficient), monomial->atom);
  }
  if (count == 0 || mpz_sgn(linear->constant) != 0)
    parts[count++] = term_integer(terms, linear->constant);
  linear_clear(linear);
  return count == 1 ? parts[0] : node_new(TERM_ADD, terms->integer, count, parts);
}
