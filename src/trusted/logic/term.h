// Sorted first-order terms, hash-consed: equal terms are one pointer. Terms are immutable, and all
// belong to one table. Every constructor simplifies, and keeps the meaning.
//
// - Integer sums are kept in a linear normal form, so (4*a + 4*i) div 4 is a + i.
//   A sum or conjunction past a few dozen parts is not flattened, so chains of them stay linear.
// - Each integer term carries bounds that hold in every model, which decide comparisons and remove
//   needless wraps. They start from the bounds of symbols.
// - Bound variables are nameless. A binder is made by closing over constants that have no bounds,
//   and is looked into by instantiating it.
// - Division and remainder by zero have unspecified values, as in SMT-LIB.
#pragma once

#include "base/arena.h"
#include "base/ieee.h"

typedef struct Terms Terms;
typedef struct Sort Sort;
typedef struct Symbol Symbol;
typedef const struct TermNode TermNode; // for FOR_EACH
typedef TermNode *Term;

typedef enum {
  SORT_BOOL,
  SORT_INT,
  SORT_REAL,
  SORT_FLOAT,
  SORT_ARRAY, // from integers
  SORT_LIST,
  SORT_ABSTRACT,
} SortKind;

struct Sort { // interned
  SortKind kind;
  Terms *terms;
  unsigned bits;       // FLOAT: 32 or 64
  const Sort *element; // ARRAY, LIST
  const char *name;    // ABSTRACT
};

typedef enum {
  TERM_TRUE,
  TERM_FALSE,
  TERM_INTEGER, // `integer`
  TERM_REAL,    // `rational`
  TERM_FLOAT,   // `integer` holds the IEEE 754 bits
  TERM_APPLY,   // `symbol`; a constant has no arguments
  TERM_BOUND,   // `index`, counted from the innermost bound variable

  TERM_NOT,
  TERM_AND, // any number of arguments, like OR, ADD and MULTIPLY
  TERM_OR,
  TERM_ITE,
  TERM_EQUAL, // identity, also of floats and truth values
  TERM_LESS_EQUAL,
  TERM_LESS, // reals and floats only: on integers it becomes LESS_EQUAL

  TERM_ADD, // integers and reals
  TERM_MULTIPLY,
  TERM_DIV, // Euclidean on integers; exact on reals
  TERM_MOD,
  TERM_WRAP, // into `bits` bits, `is_signed` or not
  TERM_BIT_AND,
  TERM_BIT_OR,
  TERM_BIT_XOR,
  TERM_SHIFT_LEFT, // unspecified for a negative count
  TERM_SHIFT_RIGHT,

  // Between INT, REAL and FLOAT. To INT it rounds down from a REAL and truncates from a FLOAT; to
  // FLOAT it rounds to nearest. From NaN or an infinity to a number it is unspecified.
  TERM_CONVERT,
  TERM_FLOAT_NEGATE,
  TERM_FLOAT_ABS,
  TERM_FLOAT_SQRT,
  TERM_FLOAT_FLOOR,
  TERM_FLOAT_CEIL,
  TERM_FLOAT_ADD,
  TERM_FLOAT_SUBTRACT,
  TERM_FLOAT_MULTIPLY,
  TERM_FLOAT_DIVIDE,
  TERM_FLOAT_EQUAL, // IEEE 754's, as are LESS and LESS_EQUAL on floats
  TERM_FLOAT_IS_NAN,
  TERM_FLOAT_IS_INFINITE,
  TERM_FLOAT_FROM_BITS, // of an unsigned integer

  TERM_SELECT,
  TERM_STORE,
  TERM_CONSTANT_ARRAY,
  // (array, least, greatest): every integer in it, at any depth, lies between the two numerals.
  TERM_ARRAY_WITHIN,

  TERM_LIST_EMPTY,
  TERM_LIST_UNIT,
  TERM_LIST_CONCAT,
  TERM_LIST_LENGTH,
  TERM_LIST_NTH, // unspecified outside the list

  TERM_FORALL, // (body), with `binders`
  TERM_EXISTS,
  TERM_LAMBDA, // an array, by one integer binder; selecting from it substitutes
} TermKind;

typedef struct {
  unsigned count;
  const Sort *const *sorts;
  const char *const *names; // hints for printing; no part of the term's identity
} Binders;

struct TermNode {
  TermKind kind;
  const Sort *sort;
  unsigned id; // greater than that of each argument; dense, and the same in every run
  unsigned count;
  const Term *arguments;
  mpz_srcptr least, greatest; // of an integer, or of every integer in an array; NULL for no bound
  unsigned open_depth;        // 0 if it has no loose TERM_BOUND
  bool has_quantifier;
  union {
    mpz_srcptr integer;
    mpq_srcptr rational;
    const Symbol *symbol;
    unsigned index;
    const Binders *binders;
    struct {
      unsigned bits;
      bool is_signed;
    };
  };
};

// A constant or a function. Whoever makes it fills in the rest before it is first applied; only
// `body`, `cases` and `axioms`, which may apply it, come later.
struct Symbol {
  const char *name; // a hint; printers make it unique
  unsigned id, arity;
  const Sort *const *domain;
  const Sort *sort;
  // Bounds of its value or, for an array, of every integer in it. NULL for no bound.
  mpz_srcptr least, greatest;

  // A definition, which may be recursive: applying it to `parameters` (constants) gives `body`.
  // Applications are not unfolded unasked.
  const Term *parameters;
  Term body;
  GPtrArray *cases;   // Term: closed formulas; it is the least predicate that meets them
  GPtrArray *axioms;  // Term: closed formulas that come with it wherever it is used
  const void *origin; // for its maker
};

Terms *terms_new(Arena *arena);
Arena *terms_arena(const Terms *terms);
unsigned terms_count(const Terms *terms);
static inline Terms *term_table(Term term) {
  return term->sort->terms;
}

const Sort *sort_bool(Terms *terms);
const Sort *sort_int(Terms *terms);
const Sort *sort_real(Terms *terms);
const Sort *sort_float(Terms *terms, unsigned bits);
const Sort *sort_array(const Sort *element);
const Sort *sort_list(const Sort *element);
const Sort *sort_abstract(Terms *terms, const char *name);

// Each call makes a new symbol. Copies `name` and `domain`.
Symbol *symbol_new(const char *name, unsigned arity, const Sort *const *domain, const Sort *sort);
Term term_apply(const Symbol *symbol, const Term *arguments);
Term term_fresh(const char *name, const Sort *sort);
// Copies the bounds, either of which may be NULL.
Term term_fresh_within(const char *name, const Sort *sort, mpz_srcptr least, mpz_srcptr greatest);

Term term_bool(Terms *terms, bool value);
Term term_integer(Terms *terms, mpz_srcptr value);
Term term_small(Terms *terms, long value);
Term term_real(Terms *terms, mpq_srcptr value);
Term term_float(const Sort *sort, Real value); // rounded to `sort`

Term term_not(Term a);
Term term_and(Term a, Term b);
Term term_or(Term a, Term b);
Term term_all(Terms *terms, unsigned count, const Term *conjuncts);
Term term_any(Terms *terms, unsigned count, const Term *disjuncts);
Term term_implies(Term premise, Term conclusion);
Term term_ite(Term condition, Term then, Term otherwise);
Term term_equal(Term a, Term b);
Term term_less(Term a, Term b);
Term term_less_equal(Term a, Term b);

Term term_add(Term a, Term b);
Term term_subtract(Term a, Term b);
Term term_negate(Term a);
Term term_multiply(Term a, Term b);
Term term_div(Term a, Term b);
Term term_mod(Term a, Term b);
Term term_truncated_div(Term a, Term b); // C's /
Term term_truncated_mod(Term a, Term b); // C's %
Term term_wrap(Term a, unsigned bits, bool is_signed);
Term term_convert(Term a, const Sort *sort);

Term term_select(Term array, Term index);
Term term_store(Term array, Term index, Term value);
Term term_constant_array(Term value);
// If `row` is of a heap in which some cells were just written: its cell `index`, as one of those or
// else what it was before. That needs no case for which rows are the same. Otherwise NULL.
Term term_read_through_cells(Term row, Term index);
// The longest chain of stores and choices in it.
unsigned array_height(Term array);
// `array` without its stores at exactly `index`.
Term array_without(Term array, Term index);

// Any kind that has arguments and no payload: bit, float and list operations among them.
Term term_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments);
// `term` with other arguments.
Term term_rebuild(Term term, const Term *arguments);

Term term_forall(unsigned count, const Term *constants, Term body);
Term term_exists(unsigned count, const Term *constants, Term body);
Term term_lambda(Term constant, Term body);
// One of those three, by its kind.
Term term_close(TermKind kind, unsigned count, const Term *constants, Term body);
// The body of a binder, with `values` for its variables in the order they were closed.
Term term_instantiate(Term binder, const Term *values);
// Replaces subterms, all at once.
Term term_substitute(Term term, unsigned count, const Term *from, const Term *to);
bool term_contains(Term term, Term part);

// Calls `visit` once on each distinct subterm that is not yet in the set `seen`, parents first, and
// goes into its arguments if that returns true. `seen` may be NULL.
void term_walk(Term term, GHashTable *seen, bool (*visit)(Term term, void *data), void *data);
// `term` with `change` applied to each argument.
Term term_map(Term term, Term (*change)(Term argument, void *data), void *data);
// Opens a binder with a new constant for each variable; `constants` has room for them.
Term term_open(Term binder, Term *constants);

static inline bool term_is_binder(Term term) {
  return term->kind == TERM_FORALL || term->kind == TERM_EXISTS || term->kind == TERM_LAMBDA;
}
static inline bool term_is_literal(Term term) {
  return term->kind <= TERM_FLOAT;
}
static inline bool term_is_constant(Term term) {
  return term->kind == TERM_APPLY && term->count == 0;
}
// The items of a list of Term.
static inline const Term *terms_in(const GPtrArray *list) {
  return (const Term *)list->pdata;
}
// Adds the parts of nested conjunctions and negated disjunctions to the list.
void term_conjuncts(Term formula, GPtrArray *conjuncts);
// The value of a TERM_FLOAT.
Real term_float_value(Term term);

// Readable infix text, for people.
const char *term_print(Arena *arena, Term term);
