// Clauses compute as C does, and may call C functions.
// expect: wraps proved
// expect: does_not_grow bug ensures
// expect: converts proved
// expect: compares_as_signed bug ensures
// expect: bump proved
// expect: bump_twice bug ensures
// expect: next_even proved
// expect: next_odd bug ensures
// expect: passes_apart proved
// expect: passes_twice bug requires
// expect: make proved
// expect: make_nothing_new not-proved
// expect: harness proved
// expect: loose_harness bug assert
// expect: havoc unsupported
#include <stdlib.h>

#define result __CPROVER_return_value
#define fresh(p) __CPROVER_is_fresh(p, sizeof *p)

unsigned wraps(unsigned x) __CPROVER_ensures(result == x + 1) { return x + 1; }
unsigned does_not_grow(unsigned x) __CPROVER_ensures(x + 1 > x) { return x; }

int converts(int x) __CPROVER_requires(x < 0) __CPROVER_ensures(result > 1u) { return x; }
int compares_as_signed(int x) __CPROVER_requires(x < 0) __CPROVER_ensures(result < 1u) { return x; }

#define BUMPS(p)                                                                                   \
  __CPROVER_requires(fresh(p) && *p < 100) __CPROVER_assigns(*p)                                   \
  __CPROVER_ensures(*p == __CPROVER_old(*p) + 1)
void bump(int *p) BUMPS(p) { ++*p; }
void bump_twice(int *p) BUMPS(p) { *p += 2; }

static _Bool is_even(unsigned n) { return n % 2 == 0; }
unsigned next_even(unsigned n) __CPROVER_ensures(is_even(n) ==> is_even(result)) { return n + 2; }
unsigned next_odd(unsigned n) __CPROVER_ensures(is_even(n) ==> is_even(result)) { return n + 1; }

void two(int *p, int *q) __CPROVER_requires(fresh(p) && fresh(q));
void passes_apart(void) { int a[2] = {0}; two(a, a + 1); }
void passes_twice(void) { int a[2] = {0}; two(a, a); }

int *make(void) __CPROVER_ensures(!result || fresh(result)) { return malloc(sizeof(int)); }
int *make_nothing_new(int *p) __CPROVER_requires(fresh(p)) __CPROVER_ensures(fresh(result)) {
  return p;
}

int nondet_int(void);
void harness(void) {
  int n = nondet_int(), before = n;
  __CPROVER_assume(n < 50);
  bump(&n);
  __CPROVER_assert(before == 7 ==> n == 8, "one more");
}
void loose_harness(void) {
  int n = nondet_int();
  __CPROVER_assume(n < 50);
  bump(&n);
  __CPROVER_assert(n < 50, "still small");
}

void havoc(int *p) __CPROVER_requires(fresh(p)) __CPROVER_assigns(*p) { __CPROVER_havoc_object(p); }
