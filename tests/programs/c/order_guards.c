// An operand that may not come back guards no other, and one that frees is ordered against reads.
// expect: beside_exit bug division
// expect: after_exit proved
// expect: two_exits bug division
// expect: beside_spin not-proved
// expect: beside_free bug memory
// expect: after_free proved
// expect: own_byte bug
// expect: other_byte proved
// expect: global_twice bug
// expect: pointers_twice bug
// expect: pointers_apart proved
// expect: branch_not_taken proved
// expect: branch_taken bug
// expect: own_target bug
// expect: own_target_after_call proved
// expect: compound_target bug
// expect: compound_other proved
// expect: bits_twice bug
// expect: other_bits proved
// expect: members_of_union bug
// expect: precondition_beside_write bug requires
// expect: precondition_before_write proved
// expect: assertion_beside_write bug assert
#include <stdlib.h>

static unsigned or_exit(unsigned n) { if (!n) exit(1); return n; }
static unsigned share(unsigned n, unsigned m) { return 6 / n + or_exit(m); }
static unsigned spin(unsigned n) { for (;;) if (n) return n; }

unsigned beside_exit(unsigned n) { return or_exit(n) + 6 / n; }
unsigned after_exit(unsigned n) { unsigned m = or_exit(n); return m + 6 / n; }
unsigned two_exits(unsigned n, unsigned m) { return or_exit(n) + share(n, m); }
unsigned beside_spin(unsigned n) { return spin(n) + 6 / n; }

//@ requires \freeable(p); assigns \nothing;
unsigned drop(unsigned *p) { free(p); return 0; }

//@ requires \freeable(p) && \valid(p);
unsigned beside_free(unsigned *p) { return *p + drop(p); }

//@ requires \freeable(p) && \valid(p);
unsigned after_free(unsigned *p) { unsigned n = *p; return n + drop(p); }

int own_byte(void) { int x = 0; unsigned char *c = (unsigned char *)&x; return (x = 1) + *c; }
int other_byte(void) { int x = 0, y = 0; unsigned char *c = (unsigned char *)&y; int *p = &x; return (x = 1) + *c + !p; }

unsigned count;
unsigned global_twice(void) { return count++ * 0 + count * 0; }

//@ requires \valid(p) && \valid(q);
unsigned pointers_twice(unsigned *p, unsigned *q) { return (*p)++ + *q; }

//@ requires \valid(p) && \valid(q) && \separated(p, q);
unsigned pointers_apart(unsigned *p, unsigned *q) { return (*p)++ + *q; }

//@ requires !c;
unsigned branch_not_taken(unsigned n, int c) { return (c ? n++ : 0) + n; }
unsigned branch_taken(unsigned n, int c) { return (c ? n++ : 0) + n; }

unsigned own_target(unsigned n) { n = ~n++; return n; }
unsigned own_target_after_call(unsigned n) { n = or_exit(n++); return n; }

unsigned compound_target(unsigned n) { n += (n++, 1); return n; }
unsigned compound_other(unsigned n, unsigned m) { n += (m++, 1); return n; }

struct bits { unsigned low : 3, high : 3; };

//@ requires \valid(p) && \valid(q);
int bits_twice(struct bits *p, struct bits *q) { return p->low++ + q->low++; }

//@ requires \valid(p) && \valid(q);
int other_bits(struct bits *p, struct bits *q) { return p->low++ + q->high++; }

union { int whole; short half; } word;
void *word_address(void) { return &word; }
int members_of_union(void) { return (word.whole = 1) + (word.half = 2); }

//@ predicate is_idle{L} = count == 0;
//@ requires is_idle; assigns \nothing;
unsigned when_idle(void) { return 0; }
static unsigned asserts_idle(void) { /*@ assert count == 0; */ return 0; }
static unsigned start(void) { return count = 1; }

unsigned precondition_beside_write(void) { count = 0; return when_idle() + start(); }
unsigned precondition_before_write(void) { count = 0; return when_idle(), start(); }
unsigned assertion_beside_write(void) { count = 0; return asserts_idle() + start(); }
