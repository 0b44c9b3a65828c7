// A pointer or a _Bool whose bytes were written as another type must be a value of its own type.
// expect: through_union bug memory
// expect: through_copy bug memory
// expect: through_bits bug memory
// expect: on_one_path bug memory
// expect: through_contract not-proved
// expect: aligned_through_contract proved
// expect: loose_array proved
// expect: aligned_through_union proved
// expect: received_pointer proved
// expect: from_initialiser bug memory
// expect: past_initialiser bug memory
// expect: behind_initialiser bug memory
// expect: array_through_number not-proved
// expect: container_through_number proved
// expect: copied_flag bug memory
// expect: flag_across_call not-proved
// expect: good_flag_across_call proved
// expect: aligned_initialiser proved
// expect: array_through_union bug memory
// expect: array_through_copy bug memory
// expect: inside_array proved
// expect: stated_byte not-proved
// expect: stated_cell not-proved
// expect: loose_behind proved
// expect: neighbours not-proved
// expect: tested_byte not-proved
// expect: tagged proved
// expect: aliased_flag not-proved
// expect: constant_flag bug memory
// expect: passed_flag not-proved
// expect: passed_good_flag proved
// expect: global_flag not-proved
// expect: filled_flag not-proved
// expect: set_flag proved
// expect: leaves_bad_flag not-proved
// expect: leaves_good_flag proved
// expect: bad_flags_in_loop not-proved
// expect: good_flags_in_loop proved
#include <stdint.h>
#include <string.h>

union pointers {
  char *bytes;
  int *word;
  uintptr_t bits;
};

int through_union(void) {
  int cells[2];
  union pointers u = {(char *)cells + 1};
  return (uintptr_t)u.word % 4;
}

int through_copy(void) {
  char bytes[4], *from = bytes;
  int *to;
  memcpy(&to, &from, sizeof to);
  return (uintptr_t)to % 4;
}

int through_bits(void) {
  int cell;
  union pointers u = {.bits = (uintptr_t)&cell + 1};
  return (uintptr_t)u.word % 4;
}

int on_one_path(int odd) {
  int cells[2];
  union pointers u = {(char *)cells};
  if (odd)
    u.bytes = (char *)cells + 1;
  return (uintptr_t)u.word % 4;
}

//@ ensures \result == 2;
int aligned_through_union(void) {
  int cells[2] = {1, 2};
  union pointers u = {(char *)cells + 4};
  return *u.word;
}

//@ requires \valid(out); assigns *out; ensures *out == p;
void put(void **out, void *p) {
  *out = p;
}

int through_contract(void) {
  int cells[2];
  union { void *any; int *word; } u = {0};
  put(&u.any, (char *)cells + 1);
  return (uintptr_t)u.word % 4;
}

int aligned_through_contract(void) {
  int cells[2];
  union { void *any; int *word; } u = {0};
  put(&u.any, (char *)cells + 4);
  return (uintptr_t)u.word % 4;
}

typedef unsigned short __attribute__((may_alias, aligned(1))) loose;

static int first_of(loose p[static 1]) {
  return p[0];
}

//@ ensures \result == 0x101;
int loose_array(void) {
  char bytes[3] = {0, 1, 1};
  return first_of((loose *)(bytes + 1));
}

//@ requires \valid(p) && \valid(*p); assigns **p;
void clear_behind(loose **p) {
  **p = 0;
}

void loose_behind(void) {
  char bytes[3] = {0};
  loose *p = (loose *)(bytes + 1);
  clear_behind(&p);
}

//@ ensures \result == 0;
int neighbours(void) {
  int x, y;
  void *past, *start;
  put(&past, &x + 1);
  put(&start, &y);
  return past == start;
}

//@ requires \valid(u);
int received_pointer(union pointers *u) {
  return u->bits == 1 || u->word == 0;
}

static char letters[4];
static int numbers[2];
static int *const misaligned = (int *)letters;
static int *const past = (int *)((char *)numbers + 12);
static int *const aligned = (int *)((char *)numbers + 4);

int from_initialiser(void) {
  return (uintptr_t)misaligned % 4;
}

int past_initialiser(void) {
  return past != 0;
}

static int *const *const behind = &misaligned;

int behind_initialiser(void) {
  return *behind != 0;
}

int aligned_initialiser(void) {
  return *aligned;
}

struct rows {
  int first[2], second[2];
};

static int after_union(struct rows *rows, int i) {
  union pointers u = {(char *)rows->first};
  return u.word[i];
}

int array_through_union(void) {
  struct rows rows = {{1, 2}, {3, 4}};
  return after_union(&rows, 2);
}

int array_through_copy(void) {
  struct rows rows = {{1, 2}, {3, 4}};
  int *from = rows.first;
  char *to;
  memcpy(&to, &from, sizeof to);
  return to[8];
}

int array_through_number(void) {
  struct rows rows = {{1, 2}, {3, 4}};
  uintptr_t number = (uintptr_t)rows.first;
  return ((int *)number)[2];
}

//@ ensures \result == 3;
int container_through_number(void) {
  struct rows rows = {{1, 2}, {3, 4}};
  uintptr_t number = (uintptr_t)rows.first;
  return ((struct rows *)number)->second[0];
}

//@ ensures \result == 2;
int inside_array(void) {
  struct rows rows = {{1, 2}, {3, 4}};
  return after_union(&rows, 1);
}

struct value {
  int is_flag;
  union {
    unsigned char byte;
    _Bool flag;
  };
};

//@ requires \valid(v) && v->byte == 2;
int stated_byte(struct value *v) {
  return v->flag;
}

union cells {
  unsigned char bytes[2];
  _Bool flags[2];
};

//@ requires \valid(c) && c->bytes[0] == 6 && 0 <= i < 2;
int stated_cell(union cells *c, int i) {
  return c->flags[i];
}

//@ requires \valid(v);
int tested_byte(struct value *v) {
  return v->byte > 1 && v->flag;
}

//@ requires \valid(v) && (!v->is_flag ==> v->byte > 1);
int tagged(struct value *v) {
  return v->is_flag ? v->flag : v->byte;
}

struct state {
  _Bool ready;
  long count;
} state;
unsigned char *state_bytes = (unsigned char *)&state;
_Bool *const ready = (_Bool *)&state;

//@ requires \valid(byte);
int aliased_flag(unsigned char *byte) {
  state.ready = 1;
  *byte |= 4;
  return *ready;
}

typedef _Bool __attribute__((may_alias)) loose_flag;
const unsigned char two = 2;

//@ assigns \nothing; ensures \result == p;
const void *same(const void *p) {
  return p;
}

int constant_flag(void) {
  return *(const loose_flag *)same(&two);
}

static char raw[2];

int copied_flag(void) {
  _Bool flag;
  raw[1] = 8;
  memcpy(&flag, (const _Bool *)same(raw) + 1, 1);
  return flag;
}

//@ requires \valid(p) && \valid(*p);
void set_behind(long **p) {
  **p = 5;
}

static int across_call(unsigned char byte) {
  long *count = &state.count;
  *(unsigned char *)&state = byte;
  set_behind(&count);
  return state.ready;
}

int flag_across_call(void) {
  return across_call(2);
}

int good_flag_across_call(void) {
  return across_call(1);
}

//@ requires \valid_read(s); assigns \nothing;
int is_ready(const struct state *s) {
  return s->ready;
}

int passed_flag(void) {
  struct state s = {0};
  *(unsigned char *)&s = 2;
  return is_ready(&s);
}

int passed_good_flag(void) {
  struct state s = {0};
  *(unsigned char *)&s = 1;
  return is_ready(&s);
}

//@ assigns \nothing;
int state_is_ready(void) {
  return state.ready;
}

int global_flag(void) {
  *(unsigned char *)&state = 2;
  return state_is_ready();
}

//@ requires \valid(p + (0 .. n - 1)); assigns p[0 .. n - 1];
void receive(unsigned char *p, unsigned n);

//@ requires 1 <= n <= sizeof(struct state);
int filled_flag(unsigned n) {
  struct state s = {0};
  receive((unsigned char *)&s, n);
  return s.ready;
}

//@ requires \valid(s); assigns s->ready;
void prepare(struct state *s);

int set_flag(void) {
  struct state s = {0};
  ((unsigned char *)&s)[8] = 2;
  prepare(&s);
  return s.ready;
}

//@ requires \valid(flag); assigns *flag;
void leaves_bad_flag(_Bool *flag) {
  *(unsigned char *)flag = 2;
}

//@ requires \valid(s); assigns *s;
void leaves_good_flag(struct state *s) {
  *(unsigned char *)s = 1;
}

int bad_flags_in_loop(void) {
  _Bool flags[2] = {0};
  //@ loop invariant 0 <= i <= 2; loop assigns i, flags[0 .. 1];
  for (int i = 0; i < 2; i++)
    ((unsigned char *)flags)[i] = 2;
  return flags[1];
}

int good_flags_in_loop(void) {
  _Bool flags[2] = {0};
  //@ loop invariant 0 <= i <= 2; loop assigns i, flags[0 .. 1];
  for (int i = 0; i < 2; i++)
    ((unsigned char *)flags)[i] = 1;
  return flags[1];
}
