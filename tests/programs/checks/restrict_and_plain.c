// What is written through a restrict member, global or local is not reached in any other way.
// expect: with_contract not-proved
// expect: with_contract_apart proved
// expect: inlined not-proved
// expect: inlined_apart proved
// expect: based_on_member proved
// expect: by_name not-proved
// expect: local_by_name not-proved
// expect: local_by_pointer not-proved
// expect: local_then_name proved
// expect: two_callees not-proved
// expect: two_callees_apart proved
struct holder {
  int *restrict cell;
};
int *restrict first, *restrict second;

//@ requires \valid(h) && \valid(h->cell) && \valid(other); assigns *h->cell, *other;
void stated(struct holder *h, int *other) {
  *h->cell = 1;
  *other = 2;
}

static void unstated(struct holder *h, int *other) {
  *h->cell = 1;
  *other = 2;
}

void with_contract(void) { int x; struct holder h = {&x}; stated(&h, &x); }
void with_contract_apart(void) { int x, y; struct holder h = {&x}; stated(&h, &y); }
void inlined(void) { int x; struct holder h = {&x}; unstated(&h, &x); }
void inlined_apart(void) { int x, y; struct holder h = {&x}; unstated(&h, &y); }
void based_on_member(void) { int x; struct holder h = {&x}; unstated(&h, h.cell); }

int by_name(void) { int x; struct holder h = {&x}; *h.cell = 1; x = 2; return *h.cell; }
int local_by_name(void) { int x; int *restrict p = &x; *p = 1; x = 2; return *p; }
int local_by_pointer(void) { int x, *q = &x; int *restrict p = &x; *p = 1; *q = 2; return *p; }
int local_then_name(void) { int x; { int *restrict p = &x; *p = 1; } return x; }

static void set_first(void) { *first = 1; }
static void set_second(void) { *second = 2; }
static int a, b;
void two_callees(void) { first = &a; second = &a; set_first(); set_second(); }
void two_callees_apart(void) { first = &a; second = &b; set_first(); set_second(); }
