// What the library leaves in errno, in a program that names it.
// expect: out_of_memory proved
// expect: trusts_errno_after_success bug assert
// expect: quiet_allocation bug assigns
// expect: root_of_positive proved
// expect: root_of_any bug ensures
// expect: negated_code proved
// expect: too_large bug assert
// expect: boxed proved
// expect: after_unknown not-proved
// expect: after_unknown_system not-proved
// expect: messages_in_turn proved
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void out_of_memory(unsigned char n) {
  void *block = calloc(n + 1, 2);
  assert(block || errno == ENOMEM);
  free(block);
}

void trusts_errno_after_success(void) {
  errno = 0;
  void *block = malloc(1);
  assert(!block || errno == 0);
  free(block);
}

//@ assigns \nothing;
void *quiet_allocation(void) { return realloc(NULL, 4); }

//@ requires x >= 0; assigns \nothing;
float root_of_positive(float x) { return sqrtf(x); }

//@ ensures errno == \old(errno);
float root_of_any(float x) { return sqrtf(x); }

//@ ensures \result <= 0;
int negated_code(int descriptor) { return close(descriptor) < 0 ? -errno : 0; }

void too_large(void) {
  errno = 0;
  strtoll("9223372036854775808", NULL, 10);
  assert(errno == 0);
}

//@ requires \valid_read(value); ensures \result == \null || *\result == \old(*value);
int *boxed(const int *value) {
  int *box = malloc(sizeof *box);
  if (box)
    *box = *value;
  return box;
}

void elsewhere(void);

//@ ensures errno == \old(errno);
void after_unknown(void) { elsewhere(); }

//@ ensures errno == \old(errno);
void after_unknown_system(void) { pause(); }

//@ requires valid_read_string(name);
void messages_in_turn(const char *name) {
  fprintf(stderr, "%s: %s\n", name, strerror(errno));
  fprintf(stderr, "%s: %s\n", name, strerror(EIO));
}
