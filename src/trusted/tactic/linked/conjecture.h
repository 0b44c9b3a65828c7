// Which inductions to try. A model says that certain things hold at one node; they are pushed down
// the structure to the last node at which they do, where some plain fact may then refute them.
// Nothing here bears on soundness.
#pragma once

#include "tactic/linked/linked.h"

enum { LEVEL_OF_GOAL = 1, LEVEL_OF_FRAME = 2 };

// A moving argument, as a variable.
typedef struct {
  Term variable, start;
  const Recursion *recursion;
  unsigned place;
  bool is_prefix; // of the list at that place
  bool is_alias;  // `variable` is a sum with another slot's
} Slot;

typedef struct {
  Linked *linked;
  GPtrArray *slots;
  GPtrArray *atoms; // Term: over the variables
  bool ties_by_value;
  bool denies_goal, is_about_member, is_frame;
  bool is_wanted;      // by the goal
  bool may_split;      // a joined list, and stop at the end of its first part
  bool stops_short;    // of the nodes that its atoms name
  GPtrArray *movers;   // Term: like the atoms, but with bare variables; they say how each moves
  Term guide;          // one of them, whose height falls
  Term essence;        // what is not given up
  Term limit;          // nor is this, which stops it early
  GPtrArray *premises; // Term: each is given up if it turns out not to carry down
  unsigned level;
  // Once it is assumed:
  GPtrArray *variables, *steps, *constants;
  Term outset; // the claim at the start
  bool is_superseded;
} Conjecture;

// variables.c
Conjecture *conjecture_new(Linked *linked, unsigned level);
bool recursion_is_pointer(const Recursion *recursion, unsigned place);
bool recursion_moves(const Recursion *recursion, unsigned place);
// Whether the pointers that start at those places are equal in the model.
bool linked_same_pointer(Linked *linked, const Term *a, const Term *b);
// What every call adds to the argument, if that is a number.
Term recursion_stride(const Recursion *recursion, unsigned place);
// The slot of the block, which that of the offset follows; NULL if there is none.
Slot *const *conjecture_find_pointer(const Conjecture *conjecture, const Term *pointer);
Term conjecture_find_other(const Conjecture *conjecture, Term atom, unsigned place);
// The atom over variables, which it shares with the others where it can.
Term conjecture_generalise(Conjecture *conjecture, Term atom);
// The goal, about the variables in place of what they start from.
Term conjecture_generalise_goal(Term term, void *data);
Term conjecture_at_start(const Conjecture *conjecture, Term term);
// The term, which is over the variables, at the last node or with a `step` at one below it.
Term conjecture_at_end(const Conjecture *conjecture, const Term *step, Term term);
// The parts that make the formula true in the model, as far as they come to have a variable.
Term conjecture_generalise_reason(Conjecture *conjecture, Term formula, bool truth);

// premises.c
void conjecture_add_premise(Conjecture *conjecture, Term premise);
bool atom_goes_on(Linked *linked, Term atom);
// Whether each link that the one follows is read in the memory in which the other does.
bool atoms_have_same_links(Linked *linked, Term a, Term b);
void conjecture_add_atom(Conjecture *conjecture, Term atom);
// The predicates that hold at `root` or, if that is NULL, where one of the pointers starts. A frame
// needs only those that say what lies there.
void conjecture_add_atoms(Conjecture *conjecture, const Term *root, bool takes_twins);
// The atom, asked of new constants, which are added to the list.
Term atom_asked_of_any(Linked *linked, Term atom, GPtrArray *constants);
void conjecture_add_comparisons(Conjecture *conjecture);

// steps.c
Term conjecture_core(const Conjecture *conjecture);
void conjecture_assume(Conjecture *conjecture);
bool conjecture_is_in_play(const Conjecture *conjecture);
// Unless the model already has a last node for the same essence and atoms.
bool conjecture_assume_once(Conjecture *conjecture);
// Where the model stops early only because some premise fails, that premise is given up.
void conjecture_weaken(Conjecture *conjecture);
