// A prover for goals about lists and trees. The solver sees no quantifier, definition or list: each
// of its models is answered with the instances that bear on it and, when those run out, with an
// induction. Every formula that is added is true, given new constants, however it was chosen.
// Four kinds need an argument: heights in recursions.c, the least counterexample in induction.c,
// turned paths in closures.c, and membership in members.c.
#pragma once

#include "tactic/search.h"

// A recursive or inductive symbol.
typedef struct {
  const Symbol *symbol;
  const Term *parameters;
  Term meaning;     // what it equals
  Term body;        // the same, with names for what the cases say exists
  Term domain;      // where it is defined
  Term descent;     // what it implies: the body, with lower heights for its calls; may be NULL
  GPtrArray *calls; // Term: of itself, in the body
  uint64_t moving;  // the places of the arguments that differ in some call
  uint64_t blocks;  // those that are the first half of a pointer that it follows
  uint64_t members; // if it holds of whatever a call holds of, as a set does: what it is asked of
  Term extension;   // what else gives it, if it is written to grow at its far end; may be NULL
  bool is_natural;  // a number that is not negative if its calls are not
  uint64_t rising, falling; // the numbers that no call lowers, and that none raises
  bool has_sought_heights;
  const Symbol *height;
  bool is_acyclic;    // the height is one of the pointers alone
  uint64_t measured;  // the arguments of the height
  uint64_t outputs;   // the others that are functions of those
  bool is_quantified; // the sequent says something of all or some of its members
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
  unsigned member_widths; // a bit for each number of lists that a membership has had
  bool descends_first;    // before it tries frames
  bool is_stuck;          // it has met what it cannot put to the solver

  GHashTable *recursions, *names, *abstractions, *tails;
  GHashTable *ages, *added, *opened, *plain, *symbols_seen;
  GHashTable *explained, *bodies, *conjectured, *restated;
  GPtrArray *laws;        // Term: the same, but abstract already
  GPtrArray *pending;     // Term: not yet told to the solver
  GPtrArray *roots;       // Term: the formulas that always count
  GPtrArray *aims;        // Term: the inductions among them that the goal gave rise to
  GHashTable *dependents; // a term to the formulas that count if it does
  GPtrArray *inductions;
  GPtrArray *accessed; // Term: the blocks that the sequent reads or writes

  // Of the present model. The terms that count are those which make the formulas true.
  GHashTable *values, *counting, *classes, *peers;
  unsigned wanted; // how many terms count for the sake of the aims
  GPtrArray *atoms, *quantifiers, *triggers, *lists, *equations; // the last of arrays and lists
  unsigned generation; // of the youngest terms that may give instances
  unsigned news;       // formulas added since
} Linked;

static inline bool has_place(uint64_t places, unsigned place) {
  return places >> place & 1;
}

// linked.c
// It takes what `shared`, which may be NULL, knows of the definitions.
Linked *linked_new(Terms *terms, const Linked *shared);
// Takes what it spends off `*seconds`.
LinkedResult linked_search(const Linked *shared, const Sequent *sequent, double *seconds);
// `formula` counts where `owner` does, or always if that is NULL.
void linked_add(Linked *linked, Term formula, Term owner, Age age);
Solver *linked_solver(Terms *terms);
Age linked_age(const Linked *linked, Term term);
Term linked_value(Linked *linked, Term term); // NULL if the model gives none
// The same for two lists with one value, and for two applications to the same values.
Term linked_fingerprint(Linked *linked, Term term);
// Whether it counts for the sake of the goal.
bool linked_is_wanted(const Linked *linked, Term term);
// Whether the sequent reads or writes that block, in this model.
bool linked_is_accessed(Linked *linked, Term block);
bool linked_holds(Linked *linked, Term formula);
bool linked_agree(Linked *linked, Term a, Term b);
// Whether the terms that count give it that truth, whatever its new ones are.
bool linked_is_settled(Linked *linked, Term formula, bool truth);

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
// The block and the offset of the first pointer that it follows; NULL if it follows none.
const Term *recursion_root(Linked *linked, Term atom);
// `term`, which is over the parameters, for that application.
Term recursion_at(const Recursion *recursion, Term term, Term atom);
// Whether it tests the order between that argument and something.
bool recursion_compares(const Recursion *recursion, unsigned place);
Term recursion_height(const Recursion *recursion, Term atom);
void recursion_unfold(Linked *linked, Term atom);

// closures.c. Case: for a path that grows at its far end, the same from its start; else NULL.
const GPtrArray *cases_from_start(Arena *arena, const Symbol *symbol);

bool term_applies(Term term, const Symbol *symbol);

// members.c. `width` lists go side by side.
enum { MOST_WIDTH = 2 };
bool list_is_member(Term term);
Term list_member(Linked *linked, unsigned width, const Term *lists, const Term *elements);
Term lists_are_as_long(unsigned width, const Term *lists);
// False unless they are written alike, as a first part and the rest.
bool lists_split(unsigned width, const Term *lists, Term *fronts, Term *backs);
// Visits each way in which the model's equations write them so.
void lists_each_spelling(Linked *linked, unsigned width, const Term *lists,
                         void (*visit)(const Term *spelled, void *data), void *data);
// Whether a formula about members has taken its place.
bool members_restate(Linked *linked, Term quantifier);
// The first that counts and says the same; NULL if there is none.
Term member_twin(Linked *linked, Term member);
void member_explain(Linked *linked, Term member);

// lists.c, instances.c, frames.c, descents.c: each adds what the present model calls for.
void lists_classify(Linked *linked); // comes first, and adds nothing
// Term: the lists, true equations of lists and memberships that count, with its fingerprint.
const GPtrArray *linked_peers(Linked *linked, Term term);
bool lists_are_alike(Linked *linked, Term a, Term b);
// An equal list with a first element, written out if possible; NULL if none is known.
Term list_written(Linked *linked, Term list);
// An equation that is only a condition, and is not used to write out anything in turn.
Term list_equation(Linked *linked, Term a, Term b);
void lists_explain(Linked *linked);
void quantifier_instantiate(Linked *linked, Term quantifier);
// Term: adds the atoms of the sets whose members it ranges over.
void quantifier_add_sets(Linked *linked, Term quantifier, GPtrArray *sets);
void conjectures_deny_goal(Linked *linked);
void conjectures_add_frames(Linked *linked);
void conjectures_add(Linked *linked);
// Whether the denial of the goal has been pushed down to another node.
bool conjectures_take_over(Linked *linked);

// induction.c
// `claim` is over the variables and holds of `start`. Adds that it then holds of new constants,
// which are returned, but of none of their `steps` (arrays of Term) at which `height` is lower.
typedef struct {
  const GPtrArray *variables, *start, *steps;
  Term claim, height;
} Counterexample;
GPtrArray *assume_least(Linked *linked, const Counterexample *example, Age age);

enum { LAST_GENERATION = 3 };
