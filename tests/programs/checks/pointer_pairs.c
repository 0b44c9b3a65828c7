// Pointers that are subtracted lie in one array, and structs that are copied do not half overlap.
// expect: two_members bug memory
// expect: two_rows bug memory
// expect: two_scalars bug memory
// expect: two_texts bug memory
// expect: one_array proved
// expect: offsets proved
// expect: through_contract not-proved
// expect: through_contract_inside proved
// expect: half_element not-proved
// expect: whole_element proved
// expect: half_overlap not-proved
// expect: no_overlap proved
// expect: half_overlap_in_callee not-proved
// expect: no_overlap_in_callee proved
// expect: copy proved
// expect: half_overlap_in_union not-proved
// expect: same_in_union proved
#include <stdlib.h>

struct all { int a[2], b[2], x, y; char name[4], rest[4]; };
struct two { int first, second; };

long two_members(void) { struct all v; return v.b - v.a; }
long two_rows(void) { int m[2][2]; return &m[1][1] - &m[0][0]; }
long two_scalars(void) { struct all v; return &v.y - &v.x; }
long two_texts(void) { struct all v; char *p = v.name, *q = v.rest; return q - p; }
long one_array(void) { struct all v; int m[2][2], *p = v.b + 2; return (p - v.b) + (v.b - p) + (&m[2] - m); }

long offsets(void) {
  struct { int n; struct all items[2]; } v;
  char *whole = (char *)&v, *items = (char *)v.items;
  return (v.items[1].name - whole) + (items - (v.items[1].rest + 4)) +
         ((char *)&v.items[0].y - (char *)&v.items[0].x);
}

//@ requires \base_addr(p) == \base_addr(q); assigns \nothing;
long distance(int *p, int *q) { return q - p; }
long through_contract(void) { struct all v; return distance(v.a, v.b + 1); }
long through_contract_inside(void) { struct all v; return distance(v.a, v.a + 2); }

long half_element(void) { int t[4]; return (struct two *)(t + 1) - (struct two *)t; }
long whole_element(void) { int t[4]; return (struct two *)(t + 2) - (struct two *)t; }

static void copy_at(int shift) {
  int *cells = calloc(4, sizeof *cells);
  if (!cells) return;
  struct two *p = (void *)cells, *q = (void *)(cells + shift);
  *p = *q;
  free(cells);
}
void half_overlap(void) { copy_at(1); }
void no_overlap(void) { copy_at(0); copy_at(2); }

//@ requires \valid(p) && \valid(q); assigns *p;
void copy(struct two *p, struct two *q) { *p = *q; }

void half_overlap_in_callee(void) { int *t = calloc(4, 4); if (t) copy((void *)t, (void *)(t + 1)); }
void no_overlap_in_callee(void) { int *t = calloc(4, 4); if (t) copy((void *)t, (void *)(t + 2)); }

union shifted { struct two low; struct { int gap; struct two high; } rest; struct { struct two low; } twin; };
void half_overlap_in_union(void) { union shifted u; struct two *p = &u.low, *q = &u.rest.high; *p = *q; }
void same_in_union(void) { union shifted u; struct two *p = &u.low, *q = &u.twin.low; *p = *q; }
