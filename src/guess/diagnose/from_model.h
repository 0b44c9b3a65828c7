// Turns a solver's model of a function's conditions into inputs.
#pragma once

#include "prove/conditions.h"
#include "run/supplier.h"
#include "solver/solver.h"

// It runs the function, and asks the model for each value as the run needs it. Events whose guards
// hold become the choices. The result no longer needs the model, and is never NULL; run_function
// tells what it does.
Inputs *inputs_from_model(Arena *arena, const Program *program, const Function *function,
                          const Conditions *conditions, Model *model);

// A scalar that a supplier has read from its model.
typedef struct {
  Value value;
  const Stmt *outcome_of; // the loop or call whose contract gave it; NULL for an input
} Reading;

typedef struct {
  Encoder *encoder;
  Model *model;
  const GPtrArray *states; // State: the entry, or one for each label of a lemma
  const GPtrArray *events; // may be NULL
  GHashTable *values;      // Variable to Value, for those of a lemma; may be NULL
  GPtrArray *readings;     // gets each Reading; may be NULL
} ModelSource;

// The supplier behind inputs_from_model, which adds its blocks to `inputs`.
Supplier *model_supplier(Arena *arena, const ModelSource *source, Inputs *inputs);
// Any value, with its pointers into the supplier's blocks. A map comes without entries.
const Datum *model_supplier_datum(Supplier *supplier, Value value);
