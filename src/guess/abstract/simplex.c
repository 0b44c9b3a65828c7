#include "abstract/simplex.h"

#include <math.h>
#include <string.h>

enum { MOST_PIVOTS = 300 };
static const double least_factor = 1e-9, tolerance = 1e-4;

unsigned simplex_add_column(Simplex *simplex, Interval limits) {
  unsigned variable = simplex->columns++;
  simplex->limits[variable] = limits;
  simplex->in_column[variable] = variable;
  simplex->places[variable] = (int)variable;
  return variable;
}

unsigned simplex_add_row(Simplex *simplex, Amount sum, Interval limits) {
  unsigned row = simplex->rows++, variable = MOST_COLUMNS + row;
  memset(simplex->cells[row], 0, sizeof simplex->cells[row]);
  for (unsigned i = 0; i < sum.count; i++)
    simplex->cells[row][sum.addends[i].unknown] = sum.addends[i].factor;
  simplex->limits[variable] = limits;
  simplex->in_row[row] = variable;
  simplex->places[variable] = -1 - (int)row;
  return variable;
}

static void move(Simplex *simplex, unsigned column, double distance) {
  simplex->values[simplex->in_column[column]] += distance;
  for (unsigned row = 0; row < simplex->rows; row++)
    simplex->values[simplex->in_row[row]] += distance * simplex->cells[row][column];
}

static void eliminate(Simplex *simplex, double *cells, const double *solved, unsigned column) {
  double factor = cells[column];
  cells[column] = 0;
  if (fabs(factor) < least_factor)
    return;
  for (unsigned i = 0; i < simplex->columns; i++)
    cells[i] += factor * solved[i];
  simplex->work += simplex->columns;
}

static void pivot(Simplex *simplex, unsigned row, unsigned column) {
  double *solved = simplex->cells[row], factor = solved[column];
  solved[column] = -1;
  for (unsigned i = 0; i < simplex->columns; i++)
    solved[i] /= -factor;
  for (unsigned other = 0; other < simplex->rows; other++)
    if (other != row)
      eliminate(simplex, simplex->cells[other], solved, column);
  unsigned leaving = simplex->in_row[row], entering = simplex->in_column[column];
  simplex->in_row[row] = entering;
  simplex->in_column[column] = leaving;
  simplex->places[entering] = -1 - (int)row;
  simplex->places[leaving] = (int)column;
}

// How far the variable may go that way.
static double room(const Simplex *simplex, unsigned variable, double way) {
  Interval limits = simplex->limits[variable];
  return way > 0 ? limits.high - simplex->values[variable] : simplex->values[variable] - limits.low;
}

// The column that can move the sum `cells` that way, or -1. Taking the least variable, here and for
// rows, prevents cycles.
static int choose_column(const Simplex *simplex, const double *cells, double way) {
  int best = -1;
  for (unsigned column = 0; column < simplex->columns; column++) {
    unsigned variable = simplex->in_column[column];
    if (fabs(cells[column]) > least_factor &&
        room(simplex, variable, way * cells[column]) > tolerance &&
        (best < 0 || variable < simplex->in_column[best]))
      best = (int)column;
  }
  return best;
}

static int find_broken_row(const Simplex *simplex) {
  int best = -1;
  for (unsigned row = 0; row < simplex->rows; row++) {
    unsigned variable = simplex->in_row[row];
    if (MIN(room(simplex, variable, 1), room(simplex, variable, -1)) < -tolerance &&
        (best < 0 || variable < simplex->in_row[best]))
      best = (int)row;
  }
  return best;
}

bool simplex_start(Simplex *simplex) {
  memset(simplex->values, 0, sizeof simplex->values);
  for (unsigned column = 0; column < simplex->columns; column++)
    move(simplex, column, CLAMP(0, simplex->limits[column].low, simplex->limits[column].high));
  for (unsigned turn = 0; turn < MOST_PIVOTS; turn++) {
    int row = find_broken_row(simplex);
    if (row < 0)
      break;
    unsigned variable = simplex->in_row[row];
    Interval limits = simplex->limits[variable];
    double value = simplex->values[variable], gap = CLAMP(value, limits.low, limits.high) - value;
    int column = choose_column(simplex, simplex->cells[row], gap > 0 ? 1 : -1);
    if (column < 0)
      return false;
    move(simplex, (unsigned)column, gap / simplex->cells[row][column]);
    pivot(simplex, (unsigned)row, (unsigned)column);
  }
  return true;
}

// The row that first stops the column from moving that way, or -1. It shortens `*distance` to suit.
static int find_blocking_row(const Simplex *simplex, unsigned column, double way,
                             double *distance) {
  int best = -1;
  for (unsigned row = 0; row < simplex->rows; row++) {
    double factor = simplex->cells[row][column];
    if (fabs(factor) <= least_factor)
      continue;
    double allowed = MAX(room(simplex, simplex->in_row[row], way * factor), 0) / fabs(factor);
    if (allowed < *distance ||
        (allowed == *distance && best >= 0 && simplex->in_row[row] < simplex->in_row[best])) {
      *distance = allowed;
      best = (int)row;
    }
  }
  return best;
}

double simplex_maximum(Simplex *simplex, Amount sum) {
  double cells[MOST_COLUMNS] = {0}, value = 0;
  for (unsigned i = 0; i < sum.count; i++) {
    Addend addend = sum.addends[i];
    int place = simplex->places[addend.unknown];
    if (place >= 0)
      cells[place] += addend.factor;
    for (unsigned column = 0; place < 0 && column < simplex->columns; column++)
      cells[column] += addend.factor * simplex->cells[-1 - place][column];
    value += addend.factor * simplex->values[addend.unknown];
  }
  for (unsigned turn = 0; turn < MOST_PIVOTS; turn++) {
    simplex->work += simplex->columns + simplex->rows;
    int column = choose_column(simplex, cells, 1);
    if (column < 0)
      return value;
    double way = cells[column] > 0 ? 1 : -1;
    double distance = room(simplex, simplex->in_column[column], way);
    int row = find_blocking_row(simplex, (unsigned)column, way, &distance);
    if (isinf(distance))
      break;
    value += distance * fabs(cells[column]);
    move(simplex, (unsigned)column, way * distance);
    if (row >= 0) {
      pivot(simplex, (unsigned)row, (unsigned)column);
      eliminate(simplex, cells, simplex->cells[row], (unsigned)column);
    }
  }
  return INFINITY;
}
