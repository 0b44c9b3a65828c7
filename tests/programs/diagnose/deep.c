// Bugs behind very many turns or calls. Each `right` twin holds, and so shows that a leap is exact.
// flags: --timeout 20
// expect: phases bug assert
// expect: phases_right weak loop
// expect: nested bug assert
// expect: nested_right weak loop
// expect: wraps_right weak loop
// expect: in_the_middle bug assert
// expect: overflows bug overflow
// expect: long_array bug assert
// expect: many_calls bug assert
// expect: handshake bug assert
#include <assert.h>
int __VERIFIER_nondet_int(void);

static unsigned next(unsigned x) { return x < 70001 ? x + 1 : x + 3; }
static unsigned after_phases(void) {
  unsigned x = 0, odd = 0;
  for (; x < 900000000; x = next(x))
    odd += x % 2;
  return odd;
}
void phases(void) { assert(after_phases() != 150023334); }
void phases_right(void) { assert(after_phases() == 150023334); }

static unsigned long long cells(void) {
  unsigned long long count = 0;
  for (unsigned row = 0; row < 3000000; row++)
    for (unsigned column = row; column < row + 5000; column += 7)
      count++;
  return count;
}
void nested(void) { assert(cells() != 2145000000); }
void nested_right(void) { assert(cells() == 2145000000); }

void wraps_right(void) {
  unsigned short low = 5;
  for (unsigned i = 0; i < 1000000; i++)
    low -= 3;
  assert(low == 14661);
}

void in_the_middle(void) {
  for (unsigned i = 0; i < 4000000000u; i += 2)
    assert(i / 5 != 123456789);
}

void overflows(void) {
  for (int i = 0;; i += 3)
    continue;
}

void long_array(void) {
  int a[30000];
  for (int i = 0; i < 30000; i++)
    a[i] = __VERIFIER_nondet_int();
  assert(a[29998] == a[29999]);
}

static unsigned paths(unsigned n) { return n < 2 ? 1 : paths(n - 1) + paths(n - 2); }
void many_calls(void) { assert(paths(40) != 165580141); }

#define STEP(from, test) case from: if (!(__VERIFIER_nondet_int() test)) return; break;
void handshake(void) {
  for (int state = 0;; state++)
    switch (state) {
      STEP(0, > 0) STEP(1, == 0) STEP(2, == 4711) STEP(3, > 0) STEP(4, == 0) STEP(5, > 0)
      STEP(6, > 0) STEP(7, == 0) STEP(8, > 0) STEP(9, > 0) STEP(10, == 0) STEP(11, == 33)
    default: assert(0);
    }
}
