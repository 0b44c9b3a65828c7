// calloc clears, realloc moves, and either may fail.
// expect: cleared proved
// expect: not_cleared bug initialized
// expect: grown proved
// expect: stale bug memory
// expect: free_local bug memory
// expect: moved proved
// expect: overlapping bug memory
#include <stdlib.h>
#include <string.h>

//@ ensures \result == 0;
int cleared(void) {
  int *p = calloc(3, sizeof *p);
  int v = p ? p[2] : 0;
  free(p);
  return v;
}

int not_cleared(void) {
  int *p = malloc(3 * sizeof *p);
  return p ? p[2] : 0;
}

//@ ensures \result == 5;
int grown(void) {
  int *p = malloc(sizeof *p);
  if (!p)
    return 5;
  *p = 5;
  int *q = realloc(p, 2 * sizeof *p);
  return q ? *q : *p;
}

int stale(void) {
  int *p = calloc(1, sizeof *p);
  if (!p || !realloc(p, 2 * sizeof *p))
    return 0;
  return *p;
}

void free_local(void) {
  int x;
  free(&x);
}

//@ ensures \result == 2;
int moved(void) {
  int a[3] = {1, 2, 3};
  memmove(a + 1, a, 2 * sizeof *a);
  return a[2];
}

void overlapping(void) {
  int a[3] = {1, 2, 3};
  memcpy(a + 1, a, 2 * sizeof *a);
}
