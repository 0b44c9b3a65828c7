#include "base/linear.h"

#include <string.h>

void linear_init(Linear *linear, const AtomKind *kind, void *owner) {
  *linear = (Linear){.kind = kind, .owner = owner};
  mpz_init(linear->constant);
}

void linear_clear(Linear *linear) {
  for (unsigned i = 0; i < linear->count; i++)
    mpz_clear(linear->monomials[i].coefficient);
  g_free(linear->monomials);
  mpz_clear(linear->constant);
}

// Whether it is there. `place` gets where it is, or else where it belongs.
static bool find_atom(const Linear *linear, const void *atom, unsigned *place) {
  const AtomKind *kind = linear->kind;
  if (!kind->rank) {
    for (*place = 0; *place < linear->count; ++*place)
      if (kind->are_same(linear->monomials[*place].atom, atom))
        return true;
    return false;
  }
  unsigned rank = kind->rank(atom);
  for (*place = linear->count;
       *place > 0 && kind->rank(linear->monomials[*place - 1].atom) >= rank;)
    --*place;
  return *place < linear->count && linear->monomials[*place].atom == atom;
}

void linear_add_atom(Linear *linear, mpz_srcptr factor, const void *atom) {
  unsigned place = 0;
  if (mpz_sgn(factor) == 0)
    return;
  if (find_atom(linear, atom, &place)) {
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

void linear_add(Linear *linear, mpz_srcptr factor, const Linear *other) {
  mpz_addmul(linear->constant, factor, other->constant);
  mpz_t product;
  mpz_init(product);
  for (unsigned i = 0; i < other->count; i++) {
    mpz_mul(product, factor, other->monomials[i].coefficient);
    linear_add_atom(linear, product, other->monomials[i].atom);
  }
  mpz_clear(product);
}

mpz_srcptr linear_coefficient(const Linear *linear, const void *atom) {
  unsigned place = 0;
  return find_atom(linear, atom, &place) ? linear->monomials[place].coefficient : NULL;
}

void linear_gcd(mpz_ptr divisor, const Linear *linear) {
  mpz_set_ui(divisor, 0);
  for (unsigned i = 0; i < linear->count; i++)
    mpz_gcd(divisor, divisor, linear->monomials[i].coefficient);
}

mpz_srcptr small_factor(SmallFactor *room, long value) {
  room->magnitude = value < 0 ? -(mp_limb_t)value : (mp_limb_t)value;
  return mpz_roinit_n(room->view, &room->magnitude, value < 0 ? -1 : 1);
}
