// Finds which of many guessed clauses hold together. Each is assumed and checked under a flag of
// its own, so a function's conditions are made once, and a flag is given up when a model refutes
// it. For use inside a pool job.
#pragma once

#include "prove/proof.h"

typedef struct Guess {
  const Expr *predicate;
  bool is_scaffold; // it only helps to tell which of the others hold
  bool is_likely;
  bool holds;                 // as far as is known
  const struct Guess *ground; // one with which it falls; may be NULL
  const Expr *flag;           // the sieve's
} Guess;

typedef struct Sieve Sieve;

Guess *guess_new(Arena *arena, const Expr *predicate);
// Guess: those that still hold.
GPtrArray *guesses_holding(Arena *arena, const GPtrArray *guesses);

Sieve *sieve_new(Arena *arena, const Prover *prover);
// A clause that says `predicate`, and stands or falls with the guess.
const Clause *sieve_clause(Sieve *sieve, Guess *guess, GoalKind kind, const Expr *predicate);
// Its calls then owe helpers nothing, as it is known to be wrong.
void sieve_excuse(Sieve *sieve, const Function *function);
// Checks all such clauses that the functions owe, until the rest hold. What a function that is not
// modelled owes is left as it is.
void sieve_run(Sieve *sieve, const GPtrArray *functions);
// Gives up each guess that follows from the others, from the last to the first. `predicates` has
// what each says in the contract of `function`, or NULL.
void sieve_thin(Sieve *sieve, const Function *function, const GPtrArray *guesses,
                const GPtrArray *predicates);
