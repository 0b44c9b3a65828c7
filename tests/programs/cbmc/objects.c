// A fresh range is a whole object to its function, and callers owe as much of that as is used.
// expect: measures proved
// expect: measures_wrongly bug assert
// expect: measures_array proved
// expect: measures_slice not-proved
// expect: hands_on proved
// expect: tells_apart proved
// expect: tells_arrays_apart proved
// expect: tells_halves_apart not-proved
// expect: distance_in_slice proved
// expect: keeps_borrowed proved
// expect: borrows_itself not-proved
// expect: writes_where_tied bug ensures
// expect: keeps_other proved
// expect: keeps_own not-proved
// expect: keeps_neighbour weak call clear
// expect: loops_over_one proved
// expect: loops_over_both bug loop-assigns
// expect: loops_over_tail proved
// expect: loops_before_tail bug loop-assigns
// expect: calls_wide proved
// expect: wide_forgets_other not-proved
#include <assert.h>

#define fresh(p, bytes) __CPROVER_requires(__CPROVER_is_fresh(p, bytes))
#define whole(p) __CPROVER_assigns(__CPROVER_object_whole(p))
#define keeps(cell) __CPROVER_ensures(cell == __CPROVER_old(cell))

void measures(char *p) fresh(p, 4) {
  const char *end = p + 4;
  assert(__CPROVER_OBJECT_SIZE(p) == 4 && __CPROVER_POINTER_OFFSET(end) == 4);
}
void measures_wrongly(char *p) fresh(p, 4) { assert(__CPROVER_OBJECT_SIZE(p) == 5); }
void measures_array(void) { measures((char[4]){0}); }
void measures_slice(void) { measures((char[6]){0} + 2); }
void hands_on(char *p) fresh(p, 4) { measures(p); }

void tells_apart(char *p, char *q) fresh(p, 2) fresh(q, 2) { assert(!__CPROVER_same_object(p, q)); }
void tells_arrays_apart(void) { tells_apart((char[2]){0}, (char[2]){0}); }
void tells_halves_apart(void) {
  char both[4] = {0};
  tells_apart(both, both + 2);
}

void distance(char *p) fresh(p, 2) {
  assert(__CPROVER_POINTER_OFFSET(p + 1) - __CPROVER_POINTER_OFFSET(p) == 1);
}
void distance_in_slice(void) { distance((char[6]){0} + 2); }

void keeps_borrowed(int *p, int *q) fresh(p, sizeof *p) __CPROVER_requires(__CPROVER_r_ok(q))
    __CPROVER_assigns(*p) keeps(*q) { *p = 1; }
void borrows_itself(void) {
  int cell = 0;
  keeps_borrowed(&cell, &cell);
}
void writes_where_tied(int *p, int *q) fresh(p, 2 * sizeof *p)
    __CPROVER_requires(__CPROVER_pointer_in_range_dfcc(p, q, p + 1) && __CPROVER_r_ok(q))
    __CPROVER_assigns(*p) keeps(*q) { *p = 1; }

void clear(char *p) fresh(p, 4) whole(p) { p[0] = 0; }
void keeps_other(char *p, char *q) fresh(p, 4) fresh(q, 4) whole(p) keeps(q[0]) { clear(p); }
void keeps_own(char *p, char *q) fresh(p, 4) fresh(q, 4) whole(p) keeps(p[1]) { clear(p); }
void keeps_neighbour(char *p) fresh(p, 6) whole(p) keeps(p[0]) { clear(p + 1); }

void loops_over_one(char *p, char *q, unsigned n) fresh(p, 4) fresh(q, 4) whole(p) keeps(q[0]) {
  for (unsigned i = 0; i < n; i++)
    __CPROVER_assigns(i) whole(p) p[3] = 1;
}
void loops_over_both(char *p, char *q, unsigned n) fresh(p, 4) fresh(q, 4) whole(p) whole(q) {
  for (unsigned i = 0; i < n; i++)
    __CPROVER_assigns(i) whole(p) p[3] = q[0] = 1;
}
void loops_over_tail(short *p, short *q, unsigned n) fresh(p, 8) fresh(q, 8) whole(p) keeps(q[0])
    keeps(p[1]) {
  for (unsigned i = 0; i < n; i++)
    __CPROVER_assigns(i, __CPROVER_object_from(p + 2)) p[2] = p[3] = 1;
}
void loops_before_tail(short *p, unsigned n) fresh(p, 8) whole(p) {
  for (unsigned i = 0; i < n; i++)
    __CPROVER_assigns(i, __CPROVER_object_from(p + 2)) p[1] = 1;
}

// Nothing says where the object of its pointer ends.
void wide(char *p) __CPROVER_requires(__CPROVER_w_ok(p, 4)) whole(p);
void calls_wide(char *p) fresh(p, 4) whole(p) { wide(p); }
void wide_forgets_other(char *p, char *q) fresh(p, 4) fresh(q, 4) whole(p) keeps(q[0]) { wide(p); }
