// The conventions of verification benchmarks, and ways to end the program.
// expect: assumed proved
// expect: assumed_too_little bug assert
// expect: exits_early proved
// expect: never_returns proved
// expect: value_unused proved
// expect: value_promised bug return
#include <assert.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);
void __VERIFIER_assume(int);
_Noreturn void panic(void);

void assumed(void) {
  int x = __VERIFIER_nondet_int();
  __VERIFIER_assume(x > 3);
  assert(x > 2);
}

void assumed_too_little(void) {
  int x = __VERIFIER_nondet_int();
  __VERIFIER_assume(x > 1);
  assert(x > 2);
}

int exits_early(int d) {
  if (d == 0)
    exit(1);
  if (d < 0)
    abort();
  return 10 / d;
}

int never_returns(int d) {
  if (d <= 0)
    panic();
  return 10 / d;
}

static int sometimes(int x) {
  if (x)
    return 1;
}

void value_unused(int x) { sometimes(x); }

//@ ensures \result == 1;
int value_promised(int x) {
  if (x)
    return 1;
}
