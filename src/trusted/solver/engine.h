// Instantiation guided by models. Private to src/solver.
//
// Z3 sees no quantifier and no array: each quantified formula is a proposition, and reads and
// stores are unknown functions. Whenever it finds a model, the engine picks the terms that the
// model needs in order to meet the facts, matches the rules against them by value, and asserts the
// instances that the model does not already meet. So `a[base + i]` matches any read of `a`, and an
// instance whose guard is false is never made.
//
// Only engine.c asserts anything, and any instance is sound. Values and matches are mere guesses.
#pragma once

#include "solver/session.h"

// What a term comes to in the model: an integer, 0 or 1, or a number that names any other value.
__extension__ typedef __int128 Number;
#define UNKNOWN ((Number)1 << 120)

enum { SIDE_TRUE = 1, SIDE_FALSE = 2, SIDE_BOTH = 3 };
enum { MOST_RULE_VARIABLES = 24, MOST_MATCHED = 6, MOST_ARGUMENTS = 32 };

typedef struct Quantifier Quantifier;

// What the engine knows of a term.
typedef struct {
  Term term;
  bool is_ground;
  unsigned sides;      // how the facts use it; 0 if Z3 has not seen it
  unsigned generation; // its distance from the goal
  Term meaning;        // a predicate's body, a quantifier's witness, a read through a store
  unsigned meant_sides;
  Term unfolding;  // a predicate's body, where Z3 has not seen it
  unsigned burden; // how much a model that needs it must then meet: 0 for plain arithmetic
  Quantifier *quantifier;

  Number value;
  uint64_t valued_at; // the round or, if it is not ground, the binding
  unsigned needed_at; // the round
  unsigned unknowns;  // how many terms in it the model has never met
} Node;

// An application, read or store that the model needs.
typedef struct {
  const Node *node;
  Number family; // of a read: the array under all its stores
  Number arguments[];
} Occurrence;

struct Quantifier {
  Term premise; // the formula that it stands for; NULL for a rule that always holds
  Rule *rule;
  bool is_lemma;
  bool outlives_scope; // nothing would add it again
  unsigned generation;
  GPtrArray *plans;        // Plan; NULL until it is first matched
  GPtrArray *instances;    // Term
  GHashTable *made;        // the same, as a set
  GPtrArray *ground_parts; // Term: the applications and reads in it that have no variable
};

typedef struct Plan Plan;

typedef struct {
  Quantifier *quantifier;
  const Plan *plan;
  Term matched[MOST_MATCHED];
  unsigned cost, generation;
  unsigned order; // of finding
} Match;

struct Engine {
  Solver *solver;
  Arena *arena;
  GPtrArray *nodes;    // Node, by the id of its term; may hold NULL
  GPtrArray *facts;    // Term
  GPtrArray *rules;    // Quantifier: those that always hold
  unsigned generation; // of what is being asserted
  GPtrArray *quantifiers;

  // Of the open scope:
  GArray *changes; // Change, oldest first; NULL if none is open
  unsigned outer_facts, outer_rules;

  // Of the present round:
  unsigned round;
  uint64_t binding;
  Arena *scratch;
  Z3_model model;
  GHashTable *table;       // a digest of a head and the values of its arguments, to Occurrence
  GHashTable *occurrences; // a digest of a head, to a list of Occurrence
  GHashTable *stores;      // a digest of an array's value, to the Occurrence of a store
  GPtrArray *constants;    // Node: of integers
  GPtrArray *active;       // Quantifier
  GArray *matches;         // Match
  GPtrArray *reads;        // Occurrence
  GPtrArray *found;        // Term: for walks
  unsigned evaluations;
};

Node *engine_add_node(Engine *engine, Term term);
static inline Node *engine_node(Engine *engine, Term term) {
  Node *node = term->id < engine->nodes->len ? engine->nodes->pdata[term->id] : NULL;
  return node ? node : engine_add_node(engine, term);
}

static inline bool is_occurrence(Term term) {
  return term->count > 0 &&
         (term->kind == TERM_APPLY || term->kind == TERM_SELECT || term->kind == TERM_STORE);
}
static inline uint64_t digest_add(uint64_t digest, Number value) {
  digest = (digest ^ (uint64_t)value ^ (uint64_t)(value >> 64) * 31) * 0x9E3779B97F4A7C15U;
  return digest ^ (digest >> 29);
}

// Finds the occurrences and the quantifiers that the model needs.
void valuation_survey(Engine *engine);
// The variables in `term` have the values that their nodes were last given.
Number valuation_of(Engine *engine, Term term);
Number valuation_family(const Engine *engine, Number array);
// Occurrence: those that have the head of `pattern`. May be NULL.
const GPtrArray *valuation_occurrences(const Engine *engine, Term pattern);

// One move in matching a rule.
typedef enum {
  STEP_MATCH,  // take each occurrence of `term`'s head
  STEP_CHOOSE, // take each of `choices`, and each constant, for `variable`
  STEP_SOLVE,  // `term` + `factor` * `variable` is that argument of the last occurrence
  STEP_CHECK,  // `term` is that argument
  STEP_PREFER, // so too, or the match costs more
  STEP_FAMILY, // `term` is of the family of the array read
} StepKind;

typedef struct {
  StepKind kind;
  Term term, variable; // `term` is NULL where `variable` is the argument
  long factor;
  unsigned slot, argument; // which of the matched terms, and which of its arguments
  GPtrArray *choices;      // Term
  bool leaves_remainder;   // for other variables to take, as the column is in a[256 * row + column]
} Step;

struct Plan {
  GPtrArray *steps; // Step
  bool splits;      // one of them leaves a remainder
  unsigned cost;
  bool is_last_resort; // it tries only the ends of ranges, where patterns would do
};

// Plan: the ways to find values for all the variables of the rule.
GPtrArray *plans_make(Solver *solver, const Rule *rule, bool is_lemma);

// Adds to the engine's matches those of the quantifier that the model does not meet.
void matches_find(Engine *engine, Quantifier *quantifier);
Term match_instance(const Match *match);
