// Loops that run for ever on inputs that never run out, or without ever repeating a state.
// flags: --total --no-safety --timeout 4
// expect: asks_again bug terminates
// expect: drifts bug terminates
// expect: chases bug terminates
// expect: catches_up weak loop
// expect: assumes_an_end weak loop
// expect: exits_late weak loop
// expect: wraps_to_the_end weak loop
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
void __VERIFIER_assume(int);

void asks_again(void) {
  while (__VERIFIER_nondet_int() > 0)
    continue;
}

void drifts(long long x) {
  while (x > 0)
    x += x % 3 + 1;
}

void chases(long long x, long long y) {
  for (; x < y; x++)
    y += 2;
}

void catches_up(long long x, long long y) {
  for (; x < y; x += 2)
    y++;
}

void assumes_an_end(void) {
  for (long long x = 0;; x++)
    __VERIFIER_assume(x < 1ll << 60);
}

static void leave_at(long long x) {
  if (x == 1ll << 60)
    exit(0);
}
void exits_late(void) {
  for (long long x = 0;; x++)
    leave_at(x);
}

void wraps_to_the_end(void) {
  for (unsigned long long x = 1; x > 0; x++)
    continue;
}
