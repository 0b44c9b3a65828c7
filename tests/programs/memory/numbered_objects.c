// An object whose address goes through a number or a union keeps its type, value and unset bytes,
// even if no code accesses it by name.
// expect: unset_by_number bug initialized
// expect: unset_by_union bug initialized
// expect: set_by_number proved
// expect: constant_union proved
// expect: constant_union_wrong bug ensures
// expect: first_user proved
// expect: second_user bug ensures
// expect: constant_retyped bug memory
// expect: number_retyped bug memory
// expect: number_kept proved
// expect: unset_for_callee not-proved
#include <stdint.h>

int unset_by_number(void) {
  int x;
  uintptr_t number = (uintptr_t)&x;
  return ((unsigned char *)number)[1];
}

int unset_by_union(void) {
  int x;
  void *held[1] = {&x};
  union {
    const unsigned char *from;
    unsigned char *to;
  } via = {held[0]};
  return *via.to;
}

//@ ensures \result == 1;
int set_by_number(void) {
  int x = 0x01010101;
  uintptr_t number = (uintptr_t)&x;
  return ((unsigned char *)number)[1];
}

typedef int __attribute__((may_alias, aligned(1))) loose;
static const union halves {
  unsigned short half[2];
  int whole;
} sixes = {{6, 6}};

static int read_sixes(void) {
  union {
    const union halves *from;
    loose *to;
  } via = {&sixes};
  return *via.to;
}

//@ ensures \result == 0x60006;
int constant_union(void) {
  return read_sixes();
}

//@ ensures \result == 0;
int constant_union_wrong(void) {
  return read_sixes();
}

static int shared;

void first_user(void) {
  shared = 0;
}

//@ ensures \result == 0;
int second_user(void) {
  shared = 0;
  uintptr_t number = (uintptr_t)&shared;
  *(unsigned char *)number = 1;
  return shared;
}

//@ assigns \nothing; ensures \result == p;
const void *same_pointer(const void *p) {
  return p;
}

//@ assigns \nothing; ensures \result == n;
uintptr_t same_number(uintptr_t n) {
  return n;
}

const long wide = 7;

int constant_retyped(void) {
  return *(const short *)same_pointer(&wide);
}

int number_retyped(void) {
  float f = 1;
  return *(int *)same_number((uintptr_t)&f);
}

int number_kept(void) {
  int i = 1;
  return *(int *)same_number((uintptr_t)&i);
}

//@ requires \valid_read(p); assigns \nothing;
int first_byte(const unsigned char *p) {
  return *p;
}

int unset_for_callee(void) {
  int x;
  return first_byte((unsigned char *)&x);
}
