// A first-order problem, and its text for other provers.
//
// The text also states what the symbols promise: their bounds, definitions, cases and axioms. What
// a format cannot say is left uninterpreted, so a proof of the text is always a proof of the query.
#pragma once

#include "logic/term.h"
#include "smtlib/syntax.h"

typedef struct {
  const char *name; // a hint
  Term formula;
} Hypothesis;

typedef struct {
  Terms *terms;
  GPtrArray *comments;   // char: lines for the top of the text
  GPtrArray *hypotheses; // Hypothesis
  Term conjecture;       // may be NULL
  GPtrArray *eliminated; // Symbol: marked for Vampire's symbol elimination, in TPTP
} Query;

typedef enum { FORMAT_SMTLIB, FORMAT_TPTP } QueryFormat;

typedef struct {
  QueryFormat format;
  const Syntax *syntax;     // of that format
  bool arrays_as_functions; // else the prover's theory of arrays
  bool fool;                // TPTP may use Boolean terms and $ite
} QueryStyle;

Query *query_new(Terms *terms);
void query_comment(Query *query, const char *format, ...) G_GNUC_PRINTF(2, 3);
void query_assume(Query *query, const char *name, Term formula);

// In SMT-LIB the conjecture is negated, so `unsat` proves it. `*is_exact`, if asked for, says
// whether a model of the text also refutes the query. The text is in the arena of the terms.
const char *query_print(const Query *query, QueryStyle style, bool *is_exact);
