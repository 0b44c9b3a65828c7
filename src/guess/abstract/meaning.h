// What expressions are in an abstract state.
#pragma once

#include "abstract/world.h"

typedef struct {
  Universe *universe;
  World *world;          // gets the constraints that define quotients and the like
  const World *before;   // for \at, unless NULL
  GHashTable *arguments; // Variable to Datum, in a callee's contract; may be NULL
} View;

// evaluate.c
// The amount is lost only if the type is not tracked.
Datum view_value(View view, const Expr *expr);
// NULL unless it is an lvalue or a set of them.
Spot *view_cell(View view, const Expr *expr);
// The cell that keeps what a parameter was passed.
Spot *spot_of_argument(Universe *universe, const Variable *parameter);
// If the unknown was read from a string, how far its terminator lies beyond that; else lost.
Amount string_rest(Universe *universe, unsigned unknown);

// assume.c
// Adds to `out` the parts of the view's world where the predicate is `truth`. It uses up the world.
void view_assume(View view, const Expr *predicate, bool truth, GPtrArray *out);
// If `expr` holds a choice between integers or pointers, gives its test, and in `sides` what `expr`
// is when that is false and when true. Else NULL.
const Expr *expr_choice(Arena *arena, const Expr *expr, const Expr *sides[2]);
