// The interface of a function: all that a call sees of it. Its parts are the contract, which is
// `Function.contract`, and what the analysis finds. An inferred clause joins it here and nowhere
// else: on trial through Additions, or for good through interface_adopt.
#pragma once

#include "analysis/effects.h"
#include "analysis/leaves.h"

// How a proof sees memory.
typedef struct {
  GPtrArray *leaves; // Leaf: one for each heap that it or a callee uses, with the usual sign
  // The heaps that are one heap of bytes, because a region is seen in more than one of them, here
  // or in some call of the run. A search also runs the bodies of callees that have contracts.
  Heaps bytes, bytes_in_search;
} Views;

// Which of the cells that a call reaches may be unset.
typedef enum {
  GIVEN_SET,      // none
  GIVEN_DOUBTED,  // those that the analysis doubts
  GIVEN_ANYTHING, // all, as when the caller has to prove \initialized of what it received
  GIVEN_COUNT,
} Given;

// What a call needs set and leaves set, which no contract has to say.
typedef struct {
  GPtrArray *needs;    // Clause: like preconditions, in which \valid_read asks for set cells
  GPtrArray *sets;     // Clause: like postconditions
  const Clause *keeps; // stands for "no cell that was set is left unset"; NULL if that may fail
} Initialization;

struct Interface {
  Effects effects;
  Views views;
  const Initialization *initialization[GIVEN_COUNT]; // each NULL until a proof asks for it
};

// For a NULL `function`, those of the lemmas.
const Views *views_of(const Program *program, const Function *function);
// Whether its proof takes for granted that what it receives does not overlap at different types.
// Calls in the run need not: where they may pass such memory, the function sees it as bytes.
bool interface_separates_types(const Function *function);
// Whether a call can leave a cell unset although all that it reaches is set.
bool interface_makes_unset(const Function *function);

// Annotations that are tried as if they were written, after the written ones.
typedef struct {
  GHashTable *invariants; // loop Stmt to a GPtrArray of Clause
  GHashTable *frames;     // loop Stmt to a GPtrArray of Frame, each with a clause
  GHashTable *variants;   // loop Stmt to Measure
  GHashTable *decreases;  // Function to Measure
  GHashTable *contracts;  // Function to the Contract that replaces its own
} Additions;              // each table may be NULL

// These give what is written together with `additions`, which may be NULL.
const Contract *interface_contract(const Additions *additions, const Function *function);
const Measure *interface_decreases(const Additions *additions, const Function *function);
const Measure *interface_variant(const Additions *additions, const Stmt *loop);
GPtrArray *interface_invariants(Arena *arena, const Additions *additions, const Stmt *loop);
GPtrArray *interface_loop_frames(Arena *arena, const Additions *additions, const Stmt *loop);

// Makes the contracts and invariants part of the program, to be proved like written ones.
void interface_adopt(const Program *program, const Additions *additions);

// As text, a line for each part, each after `indent`.
const char *interface_print(Arena *arena, const Program *program, const Function *function,
                            const char *indent);
