// Memory is bytes wherever a pointer can bring two types together, by whatever route.
// expect: by_initialiser bug ensures
// expect: by_initialiser_right proved
// expect: by_union_constant bug ensures
// expect: by_slot bug ensures
// expect: by_slot_right proved
// expect: by_aliased_slots not-proved
// expect: by_number not-proved
// expect: by_union_pointer not-proved
// expect: by_member_walk not-proved
// expect: by_sibling_struct not-proved
// expect: by_own_struct proved
// expect: by_two_unions bug ensures
// expect: store_both not-proved
// expect: store_apart proved
// expect: by_exported_address bug ensures
// expect: unexported proved
// expect: relink proved
#include <stdint.h>

static long total;
static char *const total_bytes = (char *)&total;

//@ ensures \result == 0;
long by_initialiser(void) { total = 0; total_bytes[1] = 1; return total; }

//@ ensures \result == 0;
long by_initialiser_right(void) { total_bytes[1] = 1; total = 0; return total; }

static const union { uint16_t half; uint8_t parts[2]; } ones = {0x0101};

//@ ensures \result == 0;
int by_union_constant(void) { return ones.parts[1]; }

static void lend(void **slot, short *cell) { *slot = cell; }

//@ ensures \result == 0;
int by_slot(void) {
  short cell = 0;
  union { void *any; char *bytes; } slot;
  lend(&slot.any, &cell);
  slot.bytes[0] = 1;
  return cell;
}

//@ ensures \result == 1;
int by_slot_right(void) {
  short cell = 0;
  void *slot;
  lend(&slot, &cell);
  *(short *)slot = 1;
  return cell;
}

//@ requires \valid(a) && \valid(b) && \valid((char *)*b); ensures \result == 0;
int by_aliased_slots(void **a, void **b) {
  int cell = 0;
  *a = &cell;
  *(char *)*b = 1;
  return cell;
}

//@ ensures \result == 0;
int by_number(void) {
  int cell = 0;
  uintptr_t address = (uintptr_t)&cell;
  *(char *)address = 1;
  return cell;
}

//@ ensures \result == 0;
int by_union_pointer(void) {
  int cell = 0;
  union { int *whole; char *bytes; } view = {&cell};
  *view.bytes = 1;
  return cell;
}

//@ ensures \result == 0;
int by_member_walk(void) {
  struct { char tag[1]; char first; short rest; } record = {{0}, 0, 0};
  char *at = &record.first;
  at[1] = 1;
  return record.rest;
}

struct base { int kind; };
struct counter { struct base base; int count; };
struct gauge { struct base base; float level; };

//@ ensures \result == 0;
int by_sibling_struct(void) {
  struct counter c = {{0}, 0};
  ((struct gauge *)&c.base)->level = 2;
  return c.count;
}

//@ ensures \result == 2;
int by_own_struct(void) {
  struct counter c = {{0}, 0};
  ((struct counter *)&c.base)->count = 2;
  return c.count;
}

union number { int whole; short half; };

//@ requires \valid(a) && \valid(b); ensures \result == 0;
int by_two_unions(union number *a, union number *b) { a->whole = 0; b->half = 1; return a->whole; }

short level;
char *pen;

// A call below aims `pen` at `level`, so this proof may not take them to be apart.
//@ requires \valid(pen); assigns level, *pen; ensures level == 1;
void store_both(void) { level = 1; *pen = 2; }

void aims(void) { pen = (char *)&level; store_both(); }

//@ requires \valid(n) && \valid(c); assigns *n, *c; ensures *n == 1;
void store_apart(long long *n, char *c) { *n = 1; *c = 2; }

static int shown, unshown;
int *const shown_at = &shown;

//@ requires \valid(p); ensures \result == 1;
int by_exported_address(int *p) { shown = 1; *p = 2; return shown; }

//@ requires \valid(p); ensures \result == 1;
int unexported(int *p) { unshown = 1; *p = 2; return unshown; }

struct chain { struct link *head, **end; };
struct link { struct link *next; };

//@ requires \valid(c) && \valid(c->end) && \valid(l); ensures *\old(c->end) == l;
void relink(struct chain *c, struct link *l) { *c->end = l; c->end = &l->next; }
