// An integer term as a constant plus multiples of atoms. An atom is any term but a literal, a short
// sum or a multiple; a product of unknowns is one atom.
//
// As a term, a multiple is MULTIPLY(literal, atom), and a sum lists its multiples in the order of
// their atoms, then its constant.
#pragma once

#include "logic/term.h"

typedef struct {
  mpz_t coefficient; // never 0
  Term atom;
} Monomial;

typedef struct {
  Terms *terms;
  mpz_t constant;
  unsigned count, capacity;
  Monomial *monomials; // ordered by atom
} Linear;

void linear_init(Linear *linear, Terms *terms);
void linear_init_term(Linear *linear, Term term);
void linear_clear(Linear *linear);
// Adds `factor` times `term`.
void linear_add(Linear *linear, mpz_srcptr factor, Term term);
void linear_add_small(Linear *linear, long factor, Term term);
// NULL if `atom` is not among its atoms.
mpz_srcptr linear_coefficient(const Linear *linear, Term atom);
// The term that it stands for. Clears it.
Term linear_finish(Linear *linear);
