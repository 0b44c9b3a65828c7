// cleanup functions run on every way out, last first, and a block from alloca ends with its function.
// expect: in_reverse proved
// expect: result_comes_first proved
// expect: on_break proved
// expect: freed_twice bug memory
// expect: scratch proved
// expect: scratch_too_small bug memory
// expect: outlives_its_block proved
// expect: outlives_its_function bug memory
// expect: in_a_loop proved
// expect: goes_back_once proved
// expect: goes_back_above_array bug memory
// expect: array_each_turn proved
#include <alloca.h>
#include <stdlib.h>

static int order;
static void note(int *digit) { order = order * 10 + *digit; }

//@ ensures \result == 21;
int in_reverse(void) {
  order = 0;
  {
    __attribute__((cleanup(note))) int a = 1;
    __attribute__((cleanup(note))) int b = 2;
  }
  return order;
}

//@ ensures \result == 0 && order == 3;
int result_comes_first(void) {
  order = 0;
  __attribute__((cleanup(note))) int a = 3;
  return order;
}

//@ ensures \result == 12;
int on_break(void) {
  order = 0;
  for (int i = 1; i < 5; i++) {
    __attribute__((cleanup(note))) int digit = i;
    if (i == 2)
      break;
  }
  return order;
}

static void release(char **block) { free(*block); }

void freed_twice(void) {
  __attribute__((cleanup(release))) char *block = malloc(1);
  free(block);
}

//@ requires 1 <= n <= 64; assigns \nothing; ensures \result == 1;
int scratch(int n) {
  int *cells = alloca(n * sizeof *cells);
  cells[n - 1] = 1;
  return cells[n - 1];
}

//@ requires 1 <= n <= 64;
void scratch_too_small(int n) {
  int *cells = alloca(n);
  cells[n - 1] = 1;
}

int outlives_its_block(int wanted) {
  char *cell = 0;
  if (wanted)
    cell = alloca(1);
  return cell ? *cell = 1 : 0;
}

static void escape(char **out) { *out = alloca(1); }

void outlives_its_function(void) {
  char *cell;
  escape(&cell);
  *cell = 1;
}

void in_a_loop(void) {
  for (int i = 0; i < 2; i++)
    *(char *)alloca(1) = 0;
}

//@ ensures \result == (x < 0 ? -1 : 2);
int goes_back_once(int x) {
  int status = 2;
  if (x == 0) {
  done:
    return status;
  }
  if (x < 0)
    status = -1;
  goto done;
}

//@ requires 1 <= n <= 4;
void goes_back_above_array(int n) {
  char *first = 0;
again:
  if (first) {
    *first = 1;
    return;
  }
  char bytes[n];
  first = bytes;
  goto again;
}

//@ requires 1 <= n <= 4;
void array_each_turn(int n) {
  //@ loop invariant 1 <= n <= 4;
again:;
  char bytes[n];
  bytes[n - 1] = 0;
  if (--n > 0)
    goto again;
}
