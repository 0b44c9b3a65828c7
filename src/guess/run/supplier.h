// Where a run gets the inputs that it does not have yet: from a model, or at random.
//
// An `occasion` is what `choose` returned for one execution of a statement, or NULL for the entry.
// A supplier adds each block that it makes up to the inputs.
#pragma once

#include "run/interpreter.h"

struct Supplier {
  // NULL if the statement takes no Choice this time.
  const void *(*choose)(Supplier *self, const Stmt *statement, const Stmt *site);
  // The value of a STMT_INPUT, or a call's result.
  const Datum *(*value)(Supplier *self, const void *occasion, const Type *type);
  // These two give NULL for what the occasion leaves as it was.
  const Datum *(*variable)(Supplier *self, const void *occasion, const Variable *variable,
                           unsigned state);
  const Datum *(*cell)(Supplier *self, const void *occasion, const InputBlock *block,
                       const InputCell *where, const Type *type);
  // Of a map that this supplier gave.
  const Datum *(*entry)(Supplier *self, const Datum *map, const Datum *key);
  bool (*frees)(Supplier *self, const void *occasion, const InputBlock *block); // may be NULL
  bool is_steady;  // each nondet call gets the same every time that it runs
  bool is_elastic; // its blocks grow until they are as valid as the precondition asks
};

// The global's block among the inputs, added if `arena` is not NULL.
InputBlock *inputs_global_block(Arena *arena, const Inputs *inputs, const Variable *global);

// Visits each scalar of an object of `type` at `offset`; of a union, its bytes. A visit that
// returns false ends the walk.
typedef bool (*CellVisit)(const InputCell *where, const Type *type, void *data);
bool type_walk_cells(const Type *type, int64_t offset, CellVisit visit, void *data);
