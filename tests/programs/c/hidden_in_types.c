// What a type says beyond its layout, and how long a compound literal lives.
// expect: length_changes unsupported
// expect: length_divides bug division
// expect: length_plain proved
// expect: cast_calls unsupported
// expect: cast_plain proved
// expect: static_length unsupported
// expect: literal_length unsupported
// expect: drops_volatile unsupported
// expect: address_of_volatile proved
// expect: loads_anywhere proved
// expect: stores_anywhere proved
// expect: loads_past_end bug memory
// expect: forgets_unaligned bug memory
// expect: over_aligned bug memory
// expect: half_overlaps bug memory
// expect: apart_in_union proved
// expect: after_branch bug memory
// expect: after_loop bug memory
// expect: after_switch bug memory
// expect: within_branch proved
// expect: from_the_step proved
// expect: in_framed_loop proved
// expect: in_framed_statement proved
// expect: frame_still_holds not-proved
int length_changes(int n, int (*rows)[n = 2]) { return n; }
int length_divides(int n, int a[8 / n]) { return n; }
int length_plain(int n, int a[n]) { return n; }
int cast_calls(int n) { return (int (*)[++n])0 != 0; }
int cast_plain(void) { int n = 2; return (int (*)[n])0 != 0; }
int static_length(int n) { static int (*rows)[n = 1]; return n; }
int literal_length(int n) { (void)(int (*)[n = 1]){0}; return n; }

static volatile int flag;
int drops_volatile(void) { return *(int *)&flag; }
int address_of_volatile(void *p) { return p == (void *)&flag; }

typedef unsigned short __attribute__((aligned(1), may_alias)) loose;
typedef int __attribute__((aligned(8))) strict;
//@ requires \valid_read(b + (0 .. 4));
unsigned loads_anywhere(const char *b) { const loose *p = (const loose *)(b + 1); return p[0] ^ *&p[1]; }
//@ ensures \result == 1;
int stores_anywhere(void) { unsigned char b[3] = {0}; *(loose *)(b + 1) = 0x0101; return b[2]; }
unsigned loads_past_end(void) { char b[2] = {0}; return *(loose *)(b + 1); }
unsigned forgets_unaligned(void) { char b[4] = {0}; return *(unsigned short *)(loose *)(b + 1); }
int over_aligned(void) { _Alignas(8) int a[2] = {0}; strict *p = a + 1; return *p; }

struct pair { int a, b; };
union shifted { struct pair low; struct { int pad; struct pair middle, high; } up; };
void half_overlaps(void) { union shifted u = {.up = {0}}; u.low = u.up.middle; }
void apart_in_union(void) { union shifted u = {.up = {0}}; u.low = u.up.high; }

int after_branch(void) { int *p; if (!(p = &(int){1})) return 0; return *p; }
int after_loop(void) { int *p; while (!(p = &(int){1})) {} return *p; }
int after_switch(void) { int *p; switch (*(p = &(int){1})) {} return *p; }
int within_branch(void) { int *p; if ((p = &(int){1})) return 1 / *p; return 0; }
int from_the_step(void) { for (int *p = &(int){1}; *p;) return 1 / *p; return 0; }

static int get(const int *p) { return *p; }
void in_framed_loop(unsigned n) {
  //@ loop assigns i;
  for (unsigned i = 0; get(&(int){i < n}); i++) {}
}
int in_framed_statement(int n) {
  //@ assigns n;
  n = get(&(int){1});
  return n;
}
void frame_still_holds(int n) {
  //@ loop assigns \nothing;
  while (get(&(int){n > 0})) n--;
}
