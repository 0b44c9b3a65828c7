// With overflow assumed away, a type's limit ends no loop, unless the loop tests for it.
// flags: --infer --total --no-safety
// expect: sink not-proved
// expect: mentions_limit not-proved
// expect: up_to_limit proved
// expect: until_limit proved
#include <limits.h>

void sink(long x) {
  while (x < 0)
    x -= 2;
}

int mentions_limit(int x, int y) {
  while (x > 0)
    x++;
  return y == INT_MAX;
}

void up_to_limit(int x) {
  while (x < INT_MAX)
    x++;
}

void until_limit(int x) {
  while (x != INT_MAX)
    x++;
}
