// An operand that may not come back stands in a loop that is lowered twice.
// expect: guarded_too_late bug division
#include <stdlib.h>

static int checked(int d) {
  if (d == 0)
    exit(1);
  return 0;
}

unsigned guarded_too_late(int d, int skips, unsigned total) {
  if (skips)
    goto inside;
  while (total < 2) {
  inside:
    total += 1u + (2u + (unsigned)checked(d)) + 6u / d;
  }
  return total;
}
