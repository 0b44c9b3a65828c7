// Forgetting what a frame allows to change.
#pragma once

#include "encode/internal.h"

typedef struct {
  GPtrArray *regions;   // Region
  GPtrArray *variables; // Variable: plain
} Locations;

// A row that equals `old` wherever `covered`, a formula in the constant `index`, is false.
// Of a whole heap only `old` is kept.
typedef struct {
  Term old, index, covered;
} RowChange;

Locations change_locations(Encoder *encoder, const State *before, const State *after,
                           const Change *change);
Term regions_cover(Encoder *encoder, const GPtrArray *regions, const Cells *cells, Term block,
                   Term index);
// `array` with the rows that `old` has stored for private locals.
Term with_private_rows(Term array, Term old);
