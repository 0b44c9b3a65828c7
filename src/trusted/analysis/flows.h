// Where pointers flow, as regions. Each function and logic definition has regions of its own, and
// each call gets a copy of those of its callee, so two calls do not merge what they pass. Regions
// that a global leads to, and those of one recursion, are not copied.
#pragma once

#include "analysis/interface.h"
#include "analysis/region.h"

typedef struct Procedure Procedure;
typedef struct Handles Handles;

// A read or write of memory.
typedef struct {
  Region *region;
  Heaps heaps;
  // The variable that is accessed, or the unchanging parameter that points there; else NULL. Two
  // touches with one root see one layout.
  const Variable *root;
} Touch;

// One of several layouts for the same bytes: a union's member, or a struct around a base.
typedef struct {
  const Type *shared;
  const void *chosen;
  Heaps heaps;
} Choice;

typedef struct {
  Procedure *callee;
  GHashTable *copies;     // each Region of the callee's `passed` to its copy; NULL if none
  const Variable **roots; // of each argument
} Instance;

// A pointer that a check asks about, or an argument.
typedef struct {
  const Expr *pointer;
  Region *region;
  bool is_cell; // the region holds the argument, or the pointer that the check is about
} Query;

// What a contract or a body does with memory.
typedef struct {
  GPtrArray *touches, *choices, *instances, *queries;
  GPtrArray *loans;    // Query: each address of a scalar member that code takes
  GPtrArray *mentions; // Touch: of each variable in memory, even if only its address is taken
  GPtrArray *leaves;   // Leaf, with the sign that most accesses have
  Heaps bytes;         // those that only bytes can model: packed, or a union as a value
} Usage;

struct Procedure {
  const Function *function; // NULL for logic and for the initialisers
  const GPtrArray *parameters;
  GHashTable *cells; // Variable to Region
  Region *result;    // the cell that holds it
  Usage contract, body;
  GPtrArray *regions; // all that were made for it
  GPtrArray *passed;  // those that its parameters and result lead to; NULL until it is complete
  bool is_in_cycle;
};

typedef struct {
  Regions regions;
  GPtrArray *procedures; // callees first
  Procedure *lemmas, *initializers;
  GHashTable *known;   // Function or LogicFunction to Procedure
  GHashTable *globals; // Variable to Region
  GPtrArray *running;  // Procedure: the logic definitions being read
  Handles *handles;
} Flows;

Flows *flows_find(Arena *arena, const Program *program);

// views.c: fills in the views of each interface, and returns those of the lemmas.
Views views_choose(const Flows *flows);
// doubts.c: keeps the answers to the queries, and marks the variables that are converted.
void doubts_find(Flows *flows);
// const_members.c: makes unsupported each function in which a pointer may write a `const` member of
// a variable. Returns whether there was one.
bool const_members_refuse_writes(Flows *flows);
// handles.c: likewise each function that may mix up blocks from malloc, streams and lists of
// addresses, and each that runs at the exit and may test a pointer to what is dead by then.
bool handles_refuse_misuse(Flows *flows);
// constants.c: makes constants of the static objects that no code can write.
void constants_find(const Flows *flows);
// Does the same for other globals, given that no other code names them.
void constants_of_closed_program(const Program *program);
