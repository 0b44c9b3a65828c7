// qsort and bsearch call their comparison on the elements, and atexit keeps its handler.
// expect: sort proved
// expect: sort_far_apart bug
// expect: sort_too_many bug requires
// expect: sort_at_wrong_size not-proved
// expect: first_after_sorting weak call qsort
// expect: find proved
// expect: find_unchecked not-proved
// expect: clean_up proved
// expect: clean_up_on_condition unsupported
// expect: leave_twice unsupported
// expect: through_pointers proved
// expect: freed_twice_through_pointers bug memory
#include <stdlib.h>
#include <string.h>

/*@ requires \valid_read((int *)a) && \valid_read((int *)b);
    assigns \nothing;
*/
int compare(const void *a, const void *b) {
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/*@ requires \valid_read((int *)a) && \valid_read((int *)b);
    requires 0 <= *(int *)a && 0 <= *(int *)b;
    assigns \nothing;
*/
int subtract(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

//@ requires \valid(values + (0 .. n - 1)) && n > 0; assigns values[0 .. n - 1];
void sort(int *values, size_t n) { qsort(values, n, sizeof *values, compare); }

void sort_far_apart(void) {
  int values[] = {1, 2, -2147483647};
  qsort(values, 3, sizeof *values, subtract);
}

void sort_too_many(void) {
  int values[] = {3, 2, 1};
  qsort(values, sizeof values, sizeof *values, compare);
}

void sort_at_wrong_size(void) {
  short values[] = {3, 2, 1};
  qsort(values, 3, sizeof *values, compare);
}

//@ ensures \result == 1;
int first_after_sorting(void) {
  int values[] = {3, 2, 1};
  qsort(values, 3, sizeof *values, compare);
  return values[0];
}

int find(int key) {
  static const int primes[] = {2, 3, 5, 7};
  const int *found = bsearch(&key, primes, 4, sizeof *primes, compare);
  return found ? *found : 0;
}

int find_unchecked(int key) {
  static const int primes[] = {2, 3, 5, 7};
  return *(int *)bsearch(&key, primes, 4, sizeof *primes, compare);
}

int *last;

void forget(void) { last = NULL; }

//@ requires \valid(last);
void clear(void) { *last = 0; }

void clean_up(void) { atexit(forget); }

void clean_up_on_condition(void) { atexit(clear); }

void leave(void) { exit(1); }

void leave_twice(void) { atexit(leave); }

void through_pointers(void) {
  void *(*allocate)(size_t) = malloc;
  void (*release)(void *) = free;
  release(allocate(4));
}

void freed_twice_through_pointers(void) {
  void (*release)(void *) = free;
  void *block = malloc(4);
  release(block);
  release(block);
}
