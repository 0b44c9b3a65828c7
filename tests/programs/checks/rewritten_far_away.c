// A _Bool must be one after code of the run whose writes have no bound, and a union reads only what
// was stored at one of its types.
// expect: through_two_pointers not-proved
// expect: through_void not-proved
// expect: in_a_loop not-proved
// expect: through_a_member not-proved
// expect: in_allocated_union not-proved
// expect: in_received_union not-proved
// expect: set_again proved
// expect: after_outside_code proved
// expect: foreign_store not-proved
// expect: foreign_store_read_whole not-proved
// expect: member_store proved
// expect: byte_store proved
#include <stdlib.h>
#include <string.h>

//@ requires \valid(p) && \valid(*p);
static void five(unsigned char **p) { **p = 5; }
//@ requires \valid(p) && \valid((char *)*p);
static void fill(void **p) { memset(*p, 5, 1); }
void outside(unsigned char **p);

int through_two_pointers(void) {
  _Bool b = 1;
  unsigned char *byte = (unsigned char *)&b;
  five(&byte);
  return b;
}
int through_void(void) {
  _Bool b = 1;
  void *any = &b;
  fill(&any);
  return b;
}
int in_a_loop(unsigned n) {
  _Bool b = 1;
  unsigned char *byte = (unsigned char *)&b, **p = &byte;
  //@ loop invariant byte == (unsigned char *)&b;
  for (unsigned i = 0; i < n; i++)
    **p = 5;
  return b;
}
//@ requires \valid(p) && \valid(*p);
static void five_long(long **p) { **p = 5; }
int through_a_member(void) {
  union { long count; _Bool flag; } u = {0};
  long *count = &u.count;
  five_long(&count);
  return u.flag;
}
union counted { long count; _Bool flag; };
int in_allocated_union(void) {
  union counted *u = calloc(1, sizeof *u);
  if (!u)
    return 0;
  long *count = &u->count;
  five_long(&count);
  return u->flag;
}
//@ requires \valid(u);
int in_received_union(union counted *u) {
  u->count = 0;
  long *count = &u->count;
  five_long(&count);
  return u->flag;
}
int set_again(void) {
  _Bool b = 1;
  unsigned char *byte = (unsigned char *)&b;
  five(&byte);
  b = 0;
  return b;
}
int after_outside_code(void) {
  _Bool b = 1;
  unsigned char *byte = (unsigned char *)&b;
  outside(&byte);
  return b;
}

union word { float real; int whole; };
#define STORE_THEN_READ(type, read)                                                                \
  union word *w = calloc(1, sizeof *w);                                                            \
  if (!w)                                                                                          \
    return 0;                                                                                      \
  *(type *)(void *)w = 2;                                                                          \
  read

int foreign_store(void) { STORE_THEN_READ(short, return w->whole); }
int foreign_store_read_whole(void) { STORE_THEN_READ(short, union word v = *w; return v.whole); }
int member_store(void) { STORE_THEN_READ(float, return w->whole); }
int byte_store(void) { STORE_THEN_READ(char, return w->whole); }
