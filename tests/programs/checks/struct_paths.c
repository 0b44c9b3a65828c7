// A member is accessed only in a struct of its own type. Memory with no declaration keeps the type
// of the last store however the pointer to it travels.
// expect: other_struct bug memory
// expect: other_struct_whole bug memory
// expect: other_struct_passed not-proved
// expect: other_struct_stored bug memory
// expect: inner_struct proved
// expect: wrapped_scalar proved
// expect: retyped_by_store proved
// expect: after_union bug memory
// expect: after_union_member proved
// expect: after_copy bug memory
// expect: after_call bug memory
// expect: after_call_same proved
// expect: whole_read bug memory
// expect: inner_storage bug memory
// expect: inner_storage_same proved
// expect: stored_before_call not-proved
// expect: stored_before_call_same proved
// expect: after_initialiser not-proved
// expect: after_named_store not-proved
// expect: after_bytes proved
// expect: as_other_member proved
// expect: earlier_turn not-proved
#include <stdlib.h>
#include <string.h>

struct point {
  int x, y;
};
struct range {
  int low, high;
};
struct shape {
  int kind;
  struct point at;
};

int other_struct(void) {
  struct point p = {1, 2};
  return ((struct range *)&p)->low;
}

int other_struct_whole(void) {
  struct point p = {1, 2};
  struct range r = *(struct range *)&p;
  return r.low;
}

//@ requires \valid_read(r); assigns \nothing;
int low_of(const struct range *r) {
  return r->low;
}

int other_struct_passed(void) {
  struct point p = {1, 2};
  return low_of((struct range *)&p);
}

static void *block(void) {
  void *p = calloc(1, 16);
  if (!p)
    abort();
  return p;
}

int other_struct_stored(void) {
  void *p = block();
  ((struct point *)p)->x = 1;
  return ((struct range *)p)->low;
}

//@ ensures \result == 3;
int inner_struct(void) {
  struct shape s = {1, {2, 3}};
  return ((struct point *)((char *)&s + sizeof(int)))->y;
}

//@ ensures \result == 2;
int wrapped_scalar(void) {
  int cells[2] = {1, 2};
  return ((struct point *)cells)->y;
}

//@ ensures \result == 2;
int retyped_by_store(void) {
  void *p = block();
  ((struct point *)p)->x = 1;
  ((struct range *)p)->low = 2;
  return ((struct range *)p)->low;
}

union word {
  unsigned bits;
  float real;
};

int after_union(void) {
  union word *w = block();
  w->bits = 9;
  return *(unsigned short *)w;
}

//@ ensures \result == 9;
int after_union_member(void) {
  union word *w = block();
  w->bits = 9;
  return *(int *)(void *)w;
}

long after_copy(void) {
  int *cells = block();
  long *wide;
  memcpy(&wide, &cells, sizeof wide);
  cells[0] = 4;
  return *wide;
}

//@ assigns \nothing; ensures \result == p;
void *same(void *p) {
  return p;
}

int after_call(void) {
  int *cells = block();
  *(short *)same(cells) = 1;
  return *cells;
}

int after_call_same(void) {
  short *cells = block();
  *cells = 1;
  *(int *)same(cells) = 1;
  return *(int *)same(cells);
}

int whole_read(void) {
  float *reals = block();
  reals[1] = 1;
  struct point p = *(struct point *)reals;
  return p.y;
}

struct pool {
  long used;
  char bytes[8];
};

int inner_storage(void) {
  struct pool pool = {0};
  *(float *)pool.bytes = 1;
  return *(int *)pool.bytes;
}

int inner_storage_same(void) {
  struct pool pool = {0};
  *(float *)pool.bytes = 1;
  *(int *)pool.bytes = 1;
  return *(int *)pool.bytes;
}

//@ requires \valid_read(p); assigns \nothing;
int get(const int *p) {
  return *p;
}

int stored_before_call(void) {
  void *p = block();
  *(float *)p = 1;
  return get(p);
}

int stored_before_call_same(void) {
  void *p = block();
  *(float *)p = 1;
  *(int *)p = 1;
  return get(p);
}

int earlier_turn(void) {
  void *p = block();
  float *cursor = p;
  int last = 0;
  //@ loop invariant 0 <= i <= 2 && cursor == (float *)p + i;
  for (int i = 0; i < 2; i++) {
    last = *(int *)p;
    *cursor++ = 1;
  }
  return last;
}

union cell {
  int number;
  float real;
  unsigned char bytes[4];
};

int after_initialiser(void) {
  union cell c = {8};
  return *(short *)&c;
}

int after_named_store(void) {
  union cell c = {.bytes = {1}};
  c.number = 8;
  return *(short *)&c;
}

int after_bytes(void) {
  union cell c = {.bytes = {1}};
  return *(short *)&c;
}

float as_other_member(void) {
  union cell c = {8};
  return *(float *)&c;
}
