// Short sums of numbered unknowns, in machine integers and passed by value: the abstract
// interpreter makes millions. One that grows too long or too large is lost, and so is all that is
// made from it.
#pragma once

#include "base/arena.h"

enum { MOST_ADDENDS = 12 };
// A double holds every constant exactly, with room for fractions.
#define LARGEST_CONSTANT ((int64_t)1 << 40)

typedef struct {
  unsigned unknown;
  int factor; // never 0
} Addend;

typedef struct {
  int64_t constant;
  unsigned count;
  bool is_lost;
  Addend addends[MOST_ADDENDS]; // by rising unknown
} Amount;

Amount amount_lost(void);
Amount amount_constant(int64_t value);
Amount amount_of_integer(mpz_srcptr value);
Amount amount_unknown(unsigned unknown);
// a + factor * b
Amount amount_add(Amount a, int64_t factor, Amount b);
Amount amount_scale(Amount a, int64_t factor);
Amount amount_shift(Amount a, int64_t constant);
// Lost unless `divisor` divides each of its numbers.
Amount amount_divide(Amount a, int64_t divisor);
// With `values[u]` for each unknown u.
Amount amount_substitute(Amount a, const Amount *values);
// Without its constant, and divided so that its factors are coprime and the first is positive.
// `*scale` gets the divisor. It must have an unknown.
Amount amount_direction(Amount a, int64_t *scale);

static inline bool amount_is_constant(Amount a) {
  return !a.is_lost && a.count == 0;
}
bool amount_equal(const Amount *a, const Amount *b);
unsigned amount_hash(const Amount *a);
int amount_factor(const Amount *a, unsigned unknown);
