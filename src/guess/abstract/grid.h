// A point plus all integer multiples of some steps. One grid holds both the linear equalities and
// the congruences among its coordinates.
#pragma once

#include "abstract/constraints.h"

typedef struct {
  unsigned size;
  bool is_empty;
  int64_t *origin;
  // Row i of this square is zero, or a step that starts with a positive number at coordinate i.
  int64_t *steps;
} Grid;

Grid grid_new(Arena *arena, unsigned size);
static inline int64_t *grid_step(const Grid *grid, unsigned row) {
  return grid->steps + ((size_t)row * grid->size);
}
// These make it hold another grid, or all that `values` can be. They return whether it grew.
bool grid_join(Grid *grid, const Grid *other);
bool grid_cover(Grid *grid, const Constraint *known, const Amount *values);
// Fills in the values after the first `given`, so that together they are any point of the grid.
// A free one is counted from what it held. Returns false if there is no such point.
bool grid_impose(const Grid *grid, Space *space, const Constraint **known, Amount *values,
                 unsigned given);
