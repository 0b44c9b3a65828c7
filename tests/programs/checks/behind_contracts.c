// A call checks what the callee's own proof takes for granted of the memory that it receives.
// expect: one_block_two_types not-proved
// expect: two_blocks_two_types proved
// expect: dead_global not-proved
// expect: dead_member not-proved
// expect: dead_behind_pointer not-proved
// expect: dead_result not-proved
// expect: cleared proved
// expect: renewed proved
#include <stdlib.h>

//@ requires \valid(number) && \valid(real); assigns *number, *real;
static int mix(int *number, float *real) { *number = 1; *real = 0; return *number; }

int one_block_two_types(void) { void *block = malloc(4); return block ? mix(block, block) : 0; }

int two_blocks_two_types(void) {
  char *block = calloc(1, 8);
  return block ? mix((int *)block, (float *)(block + 4)) : 0;
}

struct handle { int *cell; };
int *current;

//@ assigns \nothing;
static int is_current(int *cell) { return cell == current; }

//@ assigns \nothing;
static int is_set(struct handle handle) { int *copy = handle.cell; return copy != 0; }

//@ requires \valid(slot); assigns \nothing;
static long number_of(int **slot) { return (long)*slot; }

//@ assigns \nothing;
static int *get_current(void) { return current; }

//@ requires \valid(handle); assigns handle->cell;
static int renew(struct handle *handle) { handle->cell = 0; return handle->cell != 0; }

void dead_global(void) { current = malloc(4); free(current); is_current(0); }
void dead_member(void) { struct handle h = {malloc(4)}; free(h.cell); is_set(h); }
void dead_behind_pointer(void) { int *p; { int x; p = &x; } number_of(&p); }
void dead_result(void) { current = malloc(4); free(current); get_current(); }
void cleared(void) { current = malloc(4); free(current); current = 0; is_current(get_current()); }
void renewed(void) { struct handle h = {malloc(4)}; free(h.cell); renew(&h); }
