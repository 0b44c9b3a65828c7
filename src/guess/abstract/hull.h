// What several states have in common, in terms of a few coordinates: a grid, and an upper bound on
// each of some templates.
#pragma once

#include "abstract/grid.h"

enum { MOST_THRESHOLDS = 6 };

typedef struct {
  Amount sum; // of coordinates, with no constant
  unsigned threshold_count;
  int64_t thresholds[MOST_THRESHOLDS]; // the bounds to try before none
} Template;

typedef struct {
  double most;
  double latest;  // among the states covered in this round
  double settled; // narrowing stops here
  unsigned rises;
} HullBound;

typedef struct {
  const GArray *templates; // Template
  HullBound *bounds;
  Grid grid;
  bool is_new, has_grown; // in this round
} Hull;

GArray *templates_new(Arena *arena);
// Adds `sum` <= 0 as a threshold, and the template unless it is there.
void templates_add(GArray *templates, Amount sum);

Hull *hull_new(Arena *arena, unsigned size, const GArray *templates);
// Notes a state, where the coordinates are `values`. The round's end takes it in.
void hull_cover(Hull *hull, Space *space, const Constraint *known, const Amount *values);
void hull_join(Hull *hull, const Hull *other);
// Each of these ends a round, and returns whether the hull changed. Widening overshoots, so that
// few rounds are needed. Narrowing is for a round in which nothing grew: it takes the excess back.
bool hull_extend(Hull *hull);
bool hull_widen(Hull *hull);
bool hull_narrow(Hull *hull);
// Whether the round has met a state that the hull lacks.
bool hull_is_exceeded(const Hull *hull);
// From now on it never gets smaller than this.
void hull_settle(Hull *hull);

// Fills in the values after the first `given`, and adds what is known of them all. Returns false if
// that cannot be.
bool hull_impose(const Hull *hull, Space *space, const Constraint **known, Amount *values,
                 unsigned given);
