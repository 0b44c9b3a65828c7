// What is known of integer unknowns: linear bounds and excluded values, in lists that share their
// tails. NULL is the empty list.
#pragma once

#include "abstract/simplex.h"

#include <math.h>

#define ANY_VALUE ((Interval){-INFINITY, INFINITY})

typedef struct Constraint {
  Amount direction; // as amount_direction gives it
  Interval range;
  bool is_hole; // `range` is one value, which it does not have
  const struct Constraint *next;
} Constraint;

// The unknowns, each with bounds that always hold.
typedef struct Space Space;

Space *space_new(Arena *arena);
Arena *space_arena(const Space *space);
Amount space_unknown(Space *space, Interval range);
// A measure of the time taken so far, which repeats exactly.
unsigned long space_work(const Space *space);
void space_charge(Space *space, unsigned long work);

double constraints_maximum(Space *space, const Constraint *known, Amount amount);
Interval constraints_range(Space *space, const Constraint *known, Amount amount);
bool constraints_allow(Space *space, const Constraint *known, Amount amount, int64_t value);
// These return false if that cannot be. They leave `*known` alone if it is no news.
bool constraints_confine(Space *space, const Constraint **known, Amount amount, Interval range);
bool constraints_exclude(Space *space, const Constraint **known, Amount amount, int64_t value);

typedef bool (*DirectionTest)(const Amount *direction, void *data);
// What holds under either list, in those of their directions that are `wanted`.
const Constraint *constraints_common(Space *space, const Constraint *one, const Constraint *two,
                                     DirectionTest wanted, void *data);
