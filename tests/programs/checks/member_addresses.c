// The address of a member lies in an object, and a pointer to a scalar member stays there.
// expect: member_of_null bug memory
// expect: element_of_null bug memory
// expect: member_past_end bug memory
// expect: first_of_null proved
// expect: member_of_valid proved
// expect: own_offsetof proved
// expect: step_to_next bug memory
// expect: step_in_callee bug memory
// expect: step_from_result bug memory
// expect: step_by_contract bug memory
// expect: step_from_initialiser bug memory
// expect: stored_beside_its_struct bug memory
// expect: row_past_inner_rows bug memory
// expect: stored_beside_next_array bug memory
// expect: step_in_linked_node bug memory
// expect: array_of_one proved
// expect: bytes_from_member proved
// expect: back_to_container proved
// expect: row_past_inner_array bug memory
#include <stddef.h>
#include <string.h>

struct point { int x, y, z; };
struct row { int cells[2]; };
void *kept;

void member_of_null(void) { struct point *p = NULL; kept = &p->y; }
void element_of_null(void) { struct row *r = NULL; kept = &r->cells[1]; }
void member_past_end(void) { static struct point one; struct point *p = &one + 1; kept = &p->y; }
void first_of_null(void) { struct point *p = NULL; kept = &p->x; }

//@ requires \valid(p);
int *member_of_valid(struct point *p) { return &p->z; }

//@ ensures \result == sizeof(int);
size_t own_offsetof(void) { return (size_t)&((struct point *)0)->y; }

void step_to_next(void) { struct point p = {0}; int *x = &p.x; x[1] = 1; }

static void set_second(int *cells) { cells[1] = 1; }
void step_in_callee(void) { struct point p = {0}; set_second(&p.y); }

static int *x_of(struct point *p) { return &p->x; }
int step_from_result(void) { struct point p = {0}; return x_of(&p)[2]; }

//@ requires n > 0 && \valid(cells + (0 .. n - 1)); assigns cells[n - 1];
void set_last(int *cells, int n) { cells[n - 1] = 1; }
void step_by_contract(void) { struct point p = {0}; set_last(&p.x, 3); }
void array_of_one(void) { struct point p = {0}; set_last(&p.y, 1); }

void bytes_from_member(void) {
  struct point p = {0};
  set_last(&p.x, 1);
  memset(&p.y, 0, sizeof p - offsetof(struct point, y));
}

int back_to_container(void) {
  struct point p = {0};
  int *y = &p.y;
  set_last(y, 1);
  return ((struct point *)((char *)y - offsetof(struct point, y)))->z;
}

void row_past_inner_array(void) {
  struct { struct row rows[2]; int after[2]; } table = {0};
  struct row *r = table.rows;
  r[2].cells[0] = 1;
}

struct point origin;
int *const origin_x = &origin.x;
void step_from_initialiser(void) { origin_x[1] = 1; }

void stored_beside_its_struct(void) {
  struct queue { int cells[2], after; struct queue *self; int *next; } q;
  q.self = &q;
  q.next = q.cells;
  q.next[2] = 1;
}

void row_past_inner_rows(void) {
  struct { int rows[2][2], after[2]; } table;
  int (*row)[2] = table.rows;
  row[2][0] = 1;
}

void stored_beside_next_array(void) {
  struct { int low[2], high[2]; } halves;
  int *ends[2] = {halves.low + 2, halves.high};
  *ends[0] = 1;
}

void step_in_linked_node(void) {
  struct node { int value, other; struct node *next; } last = {0}, first = {0, 0, &last};
  int *value = &first.next->value;
  value[1] = 0;
}
