// Small linear programs, by the simplex method in doubles. Rounding can only spoil a guess.
#pragma once

#include "abstract/amount.h"

typedef struct {
  double low, high; // either may be infinite
} Interval;

enum { MOST_COLUMNS = 64, MOST_ROWS = 128 };

// Variables below MOST_COLUMNS are the problem's own, and each later one is a sum of them.
typedef struct {
  unsigned columns, rows;
  Interval limits[MOST_COLUMNS + MOST_ROWS];
  double values[MOST_COLUMNS + MOST_ROWS];
  unsigned in_column[MOST_COLUMNS], in_row[MOST_ROWS]; // the variable that stands there now
  int places[MOST_COLUMNS + MOST_ROWS];                // a column, or -1 - row
  double cells[MOST_ROWS][MOST_COLUMNS];
  unsigned long work; // cells updated so far
} Simplex;

// These come first, while there is room, and give the new variable. The unknowns of an Amount are
// variables here, and its constant is ignored.
unsigned simplex_add_column(Simplex *simplex, Interval limits);
unsigned simplex_add_row(Simplex *simplex, Amount sum, Interval limits);
// Then this, once. Returns whether the limits can all be met.
bool simplex_start(Simplex *simplex);
double simplex_maximum(Simplex *simplex, Amount sum);
