// A prover for goals about lists and trees. The solver sees no quantifier, definition or list: each
// of its models is answered with the instances that bear on it and, when those run out, with an
// induction. Every formula that is added is true, given new constants, however it was chosen.
// Two kinds need an argument: the heights in recursions.c and the least counterexample in
// induction.c.
#pragma once

#include "tactic/search.h"

// A recursive or inductive symbol.
typedef struct {
  const Symbol *symbol;
  const Term *parameters;
  Term meaning;     // what it equals
  Term body;        // the same, with names for what the cases say exists
  Term descent;     // what it implies: the body, with lower heights for its calls; may be NULL
  GPtrArray *calls; // Term: of itself, in the body
  uint64_t moving;  // the places of the arguments that differ in some call
  uint64_t blocks;  // those that are the first half of a pointer that it follows
  uint64_t rising, falling; // the numbers that no call lowers, and that none raises
  bool has_sought_heights;
  const Symbol *height;
  bool is_acyclic;   // the height is one of the pointers alone
  uint64_t measured; // the arguments of the height
} Recursion;

// Where a term came from.
typedef struct {
  unsigned generation; // of instances, since the hypothesis or induction
  unsigned level;      // how many inductions deep
  bool is_instance;    // of a quantified formula
} Age;

typedef struct {
  Terms *terms;
  Arena *arena;
  Solver *solver;
  Model *model;
  Term goal;
  bool has_quantified_elements;
  bool is_stuck; // it has met what it cannot put to the solver

  GHashTable *recursions, *names, *abstractions, *tails;
  GHashTable *ages, *added, *opened, *plain, *symbols_seen;
  GHashTable *explained, *bodies, *conjectured;
  GPtrArray *laws;        // Term: the same, but abstract already
  GPtrArray *pending;     // Term: not yet told to the solver
  GPtrArray *roots;       // Term: the formulas that always count
  GHashTable *dependents; // a term to the formulas that count if it does
  GPtrArray *inductions;

  // Of the present model. The terms that count are those which make the formulas true.
  GHashTable *values, *counting, *classes;
  GPtrArray *atoms, *quantifiers, *triggers, *lists, *equations; // the last of arrays and lists
  unsigned generation; // of the youngest terms that may give instances
  unsigned news;       // formulas added since
} Linked;

static inline bool has_place(uint64_t places, unsigned place) {
  return places >> place & 1;
}

// linked.c
// `formula` counts where `owner` does, or always if that is NULL.
void linked_add(Linked *linked, Term formula, Term owner, Age age);
Solver *linked_solver(Terms *terms);
Age linked_age(const Linked *linked, Term term);
Term linked_value(Linked *linked, Term term); // NULL if the model gives none
bool linked_holds(Linked *linked, Term formula);
bool linked_agree(Linked *linked, Term a, Term b);

// abstraction.c: a term with no quantifier, definition or list, and no fewer models.
Term linked_abstract(Linked *linked, Term term);
// An unknown function for that operation or symbol, applied to those arguments.
Term linked_unknown(Linked *linked, TermKind kind, const Symbol *symbol, const Sort *sort,
                    unsigned count, const Term *arguments);
Term list_tail(Linked *linked, Term list);
bool list_is_tail(Term term);
// With the tails of written lists worked out.
Term lists_reduce(Term term);
Term list_at(Term list, Term index);
Term list_size(Term list);
Term list_joined(Term front, Term back);

// recursions.c
// NULL unless the term applies such a symbol.
const Recursion *recursion_of(Linked *linked, Term term);
bool recursion_follows_links(Linked *linked, Term term);
// `term`, which is over the parameters, for that application.
Term recursion_at(const Recursion *recursion, Term term, Term atom);
Term recursion_height(const Recursion *recursion, Term atom);
void recursion_unfold(Linked *linked, Term atom);

// lists.c, instances.c, conjectures.c: each adds what the present model calls for.
void lists_classify(Linked *linked); // comes first, and adds nothing
bool lists_are_alike(Linked *linked, Term a, Term b);
// An equal list with a first element, written out if possible; NULL if none is known.
Term list_written(Linked *linked, Term list);
void lists_explain(Linked *linked);
void quantifier_instantiate(Linked *linked, Term quantifier);
void conjectures_add_frames(Linked *linked);
void conjectures_add(Linked *linked);

// induction.c
// `claim` is over the variables and holds of `start`. Adds that it then holds of new constants,
// which are returned, but of none of their `steps` (arrays of Term) at which `height` is lower.
typedef struct {
  const GPtrArray *variables, *start, *steps;
  Term claim, height;
} Counterexample;
GPtrArray *assume_least(Linked *linked, const Counterexample *example, Age age);

enum { LAST_GENERATION = 3 };
