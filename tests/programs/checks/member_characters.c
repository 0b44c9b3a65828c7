// GCC takes a store at another type to leave alone the characters that are read by way of a struct
// or union. An array of characters may serve as storage all the same, so that is no bug.
// expect: wrong_in_helper unknown
// expect: right_in_helper proved
// expect: wrong_at_offset unknown
// expect: right_in_sight proved
// expect: wrong_out_of_sight unknown
// expect: wrong_in_assertion unknown
// expect: wrong_after_struct unknown
// expect: right_by_pointer proved
// expect: right_stored_again proved
// expect: wrong_copy unknown
// expect: right_copy proved
// expect: right_memcpy proved
// expect: wrong_over_variable unknown
// expect: right_over_variable proved
// expect: right_with_attribute proved
// expect: wrong_read_by_callee unknown
// expect: right_unread_by_callee proved
// expect: wrong_global_read_by_callee unknown
// expect: wrong_both_in_callee unknown
// expect: right_both_in_callee proved
// expect: wrong_stored_by_callee unknown
// expect: wrong_behind_frame unknown
// expect: right_beside_frame proved
// expect: right_behind_frame proved
// expect: wrong_after_loop unknown
// expect: right_after_loop proved
// expect: right_in_arena proved
// expect: right_socket_address proved
// expect: wrong_as_void unknown
// expect: right_as_void proved
// expect: wrong_in_context unknown
// expect: right_in_context proved
// expect: wrong_after_frame unknown
// expect: right_after_frame proved
// expect: right_between_headers proved
// expect: wrong_by_sum unknown
// expect: right_by_sum proved
// expect: wrong_by_address unknown
// expect: wrong_by_array unknown
// expect: wrong_by_two_steps unknown
// expect: wrong_by_casts unknown
// expect: wrong_by_choice unknown
// expect: right_by_choice proved
// expect: wrong_by_block unknown
// expect: right_by_other_character proved
// expect: wrong_stored_by_sum unknown
// expect: right_stored_by_sum proved
// expect: wrong_stored_by_choice unknown
// expect: right_stored_by_choice proved
// expect: right_across_rows proved
// expect: wrong_after_bit_field unknown
// expect: right_beside_bit_field proved
// expect: wrong_bit_field_after_element unknown
// expect: wrong_after_other_characters unknown
// expect: right_placed_in_characters proved
// expect: wrong_of_other_struct bug
// expect: right_of_own_struct proved
#include <assert.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

struct box {
  long count;
  unsigned char bytes[8];
} box;
struct header {
  int length;
};

static void *fresh(void) {
  void *p = calloc(1, 32);
  if (!p)
    abort();
  return p;
}
static int store_and_read(struct box *b, int *p) {
  *p = 2;
  return b->bytes[0];
}

int wrong_in_helper(void) {
  return store_and_read(&box, (int *)box.bytes);
}
int right_in_helper(void) {
  return store_and_read(&box, (int *)(box.bytes + 4));
}
int wrong_at_offset(_Bool c) {
  *(int *)(box.bytes + 4 * c) = 2;
  return box.bytes[0];
}
int right_in_sight(void) {
  int *p = (int *)(box.bytes + 4);
  *p = 2;
  return box.bytes[4];
}
int wrong_out_of_sight(int c) {
  int x, *p = &x;
  if (c)
    p = (int *)box.bytes;
  *p = 2;
  return *box.bytes;
}
void wrong_in_assertion(_Bool c) {
  *(int *)(box.bytes + 4 * c) = 2;
  assert(box.bytes[4 * c] == 2);
}
int wrong_after_struct(void) {
  struct box *b = fresh();
  ((struct header *)b->bytes)->length = 2;
  return b->bytes[1];
}
int right_by_pointer(void) {
  struct box *b = fresh();
  *(int *)b->bytes = 2;
  unsigned char *c = b->bytes;
  return *c;
}
int right_stored_again(void) {
  struct box *b = fresh();
  *(int *)b->bytes = 2;
  b->bytes[0] = 1;
  return b->bytes[0];
}
void wrong_copy(void) {
  struct box *b = fresh();
  *(int *)b->bytes = 2;
  box = *b;
}
void right_copy(void) {
  struct box *b = fresh();
  *(long *)b = 2;
  *(char *)b = 1;
  box = *b;
}
void right_memcpy(void) {
  struct box *b = fresh();
  *(int *)b->bytes = 2;
  memcpy(&box, b, sizeof box);
}

union halves {
  short halves[2];
  unsigned char bytes[4];
};
union word {
  int whole;
  unsigned char bytes[4];
};
struct __attribute__((may_alias)) loose {
  unsigned char bytes[4];
};
static int of_halves(void *p) {
  return ((union halves *)p)->bytes[0];
}
static int of_word(void *p) {
  return ((union word *)p)->bytes[0];
}
static int of_loose(void *p) {
  return ((struct loose *)p)->bytes[0];
}
int wrong_over_variable(int x) {
  return of_halves(&x);
}
int right_over_variable(int x) {
  return of_word(&x);
}
int right_with_attribute(int x) {
  return of_loose(&x);
}

//@ requires \valid(b); assigns \nothing;
int first_byte(struct box *b) {
  return b->bytes[0];
}
//@ requires \valid(b); assigns \nothing;
long count_of(struct box *b) {
  return b->count;
}
//@ assigns \nothing;
int first_of_global(void) {
  return box.bytes[0];
}
//@ requires \valid(b) && \valid(p); assigns *p;
int store_then_read(struct box *b, int *p) {
  *p = 2;
  return b->bytes[0];
}
int wrong_read_by_callee(void) {
  *(int *)box.bytes = 2;
  return first_byte(&box);
}
long right_unread_by_callee(void) {
  *(int *)box.bytes = 2;
  return count_of(&box);
}
int wrong_global_read_by_callee(void) {
  *(int *)box.bytes = 2;
  return first_of_global();
}
int wrong_both_in_callee(void) {
  return store_then_read(&box, (int *)box.bytes);
}
int right_both_in_callee(void) {
  return store_then_read(&box, (int *)((struct box *)fresh())->bytes);
}

//@ requires \valid(p); assigns *p;
void put_int(int *p) {
  *p = 2;
}
//@ requires \valid((int *)p) && \valid(p + (0 .. 3)); assigns p[0 .. 3];
void put_as_int(unsigned char *p) {
  *(int *)p = 2;
}
//@ requires \valid(p + (0 .. 3)); assigns p[0 .. 3];
void put_byte(unsigned char *p) {
  *p = 2;
}
int wrong_stored_by_callee(void) {
  put_int((int *)box.bytes);
  return box.bytes[0];
}
int wrong_behind_frame(void) {
  put_as_int(box.bytes);
  return box.bytes[0];
}
int right_beside_frame(void) {
  put_as_int(box.bytes);
  return box.bytes[4];
}
int right_behind_frame(void) {
  put_byte(box.bytes);
  return box.bytes[0];
}

int wrong_after_loop(int n) {
  struct box *b = fresh();
  //@ loop assigns i, b->bytes[0 .. 7];
  for (int i = 0; i < n; i++)
    *(int *)b->bytes = 2;
  return b->bytes[0];
}
int right_after_loop(int n) {
  struct box *b = fresh();
  *(char *)b = 1;
  for (int i = 0; i < n; i++)
    b->count = b->bytes[i & 7] = 1;
  return b->bytes[0];
}

struct item {
  char name[2];
  int id;
};
struct arena {
  size_t used;
  char tag[8];
  char room[32];
};
static void *take(struct arena *a, size_t size) {
  a->used += size;
  return a->room + a->used - size;
}
int right_in_arena(void) {
  struct arena a = {0};
  struct item *one = take(&a, sizeof *one), *other = take(&a, sizeof *other);
  one->id = one->name[0] = one->name[1] = 1;
  *other = *one;
  return other->name[1] + a.tag[0];
}

int right_socket_address(void) {
  struct sockaddr_in *in = fresh();
  in->sin_port = 1;
  return ((struct sockaddr *)in)->sa_data[0];
}

// A precondition tells where else a callee reads.
struct context {
  struct box *box;
};
//@ requires \valid((struct box *)p); assigns \nothing;
int first_of_void(void *p) {
  return ((struct box *)p)->bytes[0];
}
//@ requires \valid(c) && \valid(c->box + (0 .. 1)); assigns \nothing;
int first_of_second(struct context *c) {
  return c->box[1].bytes[0];
}
int wrong_as_void(void) {
  *(int *)box.bytes = 2;
  return first_of_void(&box);
}
int right_as_void(void) {
  *(char *)&box = 2;
  return first_of_void(&box);
}
int wrong_in_context(void) {
  struct context c = {fresh()};
  *(int *)c.box[1].bytes = 2;
  return first_of_second(&c);
}
int right_in_context(void) {
  struct context c = {fresh()};
  *(char *)c.box = 2;
  return first_of_second(&c);
}

// What a frame allows to change need not have been stored again.
//@ requires \valid(b); assigns *b;
void set_count(struct box *b) {
  b->count = 1;
}
int wrong_after_frame(void) {
  struct box *b = fresh();
  *(int *)b->bytes = 2;
  set_count(b);
  return b->bytes[0];
}
int right_after_frame(void) {
  struct box *b = fresh();
  *(char *)b = 2;
  set_count(b);
  return b->bytes[0];
}

_Alignas(8) char heap[32];
//@ requires at == 0 || at == 16; assigns heap[0 .. 31];
void mark(int at) {
  ((struct header *)(heap + at))->length = 8;
}
int right_between_headers(void) {
  struct item *it = (void *)(heap + 8);
  it->name[0] = 1;
  mark(16);
  return it->name[0];
}

// GCC folds each of these to b->bytes[1].
#define READ(name, place, at)                                                                      \
  int name(_Bool c) {                                                                              \
    struct box *b = fresh();                                                                       \
    *(int *)(b->bytes + at) = 2;                                                                   \
    return place;                                                                                  \
  }
READ(wrong_by_sum, *(b->bytes + 1), 0)
READ(right_by_sum, *(b->bytes + 1), 4)
READ(wrong_by_address, *&b->bytes[c], 0)
READ(wrong_by_array, (*&b->bytes)[1], 0)
READ(wrong_by_two_steps, (b->bytes + 2)[-1], 0)
READ(wrong_by_casts, *(unsigned char *)(void *)&b->bytes[1], 0)
READ(wrong_by_choice, (c ? b->bytes + 4 : b->bytes)[1], 0)
READ(right_by_choice, (c ? b->bytes + 4 : b->bytes)[c ? 0 : 4], 0)
READ(wrong_by_block, *({ &b->bytes[1]; }), 0)
READ(right_by_other_character, ((signed char *)b->bytes)[1], 0)

#define STORE(name, place)                                                                         \
  int name(_Bool c) {                                                                              \
    struct box *b = fresh();                                                                       \
    int *p = (int *)b + 2;                                                                         \
    *p = 0;                                                                                        \
    place = 2;                                                                                     \
    return *p;                                                                                     \
  }
STORE(wrong_stored_by_sum, *(b->bytes + 1))
STORE(right_stored_by_sum, *(b->bytes + 4))
STORE(wrong_stored_by_choice, *(c ? b->bytes + 4 : b->bytes))
STORE(right_stored_by_choice, *(c ? b->bytes + 4 : b->bytes + 5))

// A pointer that has left its array is no index into it.
struct grid {
  unsigned char rows[2][4];
};
int right_across_rows(void) {
  struct grid *g = fresh();
  return ((unsigned char *)&g->rows[0])[5];
}

// Neither a bit-field nor a character of another struct is a plain character.
struct octet {
  int value : 8;
};
struct name {
  unsigned char letters[4];
};
int wrong_after_bit_field(void) {
  struct box *b = fresh();
  ((struct octet *)b->bytes)->value = 2;
  return b->bytes[0];
}
int right_beside_bit_field(void) {
  struct box *b = fresh();
  ((struct octet *)b->bytes)->value = 2;
  return b->bytes[4];
}
int wrong_bit_field_after_element(void) {
  struct box *b = fresh();
  struct octet *o = (struct octet *)b + 2;
  b->bytes[0] = 1;
  return o->value;
}
int wrong_after_other_characters(void) {
  struct box *b = fresh();
  ((struct name *)b->bytes)->letters[0] = 2;
  return b->bytes[0];
}
int right_placed_in_characters(void) {
  struct box *b = fresh();
  b->bytes[0] = 2;
  return ((struct name *)b->bytes)->letters[0];
}

// Members of other types have such spellings too.
struct headers {
  struct header all[2];
} headers;
struct others {
  struct header all[2];
};
int wrong_of_other_struct(void) {
  return (((struct others *)&headers)->all + 1)->length;
}
int right_of_own_struct(void) {
  return (((struct headers *)(void *)&headers)->all + 1)->length;
}
