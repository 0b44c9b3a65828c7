// A constant plus multiples of atoms: the one linear normal form, of terms and of expressions.
#pragma once

#include "base/arena.h"

// What tells atoms apart. One of the two is set.
typedef struct {
  unsigned (*rank)(const void *atom); // each has its own, and they are kept in that order
  bool (*are_same)(const void *a, const void *b); // they are kept in the order they came in
} AtomKind;

typedef struct {
  mpz_t coefficient; // never 0
  const void *atom;
} Monomial;

typedef struct {
  const AtomKind *kind;
  void *owner; // of the atoms
  mpz_t constant;
  unsigned count, capacity;
  Monomial *monomials;
} Linear;

// Makes it 0.
void linear_init(Linear *linear, const AtomKind *kind, void *owner);
void linear_clear(Linear *linear);
// These add `factor` times the last argument.
void linear_add_atom(Linear *linear, mpz_srcptr factor, const void *atom);
void linear_add(Linear *linear, mpz_srcptr factor, const Linear *other);
// NULL if `atom` is not among its atoms.
mpz_srcptr linear_coefficient(const Linear *linear, const void *atom);
// Of the coefficients; 0 if there is none.
void linear_gcd(mpz_ptr divisor, const Linear *linear);

// `value`, for reading, for as long as the enclosing block lasts.
#define SMALL_FACTOR(value) small_factor(&(SmallFactor){.magnitude = 0}, value)
typedef struct {
  mpz_t view;
  mp_limb_t magnitude;
} SmallFactor;
mpz_srcptr small_factor(SmallFactor *room, long value);
