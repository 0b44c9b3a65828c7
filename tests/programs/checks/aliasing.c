// An object is accessed with its own type, or one that C allows beside it.
// expect: bits bug memory
// expect: bits_by_attribute proved
// expect: bits_by_union proved
// expect: twin proved
// expect: first_byte proved
// expect: received bug memory
// expect: received_untyped proved
// expect: half_of_member bug memory
// expect: whole_member proved
// expect: downcast proved
// expect: storage proved
// expect: allocated proved
// expect: through_contract bug memory
// expect: by_cursor bug memory
// expect: other_rank bug memory
// expect: through_void bug memory
// expect: through_void_rightly proved
#include <stdint.h>
#include <stdlib.h>

typedef uint32_t __attribute__((may_alias)) any_word;
struct header { uint16_t kind, length; uint32_t id; };
struct base { int kind; };
struct derived { struct base base; float weight; };

uint32_t bits(float f) { return *(uint32_t *)&f; }
uint32_t bits_by_attribute(float f) { return *(any_word *)&f; }
uint32_t bits_by_union(float f) { union { float f; uint32_t u; } both = {f}; return both.u; }
unsigned twin(int x) { return *(unsigned *)&x; }
int first_byte(int x) { return *(unsigned char *)&x; }

//@ requires \valid(p);
void received(int *p) { void *v = p; float *f = v; *f = 1; }
//@ requires \valid((float *)v);
void received_untyped(void *v) { *(float *)v = 1; }
//@ requires \valid_read(h);
int half_of_member(const struct header *h) { return ((const uint16_t *)h)[2]; }
//@ requires \valid_read(h);
int whole_member(const struct header *h) { return ((const uint16_t *)h)[1]; }
//@ requires \valid((struct derived *)b);
void downcast(struct base *b) { ((struct derived *)b)->weight = 1; }

void storage(void) { _Alignas(4) char bytes[8]; *(float *)bytes = 1; }
void allocated(void) { int *p = malloc(8); if (p) *(float *)p = 1; free(p); }

/*@ requires \valid(f);
    assigns *f; */
void set(float *f) { *f = 1; }
void through_contract(void) { int x; set((float *)&x); }

void by_cursor(void) {
  int words[2];
  short *p = (short *)words;
  /*@ loop invariant 0 <= i <= 4 && p == (short *)words + i;
      loop assigns i, p, words[0 .. 1]; */
  for (int i = 0; i < 4; i++)
    *p++ = 0;
}

long long other_rank(long x) { return *(long long *)&x; }

/*@ requires is_float ==> \valid((float *)v);
    requires !is_float ==> \valid((int *)v); */
void zero(void *v, int is_float) { if (is_float) *(float *)v = 0; else *(int *)v = 0; }
void through_void(void) { int x; zero(&x, 1); }
void through_void_rightly(void) { int x; zero(&x, 0); }
