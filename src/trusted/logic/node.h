// What the constructors share. Nothing outside src/logic includes this.
#pragma once

#include "logic/memo.h"

// A sum or connective with more parts than this counts as one part of the next.
enum { FLATTEN_LIMIT = 24 };

typedef struct {
  struct TermNode term;
  Term same_hash;   // an older term, or NULL
  unsigned height;  // of an array: the longest chain of stores and branches in it
  bool has_lambda;  // of an array: whether one is among its stores and branches
  Term negation;    // NULL until asked for
  Term unfolded[2]; // by term_unfold, without and with predicates kept; likewise
  // Of a store at a literal index: the extreme indexes of the run of such stores that it ends, and
  // the array under them.
  Term lowest, highest, under_run;
} Node;

enum { LEAST_LISTED = -128, LISTED_LITERALS = 384, RECENT_RESULTS = 512 };

struct Terms {
  Arena *arena;
  TermMemo *nodes;         // by hash: the newest that has it
  GHashTable *selections;  // reads that were moved inside a branch
  GHashTable *tables;      // long arrays of literals, to what arrays.c has worked out
  GHashTable *definitions; // Symbol to what definition.c has worked out
  GPtrArray *sorts;
  const Sort *boolean, *integer, *real;
  Term truth[2];
  unsigned count, symbol_count;
  Term literals[LISTED_LITERALS]; // from LEAST_LISTED on, once they are made
  MemoSlot recent[RECENT_RESULTS];
};

static inline Node *node_of(Term term) {
  return (Node *)term;
}

// Whether it is a literal so small that the sum or product of two fits a long.
static inline bool node_is_small(Term term, long *value) {
  if (term->kind != TERM_INTEGER || mpz_size(term->integer) > 1 ||
      mpz_getlimbn(term->integer, 0) >= (mp_limb_t)1 << (sizeof(long) * CHAR_BIT / 2 - 1))
    return false;
  *value = mpz_sgn(term->integer) * (long)mpz_getlimbn(term->integer, 0);
  return true;
}

// `make(a, b)`, which depends on nothing else. Recent results are kept by `kind`, since the same
// few sums and comparisons recur in each clause of a contract.
Term node_recall(TermKind kind, Term (*make)(Term a, Term b), Term a, Term b);

// The one term that equals `shape`, of which only the kind, sort, arguments and payload are read.
Term node_intern(const struct TermNode *shape);
Term node_new(TermKind kind, const Sort *sort, unsigned count, const Term *arguments);
Term node_unary(TermKind kind, const Sort *sort, Term a);
Term node_binary(TermKind kind, const Sort *sort, Term a, Term b);
// A copy that lives as long as the table; NULL for NULL.
mpz_srcptr node_keep(Terms *terms, mpz_srcptr value);
int node_compare(const void *a, const void *b); // for sorting Term by id

void bounds_compute(struct TermNode *term);

Term integer_equal(Term a, Term b);
Term integer_less_equal(Term a, Term b);
Term bits_make(TermKind kind, Term a, Term b);
Term float_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments);
Term float_compare(TermKind kind, Term a, Term b);
Term real_make(TermKind kind, Term a, Term b);
Term array_within(Term array, Term least, Term greatest);
Term list_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments);
Term binder_make(TermKind kind, const Binders *binders, Term body);
