// Every clause of a behavior holds under its assumes, and `for` names the innermost behavior.
// expect: drop proved
// expect: drop_always not-proved
// expect: grab proved
// expect: grab_always not-proved
// expect: keeps proved
// expect: loses not-proved
// expect: keeps_outside proved
// expect: inner proved
// expect: inner_is_not_outer bug assert
// expect: outer_again proved
// expect: jumps_within proved
// expect: breaks_out not-proved
// expect: returns_out not-proved
#include <stdlib.h>

/*@ requires \freeable(p); assigns \nothing;
    behavior no: assumes !c; frees \nothing;
    behavior yes: assumes c; frees p; */
void drop(int *p, int c) { if (c) free(p); }

/*@ requires \freeable(p);
    behavior no: assumes !c; frees \nothing;
    behavior yes: assumes c; frees p; */
void drop_always(int *p, int c) { free(p); }

//@ behavior no: assumes !c; allocates \nothing;
void *grab(int c) { return c ? malloc(1) : NULL; }

//@ behavior no: assumes !c; allocates \nothing; behavior yes: assumes c; allocates \result;
void *grab_always(int c) { return malloc(1); }

//@ requires \freeable(p); ensures \freeable(p);
void keeps(int *p) { drop(p, 0); }

//@ requires \freeable(p); ensures \freeable(p);
void loses(int *p) { drop(p, 1); }

//@ assigns \nothing; behavior yes: assumes c; frees p;
void outside(int *p, int c);

//@ requires \freeable(q) && \base_addr(p) != \base_addr(q); ensures \freeable(q);
void keeps_outside(int *p, int *q) { outside(p, 0); }

//@ behavior b: assumes x > 0; ensures \true;
void inner(int x) {
  //@ behavior b: assumes x < 0; ensures \true;
  {
    int before = x;
    x = 1;
    //@ for b: assert before < 0;
  }
}

//@ behavior b: assumes x > 0; ensures \true;
void inner_is_not_outer(int x) {
  //@ behavior b: assumes x < 0; ensures \true;
  {
    //@ for b: assert x > 0;
  }
}

//@ behavior b: assumes x > 0; ensures \true;
void outer_again(int x) {
  //@ behavior b: assumes x < 0; ensures \true;
  {}
  //@ for b: assert x > 0;
}

int g;

void jumps_within(int c) {
  do {
    //@ assigns g;
    if (c) { g = 1; break; }
  } while (0);
}

void breaks_out(int c) {
  do {
    //@ assigns \nothing;
    if (c) { g = 1; break; }
  } while (0);
}

void returns_out(int c) {
  //@ assigns \nothing;
  if (c) { g = 1; return; }
}
