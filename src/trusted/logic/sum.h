// An integer term as a constant plus multiples of atoms. An atom is any term but a literal, a short
// sum or a multiple; a product of unknowns is one atom.
//
// As a term, a multiple is MULTIPLY(literal, atom), and a sum lists its multiples in the order of
// their atoms, then its constant.
#pragma once

#include "base/linear.h"
#include "logic/term.h"

// Makes it 0, or `term`.
void sum_init(Linear *sum, Terms *terms);
void sum_init_term(Linear *sum, Term term);
// Adds `factor` times `term`.
void sum_add(Linear *sum, mpz_srcptr factor, Term term);
// The term that it stands for. Clears it.
Term sum_finish(Linear *sum);
