// A call answers for each pointer in memory that its callee tests before it has assigned it.
// expect: by_index bug memory
// expect: by_other_index proved
// expect: maybe_assigned bug memory
// expect: always_assigned proved
// expect: after_filling bug memory
// expect: after_clearing proved
// expect: by_copied_pointer bug memory
// expect: by_copied_struct bug memory
// expect: by_copies_alive proved
#include <stdlib.h>
#include <string.h>

struct box { int *held; };
int *kept;

//@ requires \valid(t + (0 .. 1)) && 0 <= i < 2; assigns \nothing;
int is_empty_at(int **t, int i) { return t[i] == 0; }

int by_index(void) { int *t[2] = {0, malloc(4)}; free(t[1]); return is_empty_at(t, 1); }
int by_other_index(void) { int *t[2] = {0, malloc(4)}; free(t[1]); return is_empty_at(t, 0); }

//@ assigns kept;
int reset_if(int c) { if (c) kept = 0; return kept == 0; }

//@ assigns kept;
int reset_or_leave(int c) {
  static int one;
  if (c < 0) return 0;
  if (c) kept = 0; else kept = &one;
  return kept == 0;
}

int maybe_assigned(void) { kept = malloc(4); free(kept); return reset_if(0); }
int always_assigned(int c) { kept = malloc(4); free(kept); return reset_or_leave(c); }

//@ assigns \nothing;
int fill_and_test(void) { char b[2]; memset(b, 0, 2); return kept == 0; }

//@ requires \valid(b); assigns *b;
int clear_and_test(struct box *b) { memset(b, 0, sizeof *b); return b->held == 0; }

int after_filling(void) { kept = malloc(4); free(kept); return fill_and_test(); }
int after_clearing(void) { struct box b = {malloc(4)}; free(b.held); return clear_and_test(&b); }

//@ requires \valid(b); assigns \nothing;
int test_by_pointer(struct box *b) { struct box *same = b; return same->held == 0; }

//@ requires \valid(b); assigns \nothing;
int test_copy(struct box *b) { struct box copy = *b; return copy.held == 0; }

int by_copied_pointer(void) { struct box b = {malloc(4)}; free(b.held); return test_by_pointer(&b); }
int by_copied_struct(void) { struct box b = {malloc(4)}; free(b.held); return test_copy(&b); }

void by_copies_alive(void) {
  struct box b = {malloc(4)};
  test_by_pointer(&b);
  test_copy(&b);
  free(b.held);
}
