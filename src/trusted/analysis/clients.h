// A client stands for every caller that keeps one linked structure as the library made it: it
// starts the structure, and then makes the listed calls in any order, for ever. What the shape
// analysis proves of the client holds of each call that such a caller makes.
#pragma once

#include "core/program.h"

typedef struct {
  const Function *entry;
  const Variable *handle; // gets the pointer to the structure, or its address; may be NULL
  const Expr *success;    // of a start: over the parameters and the result; may be NULL
  GPtrArray *outputs;     // Variable: the parameters that get an object of their own, or null
  GPtrArray *nullable;    // Variable: those of them, and the handle, that may be null
  bool gives_handle;      // its result may be the pointer from then on
  bool closes; // no call comes after it, as after one that frees what the pointer leads to
} ClientCall;

typedef struct {
  const Type *pointer; // to the structure; NULL if it lies in the static variables
  GPtrArray *starts;   // ClientCall: one of them comes first
  bool starts_null, starts_zeroed;
  GPtrArray *steps; // ClientCall
} ClientPlan;

// Gives the entry, which some step calls, that client, and lists it as assumed.
void client_add(Program *program, const Function *entry, const ClientPlan *plan);
// NULL if it has none.
const Function *client_of(const Program *program, const Function *entry);
