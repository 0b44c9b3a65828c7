// Types that have one representation, and that C still tells apart.
// expect: other_enum bug memory
// expect: enum_as_its_integer proved
// expect: through_void_slot bug memory
// expect: true_void_slot proved
// expect: aligned_block proved
// expect: other_struct_pointer bug memory
// expect: struct_as_strange_union bug memory
// expect: stored_struct_as_strange_union bug memory
// expect: stored_union_as_strange_struct bug memory
// expect: bytes_by_other_route not-proved
// expect: bytes_by_their_array proved
// expect: storage_after_copy not-proved
// expect: open_union_as_strange_struct not-proved
// expect: stored_through_number bug memory
// expect: unsequenced_views bug assert
// expect: sequenced_views proved
// expect: assigned_bytes_as_struct not-proved
// expect: initial_bytes_by_their_array not-proved
// expect: struct_as_its_union proved
// expect: scalar_as_union proved
// expect: union_as_storage proved
// expect: loose_in_contract proved
// expect: loose_member proved
#include <stdlib.h>

enum suit { CLUBS, HEARTS };
enum colour { BLACK, RED };
struct pair { int x, y; };
struct twin { int x, y; };
union halves { unsigned x[2]; int y[2]; };
union either { struct pair pair; long whole; };

int other_enum(void) { enum suit s = HEARTS; return *(enum colour *)&s; }
unsigned enum_as_its_integer(void) { enum suit s = HEARTS; return *(unsigned *)&s; }

static void lend(void **slot) { static int cell; *slot = &cell; }
void through_void_slot(void) { int *p; lend((void **)&p); }
void true_void_slot(void) { void *p; lend(&p); *(int *)p = 1; }

int *kept;

void aligned_block(void) {
  struct { int *cells; } *holder = malloc(sizeof *holder);
  if (holder && posix_memalign((void **)&holder->cells, 16, 16) == 0)
    kept = holder->cells;
}

void other_struct_pointer(void) { struct pair *p = NULL; *(struct twin **)&p = NULL; }

int struct_as_strange_union(void) { struct pair p = {1, 2}; return ((union halves *)&p)->y[0]; }

int stored_struct_as_strange_union(void) {
  union halves *h = malloc(sizeof *h);
  if (!h)
    return 0;
  *(struct pair *)h = (struct pair){1, 2};
  return h->y[0];
}

int stored_union_as_strange_struct(void) {
  union halves *h = malloc(sizeof *h);
  if (!h)
    return 0;
  h->y[0] = 1;
  return ((struct pair *)h)->x;
}

//@ ensures \result == 2;
int struct_as_its_union(void) {
  _Alignas(long) struct pair p = {1, 2};
  return ((union either *)&p)->pair.y;
}

unsigned scalar_as_union(void) {
  float f = 1;
  return ((union { float real; unsigned bits; } *)&f)->bits;
}

//@ ensures \result == 2;
int union_as_storage(void) {
  union { long align; char bytes[16]; } pool;
  struct pair *p = (struct pair *)pool.bytes;
  p->y = 2;
  return p->y;
}

struct packet { unsigned char bytes[4]; };

int bytes_by_other_route(void) {
  void *block = calloc(1, 4);
  if (!block)
    return 0;
  ((struct packet *)block)->bytes[1] = 3;
  return *(unsigned short *)block;
}

int bytes_by_their_array(void) {
  struct packet *p = calloc(1, 4);
  if (!p)
    return 0;
  p->bytes[1] = 3;
  return *(unsigned short *)p->bytes;
}

int storage_after_copy(void) {
  struct packet *p = calloc(1, 4);
  if (!p)
    return 0;
  unsigned short *half = (unsigned short *)p->bytes;
  *half = 3;
  *p = (struct packet){{0}};
  return *half;
}

int open_union_as_strange_struct(void) {
  union { unsigned whole; char bytes[4]; } u = {8};
  return ((struct { char first; short second; } *)&u)->first;
}

int assigned_bytes_as_struct(void) {
  struct packet from = {{1}}, to;
  to = from;
  return ((struct { char first, second; } *)&to)->second;
}

int initial_bytes_by_their_array(void) {
  _Alignas(short) struct packet p = {{1, 2}};
  return *(short *)p.bytes;
}

int stored_through_number(void) {
  struct pair *p = calloc(1, sizeof *p);
  if (!p)
    return 0;
  unsigned long address = (unsigned long)p;
  *(struct twin *)address = (struct twin){1, 2};
  return p->y;
}

typedef unsigned __attribute__((may_alias, aligned(1))) loose;

//@ requires \valid((loose *)p); assigns *(loose *)p; ensures *(loose *)p == 4;
void put_loose(void *p) { *(loose *)p = 4; }

//@ ensures \result == 4;
unsigned loose_in_contract(void) { char bytes[5] = {0}; put_loose(bytes + 1); return *(loose *)(bytes + 1); }

unsigned loose_member(void) {
  char bytes[5] = {0};
  struct { unsigned *p; } strict = {NULL};
  struct { loose *p; } lax = {(loose *)(bytes + 1)};
  return *lax.p + !strict.p;
}

struct { short low, high; } both;
short elsewhere;
loose *const whole = (loose *)&both;

unsigned unsequenced_views(void) { return --*whole + (both.low = 3); }
unsigned sequenced_views(void) { return --*whole + (elsewhere = 3); }
