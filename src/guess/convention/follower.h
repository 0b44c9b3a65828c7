// What the parts of the walk behind usage.h share.
#pragma once

#include "convention/usage.h"

// One body, as run on arguments of certain origins.
typedef struct {
  const Function *function;
  GHashTable *origins; // plain Variable to Origin
  Origin result;
  Cells written, walked; // by a run of it
  unsigned pass;         // the last in which it was walked
} Activation;

typedef struct {
  Arena *arena;
  const Program *program;
  Usage *usage;
  Activation *activation;
  GHashTable *activations; // by callee and arguments
  GHashTable *leaving;     // a block, loop or Activation to the Cells written on each way out of it
  Cells written;           // on every path to here
  Cells null_tested;       // so far, by the running bodies
  Cells walked, tested;    // by the innermost loop, and by the tests that end it
  Cells steering;          // the numbers whose tests decide whether a run gets here
  Stakes *stakes;          // if set, a check is being read, which accesses and tests nothing
  unsigned pass, depth, steps, stores;
  bool has_met_null; // on every path to here
  bool has_grown, stops_at_contracts;
} Follower;

// cell.c
Cell *cell_new(Follower *follower, Cell cell);
// NULL for a plain local, and for a constant.
Cell *cell_of_variable(Follower *follower, const Variable *variable);
Cell *cell_target(Follower *follower, Cell *pointer);
// The member `field` of a struct of type `whole`, or with no field the elements of that array.
Cell *cell_part(Follower *follower, Cell *cell, const Type *whole, const Field *field);

// origins.c
Origin origin_join(Origin a, Origin b);
void origin_add(Follower *follower, Origin *to, Origin more);
Origin *origin_of_plain(Follower *follower, const Variable *variable);
Origin follow_value(Follower *follower, const Expr *expr);
void follow_assignment(Follower *follower, const Expr *target, Origin value);
// Of memory that is read or written through `pointer`, as `type`.
void follow_access(Follower *follower, Origin pointer, const Type *type, bool writes);
Origin follow_move(Follower *follower, Origin pointer, Origin offset);
