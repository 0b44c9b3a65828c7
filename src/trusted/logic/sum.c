#include "logic/sum.h"

#include "logic/node.h"

static unsigned id_of(const void *term) {
  return ((Term)term)->id;
}

void sum_init(Linear *sum, Terms *terms) {
  static const AtomKind by_id = {.rank = id_of};
  linear_init(sum, &by_id, terms);
}

void sum_init_term(Linear *sum, Term term) {
  sum_init(sum, term_table(term));
  sum_add(sum, SMALL_FACTOR(1), term);
}

void sum_add(Linear *sum, mpz_srcptr factor, Term term) {
  g_assert(term->sort->kind == SORT_INT);
  if (mpz_sgn(factor) == 0)
    return;
  if (term->kind == TERM_INTEGER) {
    mpz_addmul(sum->constant, factor, term->integer);
  } else if (term->kind == TERM_ADD && term->count <= FLATTEN_LIMIT) {
    for (unsigned i = 0; i < term->count; i++)
      sum_add(sum, factor, term->arguments[i]);
  } else if (term->kind == TERM_MULTIPLY && term->arguments[0]->kind == TERM_INTEGER) {
    mpz_t product;
    mpz_init(product);
    mpz_mul(product, factor, term->arguments[0]->integer);
    linear_add_atom(sum, product, term->arguments[1]);
    mpz_clear(product);
  } else {
    linear_add_atom(sum, factor, term);
  }
}

Term sum_finish(Linear *sum) {
  Terms *terms = sum->owner;
  Term parts[sum->count + 1];
  unsigned count = 0;
  for (; count < sum->count; count++) {
    const Monomial *monomial = &sum->monomials[count];
    parts[count] = mpz_cmp_ui(monomial->coefficient, 1) == 0
                       ? monomial->atom
                       : node_binary(TERM_MULTIPLY, terms->integer,
                                     term_integer(terms, monomial->coefficient), monomial->atom);
  }
  if (count == 0 || mpz_sgn(sum->constant) != 0)
    parts[count++] = term_integer(terms, sum->constant);
  linear_clear(sum);
  return count == 1 ? parts[0] : node_new(TERM_ADD, terms->integer, count, parts);
}
