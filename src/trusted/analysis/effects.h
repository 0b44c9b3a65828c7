// What code can do that its caller can see, callees included. What is not known has every effect.
#pragma once

#include "core/program.h"

typedef struct {
  mpz_ptr globals;      // those that it names, by their bits; NULL for none
  bool names_reachable; // a pointer can reach one of those
  bool names_real;      // one of those is not ghost
  bool pointees;        // whatever a pointer reaches
  bool everything;
} Footprint;

typedef struct {
  Footprint reads, writes; // its preconditions and assertions read too
  bool allocates, frees;
  bool exits;          // it may end the program
  bool may_stop;       // it may exit, run for ever or assume, and so guards what comes after it
  bool copies;         // aggregates or bytes, along with which of their cells are set
  bool holds_unset;    // it has a block or a local in memory that may lack a value
  bool makes_pointers; // from numbers or inputs, so it may reach what it was not given
} Effects;

// Of a statement, with all that it holds and calls.
Effects effects_of_statement(Arena *arena, const Program *program, const Stmt *stmt);
// The same without what the statement reads and writes itself, and without what it holds.
Effects effects_beyond_accesses(Arena *arena, const Program *program, const Stmt *stmt);

// A NULL `variable` stands for whatever a pointer reaches.
bool variable_is_reachable(const Variable *variable);
bool footprint_is_empty(const Footprint *footprint);
bool footprint_touches(const Program *program, const Footprint *footprint,
                       const Variable *variable);
bool footprints_overlap(const Footprint *a, const Footprint *b);

// For program_summarise: marks what escapes, and fills in the effects of each interface.
void effects_find(Program *program);
