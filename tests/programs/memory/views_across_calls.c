// A callee's contract does not hide that two pointers view one object as two types.
// expect: first_half proved
// expect: write_through_member not-proved
// expect: write_elsewhere proved
// expect: overlapped bug ensures
// expect: both proved
// expect: pass_apart proved
// expect: member_read_back bug ensures
// expect: member_not_read_back proved
// expect: through_number not-proved
// expect: through_other_number proved
union word {
  long whole;
  struct {
    short low, high;
  } halves;
};

//@ requires \valid(w); assigns \nothing; ensures \valid(\result);
short *first_half(union word *w) { return &w->halves.low; }

//@ requires \valid(w); ensures \result == 0;
long write_through_member(union word *w) {
  w->whole = 0;
  *first_half(w) = 1;
  return w->whole;
}

//@ requires \valid(w); ensures \result == 0;
long write_elsewhere(union word *w) {
  long kept = 0;
  *first_half(w) = 1;
  return kept;
}

//@ requires \valid(n) && \valid(c); assigns *n, *c; ensures *n == 0;
void both(int *n, char *c) {
  *n = 0;
  *c = 1;
}

// One of its calls may pass a byte of `*n`, so its proof cannot take them to be apart.
//@ requires \valid(n) && \valid(c); assigns *n, *c; ensures *n == 0;
void overlapped(int *n, char *c) {
  *n = 0;
  *c = 1;
}

//@ requires \valid(p) && \valid(q) && \valid(*q); ensures \result == 0;
int pass_overlapping(char **p, char **q) {
  int x = 5;
  *p = (char *)&x;
  overlapped(&x, *q);
  return x;
}

//@ requires \valid(c); ensures \result == 0;
int pass_apart(char *c) {
  int x = 5;
  *(char *)&x = 1;
  both(&x, c);
  return x;
}

//@ requires \valid(slot) && \valid(same) && \valid(*same); ensures \result == 1;
long member_read_back(short **slot, short **same) {
  union word w;
  short *old = *slot;
  w.whole = 1;
  *slot = &w.halves.low;
  **same = 2;
  *slot = old;
  return w.whole;
}

//@ requires \valid(slot) && \valid(*slot); ensures \result == 1;
long member_not_read_back(short **slot) {
  union word w;
  w.whole = 1;
  **slot = 2;
  return w.whole;
}

//@ requires \valid(cell) && \valid((char *)address); ensures *cell == 0;
void through_number(int *cell, unsigned long address) { *cell = 0; *(char *)address = 1; }

void pass_number(void) { int cell; through_number(&cell, (unsigned long)&cell); }

/*@ requires \valid(cell) && \valid((char *)address) && \separated(cell, (char *)address);
    ensures *cell == 0; */
void through_other_number(int *cell, unsigned long address) { *cell = 0; *(char *)address = 1; }

void pass_other_number(void) { int cell; char c; through_other_number(&cell, (unsigned long)&c); }
