// What is written, and reached through a restrict pointer, is reached in no other way.
// expect: copy proved
// expect: halves proved
// expect: overlapping bug memory
// expect: passed_on proved
// expect: not_promised bug memory
// expect: inlined_apart proved
// expect: inlined_overlapping bug memory
// expect: only_read proved
// expect: interleaved unknown
// expect: locals bug memory
// expect: locals_apart proved
// expect: handed_over bug memory
// expect: also_by_name not-proved
// expect: another_object proved
#include <string.h>

/*@ requires 0 <= n && \valid(to + (0 .. n - 1)) && \valid_read(from + (0 .. n - 1));
    assigns to[0 .. n - 1]; */
void copy(int *restrict to, const int *restrict from, int n) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, to[0 .. n - 1]; */
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
void halves(void) { int a[4] = {0}; copy(a, a + 2, 2); }
void overlapping(void) { int a[4] = {0}; copy(a, a + 1, 3); }

//@ requires 0 <= n && \valid(to + (0 .. n - 1)) && \valid_read(from + (0 .. n - 1));
void passed_on(int to[restrict], const int from[restrict], int n) { copy(to, from, n); }
//@ requires 0 <= n && \valid(to + (0 .. n - 1)) && \valid_read(from + (0 .. n - 1));
void not_promised(int *to, const int *from, int n) { copy(to, from, n); }

static void move_two(char *restrict to, const char *from) { to[0] = from[0]; to[1] = from[1]; }
/*@ requires \valid(a + (0 .. 1)) && \valid_read(b + (0 .. 1));
    requires \separated(a + (0 .. 1), b + (0 .. 1)); */
void inlined_apart(char *a, const char *b) { move_two(a, b); }
void inlined_overlapping(void) { char a[3] = {0}; move_two(a + 1, a); }

static int sum(const int *restrict a, const int *restrict b) { return *a ^ *b; }
int only_read(void) { int x = 1; return sum(&x, &x); }

static void alternate(int *restrict even, int *restrict odd) { even[0] = even[2] = odd[0] = 0; }
void interleaved(void) { int a[3]; alternate(a, a + 1); }

void locals(void) { int x; int *restrict a = &x, *restrict b = &x; *a = 1; *b = 2; }
void locals_apart(void) { int x[2]; int *restrict a = x, *restrict b = x + 1; *a = 1; *b = 2; }
void handed_over(int *restrict a, int *restrict b) { a = b; }

int total;
static void add(int *restrict p) { *p = 1; total = 2; }
void also_by_name(void) { add(&total); }
void another_object(void) { int x; add(&x); }
