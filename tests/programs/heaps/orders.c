// The shape analysis follows each order of evaluation past a loop that they share.
// flags: --infer --timeout 0.3
// expect: either_order proved
// expect: one_order_only not-proved
#include <assert.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);
static int last;

static void churn(void) {
  while (__VERIFIER_nondet_int())
    free(malloc(4));
  last = 2;
}

static void mark(void) { last = 1; }

static void take(int first, int second) {}

void either_order(void) {
  take((mark(), 0), (churn(), 0));
  assert(last > 0);
}

void one_order_only(void) {
  last = __VERIFIER_nondet_int();
  take((mark(), 0), (churn(), 0));
  assert(last == 1);
}
