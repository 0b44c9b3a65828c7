// From what holds in one iteration to what holds of all those that have been.
#pragma once

#include "infer/shape.h"

typedef struct {
  const Shape *shape;
  Arena *arena;
  const Expr *index; // the bound variable: where `position` was in some iteration
  const Expr *position;
  const Expr *start; // of the position
  long pace;         // what an iteration adds to it; 1 or -1 also if only some do
} Sweep;

// Returns whether the element's index, or a counter in it, tells the iterations apart.
bool sweep_of(const Shape *shape, const Expr *index, Sweep *sweep);
// That `fact` held in every iteration since the position was `start`. Movers with no constant step
// keep their present values.
const Expr *sweep_passed(const Sweep *sweep, const Expr *start, const Expr *fact);
// That the elements of `array` are unchanged which the position has yet to reach, or else those
// that lie before its start.
const Expr *sweep_untouched(const Sweep *sweep, const Expr *array, bool is_ahead);
// What a guess about the loop says once that has run to its end. NULL if no counter tells.
const Expr *sweep_finished(const Shape *shape, const Expr *guess);
