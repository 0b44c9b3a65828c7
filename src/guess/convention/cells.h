// Sets of the cells that a function's usage tells apart, by their numbers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CELL_WORDS = 4, MOST_CELLS = 64 * CELL_WORDS };

typedef struct {
  uint64_t words[CELL_WORDS];
} Cells;

static inline Cells cells_of(unsigned number) {
  Cells cells = {0};
  cells.words[number / 64] = UINT64_C(1) << number % 64;
  return cells;
}

static inline Cells cells_or(Cells a, Cells b) {
  for (unsigned i = 0; i < CELL_WORDS; i++)
    a.words[i] |= b.words[i];
  return a;
}

static inline Cells cells_and(Cells a, Cells b) {
  for (unsigned i = 0; i < CELL_WORDS; i++)
    a.words[i] &= b.words[i];
  return a;
}

static inline Cells cells_not(Cells a) {
  for (unsigned i = 0; i < CELL_WORDS; i++)
    a.words[i] = ~a.words[i];
  return a;
}

static inline unsigned cells_count(Cells cells) {
  unsigned count = 0;
  for (unsigned i = 0; i < CELL_WORDS; i++)
    count += (unsigned)__builtin_popcountll(cells.words[i]);
  return count;
}

static inline bool cells_have(Cells cells, unsigned number) {
  return cells.words[number / 64] >> number % 64 & 1;
}

// The first number from `from` on, or MOST_CELLS.
static inline unsigned cells_next(Cells cells, unsigned from) {
  for (; from < MOST_CELLS; from = (from / 64 + 1) * 64) {
    uint64_t rest = cells.words[from / 64] >> from % 64;
    if (rest)
      return from + (unsigned)__builtin_ctzll(rest);
  }
  return MOST_CELLS;
}
