// Where CBMC's clauses stand in the text: after a loop's head, and after a function's declarator.
#pragma once

#include "core/program.h"

// Offsets into `file`, which is NULL if no clause can be written there.
typedef struct {
  const SourceFile *file;
  uint32_t owner;      // the start of the loop or the declaration
  uint32_t head;       // before all clauses
  uint32_t invariants; // after them, but before a `decreases`; 0 if a macro hides that place
  uint32_t end;        // after them all
} ClausePlaces;

ClausePlaces cbmc_places_of_loop(const Stmt *loop);
ClausePlaces cbmc_places_of_function(const Function *function);
