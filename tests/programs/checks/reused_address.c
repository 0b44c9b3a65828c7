// Where a dangling pointer may be compared, it may equal a new one.
// flags: --no-check dangling
// expect: reused not-proved
// expect: both_alive proved
// expect: tested proved
#include <stdlib.h>

//@ ensures \result == 0;
int reused(void) { char *p = malloc(1); free(p); return p && malloc(1) == p; }
//@ ensures \result == 0;
int both_alive(void) { char *p = malloc(1); return p && malloc(1) == p; }
int tested(void) { char *p = malloc(1); free(p); return p != NULL; }
