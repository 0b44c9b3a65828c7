// What a restrict member leads to is not also reached in another way.
// expect: beside_global not-proved
// expect: beside_block not-proved
// expect: beside_parameter not-proved
// expect: beside_loaded not-proved
// expect: two_structs not-proved
// expect: through_contract not-proved
// expect: local_beside_block not-proved
// expect: local_beside_parameter not-proved
// expect: after_callee not-proved
// expect: through_copy not-proved
// expect: two_elements not-proved
// expect: local_by_contract proved
// expect: parameter_beside_loaded not-proved
// expect: parameter_beside_number not-proved
// expect: parameter_beside_argument not-proved
// expect: parameter_beside_filled not-proved
// expect: loaded_by_contract not-proved
// expect: parameters_apart proved
// expect: number_apart proved
// expect: based_copy proved
// expect: two_blocks proved
// expect: two_apart proved
// expect: apart_by_contract proved
#include <stdlib.h>
#include <string.h>

struct owner { int *restrict cell; };
struct viewer { int *cell; };
int global, other;

void beside_global(void) { struct owner o = {&global}; *o.cell = 1; global = 2; }

void beside_block(void) {
  int *block = malloc(sizeof(int));
  struct owner o = {block};
  if (block) {
    *o.cell = 1;
    *block = 2;
  }
}

//@ requires \valid(p);
void beside_parameter(int *p) { struct owner o = {p}; *o.cell = 1; *p = 2; }

static void set_both(struct owner *o, struct viewer *v) { *o->cell = 1; *v->cell = 2; }
void beside_loaded(void) { set_both(&(struct owner){&global}, &(struct viewer){&global}); }

static void set_two(struct owner *a, struct owner *b) { *a->cell = 1; *b->cell = 2; }
void two_structs(void) { set_two(&(struct owner){&global}, &(struct owner){&global}); }

void two_apart(void) {
  struct owner a = {&global}, b = {&other};
  set_two(&a, &b);
  set_two(&a, &a);
}

//@ requires \valid(o) && \valid(o->cell) && \valid(p); assigns *o->cell, *p;
void set_with(struct owner *o, int *p) { *o->cell = 1; *p = 2; }
void through_contract(void) { struct owner o = {&global}; set_with(&o, &global); }
void apart_by_contract(void) { struct owner o = {&global}; set_with(&o, &other); }

void based_copy(void) { struct owner o = {&global}; int *copy = o.cell; *o.cell = 1; *copy = 2; }

void two_blocks(void) {
  int *block = malloc(sizeof(int));
  struct owner o = {malloc(sizeof(int))};
  if (block && o.cell) {
    *o.cell = 1;
    *block = 2;
  }
}

void local_beside_block(void) {
  int *block = malloc(sizeof(int)), *restrict p = block;
  if (block) {
    *p = 1;
    *block = 2;
  }
}

//@ requires \valid(q);
void local_beside_parameter(int *q) { int *restrict p = q; *p = 1; *q = 2; }

/*@ requires 0 <= i < n && \valid(to + (0 .. n - 1)) && \valid_read(from + (0 .. n - 1));
    requires \separated(to + (0 .. n - 1), from + (0 .. n - 1));
*/
void local_by_contract(int *to, const int *from, int i, int n) { int *restrict p = to; p[i] = from[i]; }

static void set_one(struct owner *o) { *o->cell = 1; }
void after_callee(void) { struct owner o = {&global}; set_one(&o); global = 2; }
void through_copy(void) { struct owner o = {&global}; int *copy = o.cell; *copy = 1; global = 2; }
void two_elements(void) { struct owner o[2] = {{&global}, {&global}}; *o[0].cell = *o[1].cell + 1; }

static void with_loaded(int *restrict p, int **q) { *p = 1; **q = 2; }
static int with_number(int *restrict p, long q) { *p = 1; return *(int *)q; }
static int with_argument(int *restrict p) { *p = 1; return abs(global % 2); }
static int with_filled(int *restrict p) { memset(&global, 0, sizeof global); return *p; }

//@ requires \valid(p) && \valid(q) && \valid(*q); assigns *p;
int with_contract(int *restrict p, int **q) { *p = 1; return **q; }

void parameter_beside_loaded(void) { int x, *q = &x; with_loaded(&x, &q); }
void parameter_beside_number(void) { int x; with_number(&x, (long)&x); }
void parameter_beside_argument(void) { with_argument(&global); }
void parameter_beside_filled(void) { with_filled(&global); }
void loaded_by_contract(void) { int x = 0, *q = &x; with_contract(&x, &q); }

void parameters_apart(void) {
  int x = 0, y = 0, *q = &y;
  with_loaded(&x, &q);
  with_argument(&x);
  with_filled(&x);
  with_contract(&x, &q);
}

void number_apart(void) { int x, y = 0; with_number(&x, (long)&y); }
