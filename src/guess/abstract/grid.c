#include "abstract/grid.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_EQUALITIES = 24 };

Grid grid_new(Arena *arena, unsigned size) {
  return (Grid){size, true, ARENA_ARRAY(arena, int64_t, size + 1),
                ARENA_ARRAY(arena, int64_t, (size * size) + 1)};
}

// a -= factor * b, from coordinate `first` on. A coordinate that gets too large is set free.
static void subtract(Grid *grid, int64_t *a, int64_t factor, const int64_t *b, unsigned first,
                     bool *is_free) {
  for (unsigned i = first; factor && i < grid->size; i++) {
    int64_t product = 0;
    if (__builtin_mul_overflow(factor, b[i], &product) || amount_constant(product).is_lost ||
        amount_constant(a[i] - product).is_lost)
      is_free[i] = true;
    else
      a[i] -= product;
  }
}

// Euclid's algorithm, a coordinate at a time. It uses up `step`.
static bool insert(Grid *grid, int64_t *step, bool *is_free) {
  bool has_grown = false;
  for (unsigned i = 0; i < grid->size; i++) {
    int64_t *row = grid_step(grid, i);
    while (step[i]) {
      if (row[i]) {
        int64_t rest = step[i] % row[i];
        subtract(grid, step, step[i] / row[i], row, i + 1, is_free);
        step[i] = rest;
      }
      int64_t sign = step[i] < 0 ? -1 : 1;
      bool swaps = step[i] != 0;
      for (unsigned j = i; swaps && j < grid->size; j++) {
        int64_t old = row[j];
        row[j] = sign * step[j];
        step[j] = old;
      }
      has_grown |= swaps;
    }
  }
  return has_grown;
}

// Makes the numbers under each step's start small, so that equal grids read the same.
static void reduce(Grid *grid, bool *is_free) {
  for (unsigned i = 0; i < grid->size; i++) {
    const int64_t *row = grid_step(grid, i);
    for (unsigned above = 0; row[i] && above <= i; above++) {
      int64_t *other = above < i ? grid_step(grid, above) : grid->origin;
      subtract(grid, other, (other[i] / row[i]) - (other[i] % row[i] < 0), row, i, is_free);
    }
  }
}

static bool add_step(Grid *grid, int64_t *step) {
  bool *is_free = g_newa0(bool, grid->size + 1);
  bool has_grown = insert(grid, step, is_free);
  if (has_grown)
    reduce(grid, is_free);
  for (unsigned i = 0; i < grid->size; i++)
    if (is_free[i]) {
      memset(step, 0, grid->size * sizeof *step);
      step[i] = 1;
      has_grown |= insert(grid, step, is_free);
    }
  return has_grown;
}

// The coordinates of `other` from `first` on are those of `grid`.
static bool join_from(Grid *grid, const Grid *other, unsigned first) {
  bool has_grown = grid->is_empty;
  size_t bytes = grid->size * sizeof(int64_t);
  if (grid->is_empty)
    memcpy(grid->origin, other->origin + first, bytes);
  grid->is_empty = false;
  int64_t *step = g_newa(int64_t, grid->size + 1);
  for (unsigned i = first; i < other->size; i++) {
    memcpy(step, grid_step(other, i) + first, bytes);
    has_grown |= step[i - first] && add_step(grid, step);
  }
  for (unsigned i = 0; i < grid->size; i++)
    step[i] = other->origin[first + i] - grid->origin[i];
  return add_step(grid, step) || has_grown;
}

bool grid_join(Grid *grid, const Grid *other) {
  return !other->is_empty && join_from(grid, other, 0);
}

static bool shares_unknown(const Amount *amounts, unsigned count, const Amount *other) {
  for (unsigned i = 0; i < other->count; i++)
    for (unsigned j = 0; j < count; j++)
      if (amount_factor(&amounts[j], other->addends[i].unknown))
        return true;
  return false;
}

// Puts in front of `values` the amounts that are known to be zero and bear on them.
static unsigned prepend_zeros(const Constraint *known, Amount *values, unsigned count) {
  const Constraint *taken[MOST_EQUALITIES];
  unsigned zeros = 0;
  for (const Constraint *each = known; each && zeros < MOST_EQUALITIES;) {
    bool is_new = !each->is_hole && each->range.low == each->range.high;
    for (unsigned i = 0; i < zeros; i++)
      is_new &= taken[i] != each;
    if (is_new && shares_unknown(values - zeros, count + zeros, &each->direction)) {
      taken[zeros++] = each;
      *(values - zeros) = amount_shift(each->direction, -(int64_t)each->range.low);
      each = known;
    } else {
      each = each->next;
    }
  }
  return zeros;
}

static void span(Grid *grid, const Amount *values) {
  int64_t *step = g_newa(int64_t, grid->size + 1);
  for (unsigned i = 0; i < grid->size; i++)
    grid->origin[i] = values[i].constant;
  for (unsigned i = 0; i < grid->size; i++)
    for (unsigned j = 0; j < values[i].count + values[i].is_lost; j++) {
      Amount unknown = amount_unknown(values[i].addends[j].unknown);
      if (!values[i].is_lost && shares_unknown(values, i, &unknown))
        continue;
      for (unsigned k = 0; k < grid->size; k++)
        step[k] =
            values[i].is_lost ? k == i : amount_factor(&values[k], unknown.addends[0].unknown);
      add_step(grid, step);
    }
}

// With the zeros as its first coordinates, the later steps of a grid are those that keep them so.
bool grid_cover(Grid *grid, const Constraint *known, const Amount *values) {
  g_autofree Amount *room = g_new(Amount, MOST_EQUALITIES + grid->size);
  for (unsigned i = 0; i < grid->size; i++)
    room[MOST_EQUALITIES + i] = values[i];
  unsigned zeros = prepend_zeros(known, room + MOST_EQUALITIES, grid->size);
  size_t size = zeros + grid->size;
  g_autofree int64_t *numbers = g_new0(int64_t, (size * (size + 1)) + 1);
  Grid wide = {(unsigned)size, false, numbers, numbers + size};
  span(&wide, room + MOST_EQUALITIES - zeros);
  reduce(&wide, g_newa0(bool, size + 1));
  for (unsigned i = 0; i < zeros; i++)
    if (wide.origin[i])
      return false;
  return join_from(grid, &wide, zeros);
}

bool grid_impose(const Grid *grid, Space *space, const Constraint **known, Amount *values,
                 unsigned given) {
  g_autofree Amount *counts = g_new(Amount, grid->size + 1); // of each step
  for (unsigned i = 0; i < grid->size; i++) {
    Amount value = amount_constant(grid->origin[i]);
    for (unsigned row = 0; row < i; row++)
      if (grid_step(grid, row)[i])
        value = amount_add(value, grid_step(grid, row)[i], counts[row]);
    int64_t stride = grid_step(grid, i)[i];
    if (stride) {
      counts[i] = amount_divide(amount_add(values[i], -1, value), stride);
      if (counts[i].is_lost || i >= given)
        counts[i] = amount_add(space_unknown(space, ANY_VALUE), 1,
                               counts[i].is_lost ? amount_constant(0) : counts[i]);
      value = amount_add(value, stride, counts[i]);
    }
    if (i >= given)
      values[i] = value.is_lost ? space_unknown(space, ANY_VALUE) : value;
    else if (!constraints_confine(space, known, amount_add(values[i], -1, value), (Interval){0, 0}))
      return false;
  }
  return !grid->is_empty;
}
