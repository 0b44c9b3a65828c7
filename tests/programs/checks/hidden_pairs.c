// Pointers that are equal, that only a quantifier names, or that a callee stores and loads again.
// expect: neighbours not-proved
// expect: same_end proved
// expect: slots_apart not-proved
// expect: slots_together proved
// expect: slots_overlap not-proved
// expect: slots_beside proved
// expect: slots_misaligned not-proved
// expect: slots_aligned proved
// expect: stored_rival not-proved
// expect: stored_other proved
// expect: numbered_rival not-proved
// expect: numbered_other proved
// expect: far_apart not-proved
// expect: far_together proved
// expect: far_misaligned not-proved
// expect: near_aligned proved
#include <stdlib.h>

struct halves { int a[2], b[2]; };
struct two { int x, y; };

long neighbours(void) { struct halves v; return v.b - (v.a + 2); }
long same_end(void) { struct halves v; int *end = v.a + 2; return end - &v.a[2] + (v.b - v.b); }

/*@ requires \valid(t + (0 .. 1));
    requires \forall integer i, k; 0 <= i < 2 && 0 <= k < 2 ==>
      \valid(t[i]) && \base_addr(t[i]) == \base_addr(t[k]);
    assigns \nothing; */
long gap(int **t) { return t[1] - t[0]; }

long slots_apart(void) { struct halves v; int *t[] = {v.a, v.b}; return gap(t); }
long slots_together(void) { struct halves v; int *t[] = {v.a, v.a + 1}; return gap(t); }

//@ requires \valid(t + (0 .. 1)) && \valid(t[0 .. 1]); assigns *t[0];
void copy(struct two **t) { *t[0] = *t[1]; }

static void copy_at(int distance) {
  char *m = calloc(4, 4);
  if (m)
    copy((struct two *[]){(void *)m, (void *)(m + distance)});
}

void slots_overlap(void) { copy_at(4); }
void slots_beside(void) { copy_at(8); }

/*@ requires \valid(t + (0 .. 1));
    requires \forall integer i; 0 <= i < 2 ==> \valid(t[i] + (0 .. 3)) && \offset(t[i]) == 0;
    assigns \nothing; */
void convert(char **t) { int *p = (int *)t[1]; }

void slots_misaligned(void) { char a[4], *t[] = {a, a}; convert(t); }
void slots_aligned(void) { _Alignas(4) char a[4]; char *t[] = {a, a}; convert(t); }

//@ requires \valid(p) && \valid(q);
int store_both(int *restrict p, int *q) { int *k[] = {p, q}; *k[0] = 1; return *k[1]; }

int stored_rival(void) { int x = 0; return store_both(&x, &x); }
int stored_other(void) { int x = 0, y = 0; return store_both(&x, &y); }

//@ requires \valid(p) && \valid(q);
int by_number(int *restrict p, int *q) { unsigned long n = (unsigned long)q; *p = 1; return *(int *)n; }

int numbered_rival(void) { int x = 0; return by_number(&x, &x); }
int numbered_other(void) { int x = 0, y = 0; return by_number(&x, &y); }

/*@ predicate chained(int **t, integer n) = n <= 0 ||
      (\valid(t + (0 .. 1)) && \valid(*t) && \base_addr(t[0]) == \base_addr(t[1]) && chained(t + 1, n - 1));
    predicate starts(char **t, integer n) = n <= 0 ||
      (\valid(t) && \valid(*t + (0 .. 3)) && \offset(*t) == 0 && starts(t + 1, n - 1)); */

//@ requires chained(t, 6); assigns \nothing;
long last_gap(int **t) { return t[6] - t[5]; }

long far_apart(void) { struct halves v; int *a = v.a, *t[] = {a, a, a, a, a, a, v.b}; return last_gap(t); }
long far_together(void) { int a[2], *t[] = {a, a, a, a, a, a, a + 1}; return last_gap(t); }

//@ requires starts(t, 6); assigns \nothing;
void convert_sixth(char **t) { int *p = (int *)t[5]; }
//@ requires starts(t, 2); assigns \nothing;
void convert_second(char **t) { int *p = (int *)t[1]; }

void far_misaligned(void) { _Alignas(4) char a[4]; char b[4], *t[] = {a, a, a, a, a, b}; convert_sixth(t); }
void near_aligned(void) { _Alignas(4) char a[4]; char *t[] = {a, a}; convert_second(t); }
