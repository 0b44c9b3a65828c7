// The contract stands for the instructions, but the operands are still C.
// expect: writes_cell proved
// expect: writes_past bug memory
// expect: writes_null bug memory
// expect: updates proved
// expect: updates_unset bug initialized
#include <stdlib.h>

//@ requires 0 <= i < 4;
void writes_cell(unsigned v, int i) {
  unsigned a[4];
  //@ assigns a[i];
  __asm__("bsr %1, %0" : "=r"(a[i]) : "r"(v));
}

//@ requires 0 <= i <= 4;
void writes_past(unsigned v, int i) {
  unsigned a[4];
  //@ assigns a[i];
  __asm__("bsr %1, %0" : "=r"(a[i]) : "r"(v));
}

void writes_null(unsigned v) {
  unsigned *p = malloc(sizeof *p);
  //@ assigns *p;
  __asm__("bsr %1, %0" : "=r"(*p) : "r"(v));
  free(p);
}

unsigned updates(unsigned x) {
  //@ assigns x;
  __asm__("bswap %0" : "+r"(x));
  return x;
}

unsigned updates_unset(void) {
  unsigned x;
  //@ assigns x;
  __asm__("bswap %0" : "+r"(x));
  return x;
}
