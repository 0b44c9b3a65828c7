// Measures that fall: one candidate alone, or else several in lexicographic order.
#pragma once

#include "infer/checker.h"

#include <jansson.h>

// An iteration or a recursive call.
typedef struct {
  Checker *checker;
  Question question;    // where it happens; with no formula
  Term *before, *after; // the value of each candidate
} Move;

// Expr: annotations, simplest first. The shape may be a function's entry.
GPtrArray *ranking_guesses(const Shape *shape);

// The rest is for use inside a pool job.
GPtrArray *ranking_moves_of_loop(Checker *checker, const Shape *shape, const GPtrArray *measures);
// The indexes of the candidates that fall on every Move under `assumed`; empty if there are none.
json_t *ranking_find(const GPtrArray *moves, unsigned count, const GPtrArray *assumed);
Question ranking_question(const Move *move, const json_t *order);

// Function to Measure, for all that `function` recurses through, if none of them has its own; else
// NULL. Each of them gets the same answer, as their proofs must agree. It runs a pool job.
GHashTable *ranking_of_recursion(Arena *arena, const Prover *prover, const Function *function);
