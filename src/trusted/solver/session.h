// The state of one Z3 context, and the parts of the translation into it. Private to src/solver.
//
// Translating a term may assert side facts, such as the bounds of a symbol. Each is true in every
// model that the terms can have, and is forgotten, with the translation, when its scope is popped.
#pragma once

#include "logic/memo.h"
#include "solver/solver.h"

#include <z3.h>

// Where a formula stands: asserted, denied, or inside a term.
typedef enum { POLARITY_POSITIVE, POLARITY_NEGATIVE, POLARITY_BOTH } Polarity;

// What a remembered translation is of. A bit-vector of width w is MEMO_VECTOR + w.
enum {
  MEMO_VALUE,
  MEMO_FORMULA,
  MEMO_MARK = MEMO_FORMULA + 4,
  MEMO_PATTERN,
  MEMO_ASSUMPTION,
  MEMO_DEFINED,
  MEMO_VECTOR
};

enum { HOLDS_NO_VARIABLE = 1, HOLDS_VARIABLE };

typedef struct Engine Engine;

enum { STEPS_PER_SECOND = 2000000 };

struct Solver {
  Terms *terms;
  Encoding encoding;
  Arena *arena;
  Z3_context z3;
  Z3_solver solver;
  Engine *engine; // NULL unless the encoding follows models
  bool owns_context;
  double own_steps;    // the engine's
  double spent_before; // by earlier solvers in the context

  GHashTable *sorts;      // Sort to Z3_sort
  GHashTable *functions;  // Symbol to Z3_func_decl
  GHashTable *first_uses; // Symbol to Term
  TermMemo *variables;    // Term to whether a quantified variable is in it
  GHashTable *bases;      // Term to GPtrArray: the bounded arrays that its cells come from
  GHashTable *memo;       // a key made of a term and a MEMO_ number, to Z3_ast
  GArray *trail;          // the keys of `memo`, oldest first
  GArray *scopes;         // Scope
  GPtrArray *arrays;      // Term: the ground arrays of integers met so far
  GPtrArray *constants;   // Term: the integer ones met so far
  const Symbol *marker;   // applied to those, for quantifiers that have no trigger
  GPtrArray *ranges;      // Term: one ARRAY_WITHIN for each sort and pair of bounds met so far
  GPtrArray *pending;     // Term: applications whose symbol or unfolding is still to be asserted
  GPtrArray *assumed;     // Z3_ast: the assumptions of the last check
  GPtrArray *reads;       // Term: those met so far that may read what a deferred fact speaks of
  GPtrArray *deferred, *released; // such facts, and those that an open scope has asserted
  unsigned point_facts, released_count;
  Z3_ast_vector core;

  unsigned name_count, unfolding_count;
  unsigned binder_depth; // universal quantifiers round what is being translated
  bool in_premise;
  bool is_approximate; // a model may not be one of the terms
  bool is_evaluating;  // translating for a model: nothing may be asserted
  Answer answer;
};

Z3_ast session_recall(const Solver *solver, Term term, unsigned what);
Z3_ast session_remember(Solver *solver, Term term, unsigned what, Z3_ast translation);
void session_side_fact(Solver *solver, Z3_ast fact);
// Asserts a closed formula that a symbol promises.
void session_assume(Solver *solver, Term formula);
Z3_symbol session_name(Solver *solver);
// The set of a rule's variables in `term`. `held` gives each its bit, and remembers answers.
size_t term_variables(TermMemo *held, Term term);
void term_set_variables(TermMemo *held, Term term, size_t variables);
// A new constant that a Rule may quantify.
Term session_variable(Solver *solver, const char *name, const Sort *sort);
Z3_ast session_fresh(Solver *solver, Z3_sort sort);
// Applies an unknown function, which is the same for the same name and sorts.
Z3_ast session_helper(Solver *solver, const char *name, Z3_sort sort, unsigned count,
                      const Z3_ast *arguments);
Z3_ast session_and(Solver *solver, Z3_ast a, Z3_ast b);
Z3_ast session_numeral(Solver *solver, mpz_srcptr value, Z3_sort sort);
Z3_ast session_small(Solver *solver, int value);
Z3_ast session_power_of_two(Solver *solver, unsigned exponent);
// Either bound may be NULL.
Z3_ast session_between(Solver *solver, mpz_srcptr least, Z3_ast value, mpz_srcptr greatest);

// A literal, or NULL if the model has none for it.
Term session_value(Solver *solver, Z3_model model, Z3_ast translation, const Sort *sort);

// A read of a table of literals as a choice among them, or NULL if it is something else.
Term table_read_as_cases(Term term);
// Whether the fact is put aside until a check needs it.
bool deferral_takes(Solver *solver, Term fact);
void deferral_note_term(Solver *solver, Term term);
bool deferral_waits(const Solver *solver);
// Asserts the facts about what the model reads, or with no model what any would. `is_lavish` adds
// all others about the same arrays and functions. Returns whether there were any.
bool deferral_release(Solver *solver, Z3_model model, bool is_lavish);
// Keeps the first so many facts. What one scope has needed of them, the next is likely to.
void deferral_after_pop(Solver *solver, unsigned kept);
// That no read at an unknown place meets a long table which still waits; NULL if that is settled.
Term deferral_detour(Solver *solver);

Z3_sort translate_sort(Solver *solver, const Sort *sort);
Z3_ast translate(Solver *solver, Term term);
// For TERM_DIV and TERM_MOD.
Z3_ast translate_division(Solver *solver, TermKind kind, Term dividend, Term divisor);
// `term`'s own operation on other arguments, with no side fact. For APPLY and SELECT.
Z3_ast translate_head(Solver *solver, Term term, const Z3_ast *arguments);
// A formula that implies `formula` where it is positive, or follows from it where negative, and
// that can be met whenever `formula` can.
Z3_ast translate_formula(Solver *solver, Term formula, Polarity polarity);
Z3_ast translate_lambda(Solver *solver, Term lambda);
void quantifiers_note_constant(Solver *solver, Term constant);
bool is_ground(Solver *solver, Term term);

// For all `variables`, `body`; instantiated where all of `triggers` match. Larger weights make for
// shorter chains of instances.
typedef struct {
  GPtrArray *variables, *triggers; // Term
  Term body;
  unsigned weight;
} Rule;

Rule *rule_new(Solver *solver, Term body, unsigned weight);
// Adds a variable to the rule for each of `constants`, and puts them in `variables` too.
void rule_add_variables(Solver *solver, Rule *rule, unsigned count, const Term *constants,
                        Term *variables);
// The rule's quantifier round a body that is already translated.
Z3_ast rule_quantify(Solver *solver, const Rule *rule, Z3_ast body);
void rule_assert(Solver *solver, const Rule *rule);
Z3_ast translate_rule(Solver *solver, const Rule *rule, Polarity polarity);
// Rule: forms of the quantifier, each with triggers of its own and each equivalent to it. Empty if
// no triggers cover the variables.
GPtrArray *triggers_choose(Solver *solver, const Rule *quantifier);
// Quantifies over rows instead of heaps where it can, which weakens nothing.
void rule_split_heaps(Solver *solver, Rule *rule);

// The rule that a universal formula, or a denied existential one, stands for. With `is_flat`, it
// takes in the quantifiers among its disjuncts too.
Rule *rule_of_universal(Solver *solver, Term formula, bool is_flat);

enum { GENERATION_GOAL = 0, GENERATION_HYPOTHESIS = 2 };
Engine *engine_new(Solver *solver);
// Pop forgets what was asserted since the push, and all instances. Scopes do not nest.
void engine_push(Engine *engine);
void engine_pop(Engine *engine);
void engine_assert(Engine *engine, Term formula, unsigned generation);
void engine_add_rule(Engine *engine, const Rule *rule);
void engine_note_array_sort(Engine *engine, const Sort *sort);
// Asserts instances that the model may break. Returns whether it found any.
bool engine_refine(Engine *engine, Z3_model model);

// A rule over new variables, triggered by the symbol applied to them.
Rule *rule_for_symbol(Solver *solver, const Symbol *symbol, unsigned weight);
// Asserts that a predicate with cases holds only by one of them.
void inductive_assert(Solver *solver, const Symbol *symbol);
// Asserts what the pending symbols promise.
void axioms_flush(Solver *solver);
// Whether the symbol calls only itself, in a way that surely ends.
bool frames_are_known(const Symbol *symbol);
// Asserts that a recursive function keeps its value while the cells that it reads keep theirs.
void frames_assert(Solver *solver, const Symbol *symbol);

// States the bounds of a constant, application or cell. Returns what stands for it.
Z3_ast bounds_state(Solver *solver, Term term, Z3_ast value);
void bounds_note_array(Solver *solver, Term array);
Z3_ast translate_within(Solver *solver, Term within);

Z3_ast translate_bits(Solver *solver, Term term);
// A comparison of integers as one of bit-vectors, or NULL if it is better left alone.
Z3_ast vector_comparison(Solver *solver, Term comparison);
bool vector_can_compute(Term term);
// Whether it is a literal with so few runs of ones that remainders can apply it.
bool bits_is_plain_mask(Term term);
Z3_ast vector_low_bits(Solver *solver, Term term, unsigned width);
// An integer computed through bit-vectors, and a signed bit-vector. NULL if it is not bounded.
Z3_ast vector_integer(Solver *solver, Term term);
Z3_ast vector_signed(Solver *solver, Term term);

// Operations on floats: exactly, and as reals with rounding errors.
Z3_ast translate_float(Solver *solver, Term term);
Z3_ast translate_rounded(Solver *solver, Term term);
// A comparison of numbers that come from floats as one of floats, or NULL.
Z3_ast float_comparison(Solver *solver, Term comparison);
// The lowest `width` bits of a float's whole part.
Z3_ast float_to_vector(Solver *solver, Term value, unsigned width);
