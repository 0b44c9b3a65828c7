// The comparison of qsort is an order, and the array of bsearch is sorted by it.
// expect: sort_by_one not-proved
// expect: sort_by_truth not-proved
// expect: sort_in_circles not-proved
// expect: sort_by_key proved
// expect: search_unsorted not-proved
// expect: search_sorted proved
#include <stdlib.h>

#define A (*(const int *)a)
#define B (*(const int *)b)

static int one(const void *a, const void *b) { return 1; }
//@ requires \valid_read((int *)a) && \valid_read((int *)b); assigns \nothing;
static int truth(const void *a, const void *b) { return A > B; }
//@ requires \valid_read((int *)a) && \valid_read((int *)b); assigns \nothing;
static int circle(const void *a, const void *b) { return A == B ? 0 : (A + 1L) % 3 == B ? -1 : (B + 1L) % 3 == A; }
//@ requires \valid_read((int *)a) && \valid_read((int *)b); assigns \nothing;
static int key(const void *a, const void *b) { return A < B ? -1 : A > B; }

void sort_by_one(void) { int v[] = {1, 2, 3}; qsort(v, 3, sizeof *v, one); }
void sort_by_truth(void) { int v[] = {1, 2, 3}; qsort(v, 3, sizeof *v, truth); }
void sort_in_circles(void) { int v[] = {0, 1, 2}; qsort(v, 3, sizeof *v, circle); }
void sort_by_key(int x) { int v[] = {x, 2, 3}; qsort(v, 3, sizeof *v, key); }

int search_unsorted(int x) { static const int v[] = {1, 5, 3}; return !bsearch(&x, v, 3, sizeof *v, key); }
int search_sorted(int x) { static const int v[] = {1, 3, 5}; return !bsearch(&x, v, 3, sizeof *v, key); }
