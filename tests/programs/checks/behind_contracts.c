// A call checks what the callee's own proof takes for granted of the memory that it receives.
// expect: one_block_two_types not-proved
// expect: two_blocks_two_types proved
// expect: dead_global not-proved
// expect: dead_member not-proved
// expect: dead_behind_pointer not-proved
// expect: dead_result not-proved
// expect: type_by_copy not-proved
// expect: type_under_quantifier not-proved
// expect: type_in_range not-proved
// expect: types_suit proved
// expect: lend_as_real not-proved
// expect: make_as_real not-proved
// expect: make_as_number proved
// expect: flag_two_down not-proved
// expect: global_cursor not-proved
// expect: relayed_cursor not-proved
// expect: relayed_inside proved
// expect: rival_members not-proved
// expect: rival_ranks not-proved
// expect: members_in_turn not-proved
// expect: cleared proved
// expect: renewed proved
#include <stdlib.h>
#include <string.h>

//@ requires \valid(number) && \valid(real); assigns *number, *real;
static int mix(int *number, float *real) { *number = 1; *real = 0; return *number; }

int one_block_two_types(void) { void *block = malloc(4); return block ? mix(block, block) : 0; }

int two_blocks_two_types(void) {
  char *block = calloc(1, 8);
  return block ? mix((int *)block, (float *)(block + 4)) : 0;
}

struct handle { int *cell; };
int *current;

//@ assigns \nothing;
static int is_current(int *cell) { return cell == current; }

//@ assigns \nothing;
static int is_set(struct handle handle) { int *copy = handle.cell; return copy != 0; }

//@ requires \valid(slot); assigns \nothing;
static long number_of(int **slot) { return (long)*slot; }

//@ assigns \nothing;
static int *get_current(void) { return current; }

//@ requires \valid(handle); assigns handle->cell;
static int renew(struct handle *handle) { handle->cell = 0; return handle->cell != 0; }

void dead_global(void) { current = malloc(4); free(current); is_current(0); }
void dead_member(void) { struct handle h = {malloc(4)}; free(h.cell); is_set(h); }
void dead_behind_pointer(void) { int *p; { int x; p = &x; } number_of(&p); }
void dead_result(void) { current = malloc(4); free(current); get_current(); }
void cleared(void) { current = malloc(4); free(current); current = 0; is_current(get_current()); }
void renewed(void) { struct handle h = {malloc(4)}; free(h.cell); renew(&h); }

//@ requires \valid(p); assigns \nothing;
static float by_copy(float *p) { struct { float *kept; } box = {p}; return *box.kept; }

/*@ requires \valid(all) && \forall integer i; 0 <= i < 1 ==> \valid(all[i]);
    assigns \nothing; */
static float by_quantifier(float **all) { return *all[0]; }

//@ requires \valid(all) && \valid(all[0 .. 0]); assigns \nothing;
static float by_range(float **all) { return *all[0]; }

void type_by_copy(void) { int x = 1; by_copy((float *)&x); }
void type_under_quantifier(void) { int x = 1; by_quantifier((float *[]){(float *)&x}); }
void type_in_range(void) { int x = 1; by_range((float *[]){(float *)&x}); }

void types_suit(void) {
  float x = 1, *all[] = {&x};
  *(char *)&x = 0;
  by_copy(&x);
  by_quantifier(all);
  by_range(all);
}

static int counter = 1;

//@ assigns \nothing; ensures \valid(\result);
float *lend_as_real(void) { return (float *)&counter; }

//@ ensures \result != \null ==> \initialized((float *)\result);
void *make_as_real(void) { int *p = malloc(4); if (p) *p = 1; return p; }

//@ ensures \result != \null ==> \initialized((int *)\result);
void *make_as_number(void) { int *p = malloc(4); if (p) *p = 1; return p; }

struct flag { _Bool on; };

//@ requires \valid(p) && \valid(*p); assigns \nothing;
static int is_on(struct flag **p) { return (*p)->on; }

int flag_two_down(void) { struct flag f, *p = &f; memset(&f, 2, 1); return is_on(&p); }

struct halves { char low[2], high[2]; } halves;
char *cursor;

void global_cursor(int n) {
  cursor = halves.low;
  /*@ loop invariant 0 <= i <= 3 && cursor == \at(cursor, LoopEntry) + i;
      loop assigns i, cursor; */
  for (int i = 0; i < 3 && n; i++)
    cursor++;
}

void relayed_cursor(int n) {
  char *p = halves.low;
  //@ loop invariant 0 <= i <= 3 && \base_addr(p) == \base_addr(&halves) && \offset(p) == i;
  for (int i = 0; i < 3 && n; i++) {
    char *next = p + 1;
    p = next;
  }
}

void relayed_inside(int n) {
  char *p = halves.low;
  //@ loop invariant 0 <= i <= 2 && \base_addr(p) == \base_addr(&halves) && \offset(p) == i;
  for (int i = 0; i < 2 && n; i++) {
    char *next = p + 1;
    p = next;
  }
}

void rival_members(void) { union { int number; float real; } u; mix(&u.number, &u.real); }

//@ requires \valid(a) && \valid(b); assigns *a, *b;
static void set_both(long *a, long long *b) { *a = 1; *b = 2; }

void rival_ranks(void) { void *block = malloc(8); if (block) set_both(block, block); }

//@ requires \valid(p); assigns *p;
static void set_short(short *p) { *p = 5; }

//@ requires \valid_read(p); assigns \nothing;
static int get_int(const int *p) { return *p; }

int members_in_turn(void) {
  union { int whole; short half; } *u = calloc(1, sizeof *u);
  if (!u)
    return 0;
  set_short(&u->half);
  return get_int(&u->whole);
}
