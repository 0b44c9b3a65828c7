// What C leaves to the machine is any of its choices.
// expect: neighbours not-proved
// expect: neighbours_by_number not-proved
// expect: elements proved
// expect: end_and_back proved
// expect: same_text not-proved
// expect: other_text proved
// expect: same_slot not-proved
// expect: same_block not-proved
// expect: number_outlives_others proved
// expect: copied_padding not-proved
// expect: copied_spare_bits not-proved
// expect: copied_member proved
// expect: sign_of_nan not-proved
// expect: unaligned bug memory
// expect: aligned proved
// expect: unaligned_argument bug requires
// expect: two_as_bool bug memory
// expect: filled_bool bug memory
// expect: one_as_bool proved
// expect: received_bool proved
// expect: dead_beside_freed bug memory
// expect: through_volatile not-proved
// expect: beside_ghost proved
// expect: copied_bools proved
// expect: bools_from_bytes bug memory
// expect: beside_ghost_array proved
// expect: ghost_array_written bug assigns
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int left[2], right[2];
struct padded { char small; int large; };
struct flags { unsigned low : 3; };
//@ ghost int visits;

//@ ensures \result == 0;
int neighbours(void) { return left + 2 == right; }
//@ ensures \result == 0;
int neighbours_by_number(void) { return (uintptr_t)(left + 2) == (uintptr_t)right; }
//@ ensures \result == 0;
int elements(void) { return left + 1 == right || (uintptr_t)(left + 1) == (uintptr_t)right; }
//@ ensures \result == left + 2;
int *end_and_back(void) { return (int *)(uintptr_t)(left + 2); }

//@ ensures \result == 0;
int same_text(void) { const char *a = "word", *b = "password"; return a == b + 4; }
//@ ensures \result == 0;
int other_text(void) { const char *a = "on", *b = "off"; return a == b; }

//@ ensures \result == 0;
int same_slot(void) {
  uintptr_t first, second;
  { int x; first = (uintptr_t)&x; }
  { int y; second = (uintptr_t)&y; }
  return first == second;
}
//@ ensures \result == 0;
int same_block(void) {
  char *p = malloc(1);
  uintptr_t first = (uintptr_t)p;
  free(p);
  return first && (uintptr_t)malloc(1) == first;
}
//@ ensures \result == 7;
int number_outlives_others(void) {
  int x[2] = {0, 7};
  uintptr_t n = (uintptr_t)x;
  free(malloc(1));
  (void)(uintptr_t)&x[1];
  return *(int *)n + x[1];
}

//@ ensures \result == 0;
int copied_padding(struct padded from) {
  struct padded to;
  memset(&to, 0, sizeof to);
  to = from;
  return ((unsigned char *)&to)[2];
}
//@ ensures \result == 0;
int copied_spare_bits(struct flags from) {
  struct flags to;
  memset(&to, 0, sizeof to);
  to = from;
  return *(unsigned char *)&to >> 3;
}
//@ ensures \result == (unsigned char)from.small;
int copied_member(struct padded from) { struct padded to = from; return *(unsigned char *)&to; }

//@ ensures \result == 0;
unsigned sign_of_nan(void) { float f = 0.0f / 0.0f; unsigned u; memcpy(&u, &f, 4); return u >> 31; }

void unaligned(void) { char bytes[7]; *(short *)bytes = 0; }
void aligned(void) { _Alignas(short) char bytes[7]; *(short *)bytes = 0; }
//@ requires \valid((short *)p);
void put_short(void *p);
void unaligned_argument(void) { char bytes[7]; put_short(bytes); }

int two_as_bool(void) { _Bool b; *(unsigned char *)&b = 2; return b; }
int filled_bool(void) { _Bool b[2]; memset(b, 0xff, sizeof b); return b[1]; }
int one_as_bool(int n) { _Bool b; *(unsigned char *)&b = n != 0; return b; }
//@ requires \valid_read(b);
int received_bool(const _Bool *b) { return *b + *(const unsigned char *)b; }

int dead_beside_freed(int c) {
  int *p;
  {
    int x = 0;
    p = c ? calloc(1, sizeof x) : &x;
    if (c) free(p);
  }
  return c ? 0 : *p;
}

//@ ensures \result == 0;
int through_volatile(void) { int x; int *volatile p = &x; return p == &x; }

/*@ requires \valid(p);
    ensures *p == \old(*p); */
void beside_ghost(int *p) {
  //@ ghost visits = 1;
}

struct lamp { _Bool is_on; char name[3]; };
/*@ requires 0 < n < 99 && \valid(to + (0 .. n - 1)) && \valid(from + (0 .. n - 1));
    requires \separated(to + (0 .. n - 1), from + (0 .. n - 1)); */
int copied_bools(struct lamp *to, struct lamp *from, unsigned n) {
  memcpy(to, from, n > 1 ? n * sizeof *to : sizeof *to);
  ((unsigned char *)from)[1] = 2;
  return to->is_on;
}
//@ requires 0 < n <= 4 && \valid_read(wire + (0 .. 3));
int bools_from_bytes(const char *wire, unsigned n) {
  struct lamp lamp;
  memcpy(&lamp, wire, n);
  return lamp.is_on;
}

//@ ghost int counts[2];
/*@ requires \valid(p) && \valid(*p);
    ensures **p == \old(**p); */
void beside_ghost_array(int **p) {
  //@ ghost counts[1] = 1;
}
//@ assigns counts[0];
void ghost_array_written(void) {
  //@ ghost counts[1] = 1;
}
