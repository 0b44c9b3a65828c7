// What the definitions of symbols say: who uses whom, how they recurse, and their unfolding. Ask
// only once a symbol and all that it uses are defined, since answers are kept.
#pragma once

#include "logic/term.h"

// Adds to `symbols`, in a repeatable order, each Symbol that `term` applies, also through
// definitions, cases and axioms. `seen`, which may be NULL, is the set of terms and symbols that
// need no further look.
void term_reach_symbols(Term term, GHashTable *seen, GPtrArray *symbols);

// Symbol: those whose bodies and this one's lead to each other, itself first. Empty if it does not
// recurse.
const GPtrArray *symbol_cycle(const Symbol *symbol);
static inline bool symbol_is_recursive(const Symbol *symbol) {
  return symbol->body && symbol_cycle(symbol)->len > 0;
}

// The body's value depends on `call` only where `condition` holds. Both are over the parameters
// and, if `is_quantified`, over new constants for the binders round the call.
typedef struct {
  Term call, condition;
  bool is_quantified;
} Use;

// Use: the applications of its cycle in its body.
const GPtrArray *symbol_recursive_calls(const Symbol *symbol);
// Use: the outermost subterms of its body that `matches` accepts, and those inside them.
GPtrArray *symbol_uses(const Symbol *symbol, bool (*matches)(Term term, const void *data),
                       const void *data);

// `term`, which is over the parameters of `application`'s symbol, for that application.
Term term_at_call(Term term, Term application);

// Replaces each symbol that has a plain, non-recursive definition by its body. With
// `keeps_predicates`, a predicate stays unless it only renames another.
Term term_unfold(Term term, bool keeps_predicates);

// A case of an inductive predicate: for all `variables`, `premise` gives `conclusion`.
typedef struct {
  GPtrArray *variables; // Term: new constants
  Term premise, conclusion;
} Case;

// Case: each of `cases`, taken apart. NULL unless all have that form, with the predicate only
// positive in their premises.
const GPtrArray *symbol_cases(const Symbol *symbol);
// That one of those gives the predicate for `arguments`.
Term symbol_some_case(const Symbol *symbol, const Term *arguments);

// The value that `equation` gives to `unknown`, free of it; NULL if it gives none.
Term term_solve(Term equation, Term unknown);
// Like term_exists, but each constant that an equation in `body` defines is replaced instead.
Term term_exists_solved(const GPtrArray *constants, Term body);
