// Each _Bool of an array must hold 0 or 1, and a store may change the bytes around it.
// expect: bad_second_flag not-proved
// expect: good_flags proved
// expect: bad_flag_in_range not-proved
// expect: good_flags_in_range proved
// expect: spoil_second not-proved
// expect: set_second proved
// expect: padding_after_element not-proved
// expect: member_after_element proved
// expect: rest_of_union not-proved
// expect: rest_of_constant not-proved
// expect: rest_of_default proved
// expect: covered_union proved
// expect: fill_cells proved
#include <string.h>

struct flags { _Bool on[3]; };

//@ requires \valid_read(f); assigns \nothing;
int second(const struct flags *f) { return f->on[1]; }

//@ requires n > 0 && \valid_read(on + (0 .. n - 1)); assigns \nothing;
int last(const _Bool *on, int n) { return on[n - 1]; }

int bad_second_flag(void) { struct flags f = {0}; ((char *)&f)[1] = 2; return second(&f); }
int good_flags(void) { struct flags f = {0}; ((char *)&f)[1] = 1; return second(&f); }
int bad_flag_in_range(void) { _Bool on[3] = {0}; ((char *)on)[2] = 2; return last(on, 3); }
int good_flags_in_range(void) { _Bool on[3] = {0}; ((char *)on)[2] = 2; return last(on, 2); }

//@ requires \valid(on + (0 .. 1)); assigns on[0 .. 1];
void spoil_second(_Bool *on) { ((char *)on)[1] = 2; }

//@ requires \valid(on + (0 .. 1)); assigns on[0 .. 1];
void set_second(_Bool *on) { ((char *)on)[1] = 1; }

struct padded { char cells[3]; int after; };

//@ ensures \result == 0;
int padding_after_element(void) {
  struct padded p;
  memset(&p, 0, sizeof p);
  p.cells[1] = 1;
  return ((unsigned char *)&p)[3];
}

//@ ensures \result == 0;
int member_after_element(void) {
  struct padded p;
  memset(&p, 0, sizeof p);
  p.cells[1] = 1;
  return ((unsigned char *)&p)[4];
}

/*@ requires \valid(p);
    assigns p->cells[0 .. 2];
*/
int fill_cells(struct padded *p) {
  /*@ loop invariant 0 <= i <= 3;
      loop assigns i, p->cells[0 .. 2]; */
  for (int i = 0; i < 3; i++)
    p->cells[i] = 1;
  return ((unsigned char *)p)[4];
}

union word { unsigned whole; unsigned char first, all[4]; };

//@ ensures \result == 0;
unsigned rest_of_union(void) { union word w = {0}; w.first = 0; return w.whole; }

//@ ensures \result == 0;
unsigned covered_union(void) { union word w = {0}; w.all[0] = 0; return w.whole; }

static const union { short low; int whole; } partly = {0}, by_default;

//@ ensures \result == 0;
int rest_of_constant(void) { return partly.whole; }

//@ ensures \result == 0;
int rest_of_default(void) { return by_default.whole + partly.low; }
