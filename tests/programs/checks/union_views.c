// A union reaches only objects of its members' types, and a store of one gives memory its type.
// expect: wrong_member not-proved
// expect: wrong_member_of_real not-proved
// expect: right_member proved
// expect: wrong_after_initialiser not-proved
// expect: right_after_own_store proved
// expect: right_character proved
// expect: wrong_whole not-proved
// expect: right_whole proved
// expect: wrong_in_struct not-proved
// expect: right_in_struct proved
// expect: right_in_buffer proved
// expect: wrong_received not-proved
// expect: right_received proved
// expect: wrong_after_store not-proved
// expect: wrong_after_element not-proved
// expect: right_after_store proved
// expect: right_stored_again proved
// expect: wrong_part_of_stored not-proved
// expect: wrong_load not-proved
// expect: right_load proved
// expect: right_load_of_characters proved
// expect: wrong_by_name not-proved
// expect: wrong_by_name_after_member not-proved
// expect: right_by_name proved
// expect: right_characters_by_name proved
// expect: wrong_copy_by_name not-proved
// expect: right_copy_by_name proved
// expect: wrong_other_union not-proved
// expect: right_other_union proved
// expect: wrong_other_member not-proved
// expect: right_other_member proved
// expect: wrong_initialised_member not-proved
// expect: wrong_assigned_member not-proved
// expect: right_pool proved
// expect: wrong_copy not-proved
// expect: right_copy proved
// expect: wrong_copy_on_a_path not-proved
// expect: wrong_copy_of_copy not-proved
// expect: right_copy_of_copy proved
// expect: wrong_copy_for_closed not-proved
// expect: wrong_copy_of_holder not-proved
// expect: wrong_copy_of_unknown not-proved
// expect: wrong_copy_of_result not-proved
// expect: wrong_copy_as_argument not-proved
// expect: wrong_element not-proved
// expect: right_element proved
// expect: wrong_unknown_member not-proved
// expect: right_known_member proved
// expect: wrong_after_frame not-proved
// expect: right_after_fill proved
// expect: right_in_heap proved
// expect: wrong_after_own_copy not-proved
// expect: wrong_after_copy_back not-proved
// expect: right_after_copy_back proved
// expect: wrong_after_result not-proved
// expect: wrong_after_own_member not-proved
// expect: right_after_member proved
// expect: right_after_literal proved
// expect: wrong_of_twin_struct not-proved
// expect: right_of_twin_struct proved
#include <stdlib.h>
#include <string.h>

_Alignas(4) union bytes {
  unsigned short halves[2];
  signed char parts[4];
} bytes;
union real {
  unsigned short halves[2];
  float value;
} real;
union word {
  unsigned whole;
  unsigned short halves[2];
  unsigned char parts[4];
} word;
struct box {
  int content;
};
struct tagged {
  int tag;
  union word value;
};

static void *fresh(void) {
  void *p = calloc(1, 8);
  if (!p)
    abort();
  return p;
}

int wrong_member(int x) {
  return ((union bytes *)&x)->halves[0];
}
int wrong_member_of_real(int x) {
  return ((union real *)&x)->halves[0];
}
int right_member(unsigned x) {
  return ((union word *)&x)->halves[0];
}
int right_character(int x) {
  return ((union bytes *)&x)->parts[0];
}
int wrong_whole(int x) {
  *(union real *)&x = real;
  return x;
}
int right_whole(unsigned x) {
  *(union word *)&x = word;
  return x > 0;
}
int wrong_in_struct(struct box b) {
  return ((union bytes *)&b)->halves[0];
}
int right_in_struct(struct tagged t) {
  return ((union word *)(void *)&t.value)->halves[0];
}
int right_in_buffer(void) {
  _Alignas(4) char text[4] = {0};
  return ((union bytes *)text)->halves[0];
}

//@ requires \valid(p + (0 .. 3)) && 0 <= i < 4;
int wrong_received(int *p, int i) {
  return ((union bytes *)(p + i))->halves[1];
}
//@ requires \valid(p + (0 .. 3)) && 0 <= i < 4;
int right_received(unsigned *p, int i) {
  return ((union word *)(p + i))->halves[1];
}

int wrong_after_store(void) {
  void *p = fresh();
  *(union bytes *)p = bytes;
  return *(int *)p;
}
int wrong_after_element(void) {
  void *p = fresh();
  ((union bytes *)p)[1] = bytes;
  return ((int *)p)[1];
}
int right_after_store(void) {
  void *p = fresh();
  *(union word *)p = word;
  return *(unsigned *)p > 0;
}
int right_stored_again(void) {
  void *p = fresh();
  *(union bytes *)p = bytes;
  *(int *)p = 1;
  return *(int *)p;
}

int wrong_part_of_stored(void) {
  void *p = fresh();
  *(int *)p = 1;
  return ((union bytes *)p)->halves[0];
}
void wrong_load(void) {
  void *p = fresh();
  *(int *)p = 1;
  bytes = *(union bytes *)p;
}
void right_load(void) {
  void *p = fresh();
  *(unsigned *)p = 1;
  word = *(union word *)p;
}
void right_load_of_characters(void) {
  void *p = fresh();
  *(char *)p = 1;
  bytes = *(union bytes *)p;
}

struct pair {
  unsigned short low, high;
};
int wrong_by_name(void) {
  *(float *)(void *)&word = 1;
  return word.whole > 0;
}
int wrong_by_name_after_member(void) {
  ((struct box *)&bytes)->content = 1;
  return bytes.halves[0];
}
int right_by_name(void) {
  ((struct pair *)&word)->low = 1;
  return word.whole > 0;
}
int right_characters_by_name(void) {
  *(float *)(void *)&word = 1;
  return word.parts[0];
}
void wrong_copy_by_name(void) {
  union word own = {0};
  *(float *)own.parts = 1;
  word = own;
}
void right_copy_by_name(void) {
  union word own = {0};
  *(unsigned *)own.parts = 1;
  word = own;
}

struct buffer {
  long length;
  char data[4];
};
int wrong_after_initialiser(void) {
  struct buffer b = {0};
  return *(short *)b.data;
}
int right_after_own_store(void) {
  struct buffer b = {0};
  *(short *)b.data = 1;
  return *(short *)b.data;
}

union wide {
  float value;
  unsigned whole;
};
union narrow {
  float value;
};
union pool {
  float value;
  unsigned whole;
  unsigned char room[4];
};

int wrong_other_union(void) {
  union narrow x = {1};
  return ((union word *)&x)->halves[0];
}
int right_other_union(void) {
  union wide x = {.whole = 1};
  return ((union word *)&x)->halves[0];
}
int wrong_other_member(void) {
  union pool x;
  x.value = 1;
  return ((union word *)&x)->halves[0];
}
int right_other_member(void) {
  union pool x;
  x.whole = 1;
  return ((union word *)&x)->halves[0];
}
int wrong_initialised_member(void) {
  union wide x = {1};
  return ((union word *)&x)->halves[0];
}
int wrong_assigned_member(void) {
  union wide x;
  x.value = 1;
  return ((union word *)&x)->halves[0];
}
int right_pool(void) {
  union pool x;
  union word *p = (void *)&x;
  p->whole = 1;
  return p->halves[0];
}

// A copy of a whole union has the member in use that its source had.
#define HALF(p) ((union word *)(p))->halves[0]
union closed {
  unsigned whole;
  unsigned short halves[2];
};
struct holder {
  union pool in;
};
union pool outside;
static union pool made(void) {
  union pool x = {1};
  return x;
}
static int half_of(union pool x) {
  return HALF(&x);
}

int wrong_copy(void) {
  void *p = fresh();
  union pool x = {1};
  *(union pool *)p = x;
  return HALF(p);
}
int right_copy(void) {
  void *p = fresh();
  union pool x;
  x.whole = 1;
  *(union pool *)p = x;
  x.value = 1;
  return HALF(p);
}
int wrong_copy_on_a_path(int c) {
  union pool x = {.whole = 1};
  if (c)
    x.value = 1;
  union pool y = x;
  return HALF(&y);
}
int wrong_copy_of_copy(void) {
  union pool x = {1}, y = x, z = y;
  return HALF(&z);
}
int right_copy_of_copy(void) {
  union pool x = {.whole = 1}, y = x, z = y;
  return HALF(&z);
}
int wrong_copy_for_closed(void) {
  union pool x = {1}, y = x;
  return ((union closed *)&y)->halves[0];
}
int wrong_copy_of_holder(void) {
  struct holder x = {{1}}, y = x;
  return HALF(&y);
}
int wrong_copy_of_unknown(void) {
  union pool y = outside;
  return HALF(&y);
}
int wrong_copy_of_result(void) {
  union pool y = made();
  return HALF(&y);
}
int wrong_copy_as_argument(void) {
  union pool x = {1};
  return half_of(x);
}
int wrong_element(void) {
  union pool all[2];
  all[1].value = 1;
  return HALF(all + 1);
}
int right_element(void) {
  union pool all[2];
  all[1].whole = 1;
  return HALF(all + 1);
}

// Where no store says which member is in use, it may be any.
//@ requires \valid(p);
int wrong_unknown_member(union pool *p) {
  return HALF(p);
}
//@ requires \valid(p);
int right_known_member(union pool *p) {
  p->whole = 1;
  return HALF(p);
}
//@ requires \valid(p); assigns *p;
void set_value(union pool *p) {
  p->value = 1;
}
int wrong_after_frame(void) {
  void *p = fresh();
  set_value(p);
  return HALF(p);
}
int right_after_fill(void) {
  union wide x = {1};
  memset(&x, 0, sizeof x);
  return HALF(&x);
}
union {
  double aligned;
  char room[64];
} heap;
int right_in_heap(void) {
  return HALF(heap.room);
}

// A compiler drops a store that puts back what was there.
#define AFTER(name, stores)                                                                        \
  unsigned name(void) {                                                                            \
    union wide y, z;                                                                               \
    unsigned *whole = &y.whole;                                                                    \
    float *value = &y.value;                                                                       \
    *value = 1;                                                                                    \
    stores;                                                                                        \
    return *whole;                                                                                 \
  }
static union wide same(union wide x) {
  return x;
}
AFTER(wrong_after_own_copy, y = y)
AFTER(wrong_after_copy_back, z = y; y = z)
AFTER(right_after_copy_back, z = y; z.whole = 1; y = z)
AFTER(wrong_after_result, y = same(y))
AFTER(wrong_after_own_member, y.value = y.value)
AFTER(right_after_member, y.whole = 1)
AFTER(right_after_literal, y = (union wide){.whole = 1})

struct twin {
  int content;
};
union twins {
  struct box box;
  struct twin twin;
};
int wrong_of_twin_struct(void) {
  union twins u;
  struct box *b = &u.box;
  struct twin *t = &u.twin;
  t->content = 1;
  return b->content;
}
int right_of_twin_struct(void) {
  union twins u;
  struct box *b = &u.box;
  struct twin *t = &u.twin;
  t->content = 1;
  b->content = 2;
  return b->content;
}
