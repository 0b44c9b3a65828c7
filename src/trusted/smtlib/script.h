// The text of a query while it is written: names, declarations, and phrases, which are terms as
// text. Phrases are never simplified, so they can state what terms take for granted.
//
// Without the theory of arrays, an array is a function that waits for its index. Only the sorts of
// arrays that are passed or quantified need values, and get an abstract sort and a reading
// function.
#pragma once

#include "smtlib/query.h"
#include "smtlib/syntax.h"

typedef struct Phrase {
  const Sort *sort;
  const char *text; // NULL for an array that is a function
  const char *head; // of that function, with the `arguments` it has so far
  GPtrArray *arguments;
  GPtrArray *variables; // Phrase: those that are free in it
  bool is_truth_value;  // a term, not a formula, in TPTP without FOOL
} Phrase;

typedef struct {
  Arena *arena;
  Terms *terms;
  const Syntax *syntax;
  QueryStyle style;
  bool is_exact;
  GString *declarations, *assertions;
  GHashTable *names;        // each taken name, to the number of times it was wanted
  GHashTable *sort_names;   // of Sort
  GHashTable *valued_sorts; // the set of array sorts that need values
  GHashTable *signatures;   // a key of the caller's choice to its Signature
  const Phrase *yes, *no;

  GHashTable *uses;    // Term to the number of its parents
  GHashTable *opened;  // a binder to a list: its variables as constants, then its body
  GHashTable *phrases; // of Term
  GHashTable *symbols; // the set of Symbol met
  GPtrArray *defined;  // Symbol: those with a body
  GHashTable *stated;  // the set of the formulas in `pending`
  GPtrArray *pending;  // Hypothesis
  GHashTable *helpers; // name to the Symbol that stands for an operation
} Script;

#define PHRASES(...)                                                                               \
  sizeof((const Phrase *[]){__VA_ARGS__}) / sizeof(const Phrase *), (const Phrase *[]) {           \
    __VA_ARGS__                                                                                    \
  }

const char *script_sort(Script *script, const Sort *sort);
// Says that arrays of this sort are passed or quantified. Must precede all phrases.
void script_needs_values(Script *script, const Sort *sort);
bool script_is_function(const Script *script, const Sort *sort);
// Declares a function, once for each `key`; a NULL key makes a new one.
const Signature *script_declare(Script *script, const char *key, const char *hint, unsigned arity,
                                const Sort *const *domain, const Sort *sort);
// The same for a function of `variables` whose value is `body`, in a format that has definitions.
const Signature *script_define(Script *script, const char *key, const char *hint,
                               const GPtrArray *variables, const Phrase *body);
// Asserts `formula` for all values of its free variables. `trigger` may be NULL.
void script_assume(Script *script, const char *label, const Phrase *formula, const Phrase *trigger);

const Phrase *phrase_variable(Script *script, const char *hint, const Sort *sort);
const Phrase *phrase_number(Script *script, mpz_srcptr value, const Sort *sort);
const Phrase *phrase_apply(Script *script, const char *head, const Sort *sort, unsigned count,
                           const Phrase *const *arguments);
const Phrase *phrase_op(Script *script, Op op, const Sort *sort, unsigned count,
                        const Phrase *const *operands);
// Of sort Bool, on formulas or numbers.
const Phrase *phrase_test(Script *script, Op op, unsigned count, const Phrase *const *operands);
const Phrase *phrase_quantify(Script *script, bool is_universal, const GPtrArray *variables,
                              const Phrase *body);
const Phrase *phrase_equal(Script *script, const Phrase *a, const Phrase *b);
const Phrase *phrase_ite(Script *script, const Phrase *condition, const Phrase *then,
                         const Phrase *otherwise);
const Phrase *phrase_select(Script *script, const Phrase *array, const Phrase *index);
const Phrase *phrase_store(Script *script, const Phrase *array, const Phrase *index,
                           const Phrase *value);
// The array that has `element` at the variable `index`.
const Phrase *phrase_array(Script *script, const Phrase *index, const Phrase *element);
// A short name for a phrase that would be written more than once.
const Phrase *phrase_share(Script *script, const Phrase *phrase);

// Floats, lists and bit operations, on the phrases of the term's arguments.
const Phrase *phrase_of_theory(Script *script, Term term, const Phrase *const *operands);
// Adds a hypothesis that has no arrays, after the query's own.
void script_add_late(Script *script, const char *name, Term formula);
