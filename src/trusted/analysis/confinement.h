// A contract or a loop forgets which inner array a pointer comes from. Checks cover what a written
// annotation then says of it. A number, an equality in the code and an inferred clause can place it
// too, but ordinary code has those, so they are listed as assumptions.
#pragma once

#include "core/program.h"

typedef enum {
  CONFINES_NOTHING,
  CONFINES_PLAIN_POINTERS, // those to types that hold no array
  CONFINES_ANY_POINTER,
} Confinement;

// Lists those of the code. It comes after the analysis, and before anything is inferred.
void confinement_survey(Program *program);
Confinement confinement_of(const Program *program);
// What a proof takes on trust if it assumes these, of type Clause. NULL if nothing.
const char *confinement_assumption(const Program *program, const GPtrArray *clauses);
