// A pointer stays in its array even if a contract ties it to the whole object or to a neighbour.
// expect: as_whole not-proved
// expect: as_neighbour not-proved
// expect: as_itself proved
// expect: either proved
// expect: before_either not-proved
// expect: inside_either proved
// expect: take proved
// expect: past_taken not-proved
// expect: inside_taken proved
// expect: across not-proved
// expect: along proved
// expect: past_varying not-proved
// expect: inside_varying proved
// expect: past_by_parts not-proved
// expect: inside_by_parts proved
// expect: past_as_rows bug memory
// expect: inside_as_rows proved
// expect: past_among_bytes not-proved
// expect: inside_among_bytes proved
// expect: past_variable_row bug memory
// expect: past_variable_element bug memory
// expect: inside_variable_row proved
// expect: by_difference not-proved
// expect: by_set not-proved
// expect: by_block_and_array proved
// expect: unmentioned not-proved
// expect: unmentioned_whole proved
// expect: past_span not-proved
// expect: inside_spans proved
// expect: start_ring proved
// expect: past_ring not-proved
// expect: inside_ring proved
// expect: by_index proved
// expect: past_by_index not-proved
// expect: inside_by_index proved
// expect: neighbour_by_index not-proved
// expect: if_found proved
// expect: placed_elsewhere not-proved
// expect: some_cell proved
// expect: past_some_cell not-proved
// expect: inside_some_cell proved
// expect: past_owned not-proved
// expect: inside_owned proved
// expect: past_some_row not-proved
// expect: inside_some_row proved
// expect: past_subtracted_end not-proved
// expect: span_of proved
// expect: past_returned_span bug memory
// expect: inside_returned_span proved
// expect: moved_span proved
// expect: past_moved_span bug memory
// expect: inside_moved_span proved
// expect: past_own_cursor not-proved
// expect: inside_own_cursor proved
// expect: past_all_cursors not-proved
// expect: inside_all_cursors proved
#include <sys/uio.h>

struct two { int a[2], b[2], *next; };
struct texts { char a[2], b[2]; };

//@ requires \valid(p); assigns \nothing; ensures \result == (int *)p;
int *as_whole(struct two *p) { return p->a; }
//@ requires \valid(p); assigns \nothing; ensures \result == p->a + 2;
int *as_neighbour(struct two *p) { return p->b; }
//@ requires \valid(p); assigns \nothing; ensures &p->a[0] <= \result <= p->a + 2;
int *as_itself(struct two *p) { return p->a + 2; }

/*@ requires \valid(p); assigns \nothing;
    ensures c ==> \result == p->a + 1; ensures !c ==> \result == &p->b[0]; */
int *either(struct two *p, int c) { return c ? p->a + 1 : p->b; }
int before_either(void) { struct two v = {0}; return either(&v, 0)[-1]; }
int inside_either(void) { struct two v = {0}; return either(&v, 0)[1] & either(&v, 1)[-1]; }

//@ requires \valid(p) && &p->a[0] <= p->next < p->a + 2; assigns \nothing; ensures \result == \old(p->next);
int *take(struct two *p) { return p->next; }
int past_taken(void) { struct two v = {0}; v.next = v.a; return take(&v)[2]; }
int inside_taken(void) { struct two v = {0}; v.next = v.a; return take(&v)[1]; }

//@ requires \valid(p) && \valid(last) && p < last; assigns \nothing;
int second(char *p, char *last) { return p[1]; }
int across(void) { struct texts v = {0}; return second(v.a + 1, v.b + 1); }
int along(void) { struct texts v = {0}; return second(v.a, v.a + 1); }

//@ requires \valid(r + (0 .. 1)) && \valid(t + (0 .. 1)) && \forall integer i; 0 <= i < 2 ==> t[i] == &r[i].a[0];
int past_varying(struct two *r, int **t) { return t[1][2]; }
//@ requires \valid(r + (0 .. 1)) && \valid(t + (0 .. 1)) && \forall integer i; 0 <= i < 2 ==> t[i] == &r[i].a[0];
int inside_varying(struct two *r, int **t) { return t[1][1]; }

int past_by_parts(void) { struct texts v; struct iovec o = {v.a, 4}; return readv(0, &o, 1) > 0; }
int inside_by_parts(void) { struct texts v; struct iovec o[] = {{v.a, 2}, {v.b, 2}}; return readv(0, o, 2) > 0; }

static int in_row(int n, int m[][n]) { return m[0][n - 1]; }
int past_as_rows(void) { struct two v = {0}; return in_row(3, (void *)v.a); }
int inside_as_rows(void) { struct two v = {0}; return in_row(2, (void *)v.a); }

static int among_bytes(int i) {
  struct texts v = {0};
  char *both[] = {(char *)&v, v.a};
  return both[1][i];
}
int past_among_bytes(void) { return among_bytes(2); }
int inside_among_bytes(void) { return among_bytes(1); }

static void clear(int *p, int i) { p[i] = 0; }
//@ requires 0 < n < 9;
void past_variable_row(int n) { int m[2][n]; clear(m[0], n); }
//@ requires 0 < n < 9;
void past_variable_element(int n) { int m[2][n]; clear(&m[1][0], -1); }
//@ requires 0 < n < 9;
void inside_variable_row(int n) { int m[2][n]; clear(m[1], n - 1); clear(&m[0][n - 1], 1 - n); }

//@ requires \valid(p); assigns \nothing; ensures \result - (int *)p == 0;
int *by_difference(struct two *p) { return p->a; }
//@ requires \valid(p); assigns \nothing; ensures \result \in {(int *)p};
int *by_set(struct two *p) { return p->a; }
//@ requires \valid(p); assigns \nothing; ensures \base_addr(\result) == \base_addr(p) && \result == &p->a[1];
int *by_block_and_array(struct two *p) { return p->a + 1; }

//@ requires \valid(s); assigns \nothing;
int third_if_first(struct two *s, int *p) { return p == (int *)s ? p[2] : 0; }
int unmentioned(void) { struct two v = {0}; return third_if_first(&v, v.a); }
int unmentioned_whole(void) { struct two v = {0}; return third_if_first(&v, (int *)&v); }

struct span { char *start; int length; };
static void end_span(struct span *s) { s->start[s->length - 1] = 0; }
void past_span(void) { struct texts v; struct span x = {(char *)&v, 4}, y = {v.a, 4}; x = y; end_span(&x); }
void inside_spans(void) { struct texts v; struct span x = {(char *)&v, 4}, y = {v.a, 2}; end_span(&x); end_span(&y); }

/*@ predicate is_ring(struct two *p) =
      \valid(p) && \base_addr(p->next) == \base_addr(p) && 0 <= p->next - &p->a[0] < 2; */
//@ requires \valid(p); assigns p->next; ensures is_ring(p);
void start_ring(struct two *p) { p->next = p->a; }
int past_ring(void) { struct two v = {0}; start_ring(&v); return v.next[2]; }
int inside_ring(void) { struct two v = {0}; start_ring(&v); return v.next[0]; }

/*@ requires \valid(p); assigns \nothing;
    ensures \result == \null || (\base_addr(\result) == \base_addr(p) && \result - &p->a[0] == 1); */
int *by_index(struct two *p) { return p->a[0] ? p->a + 1 : 0; }
int past_by_index(void) { struct two v = {1}; int *q = by_index(&v); return q ? q[1] : 0; }
int inside_by_index(void) { struct two v = {1}; int *q = by_index(&v); return q ? q[-1] : 0; }
//@ requires \valid(p); ensures \base_addr(\result) == \base_addr(p) && \result - &p->a[0] == 3;
int *neighbour_by_index(struct two *p) { return p->b + 1; }

/*@ requires \valid(p);
    ensures \result != \null ==> \base_addr(\result) == \base_addr(p) && &p->a[0] <= \result; */
int *if_found(struct two *p) { return p->a[0] ? p->a : 0; }
//@ requires \valid(p); ensures \base_addr(\result) == \base_addr(p); ensures c ==> \result == &p->a[0];
int *placed_elsewhere(struct two *p, int c) { return p->a; }

//@ predicate owns(struct two *p, int *q) = \exists integer i; 0 <= i < 2 && q == &p->a[i];
//@ requires \valid(p); assigns \nothing; ensures \exists integer i; 0 <= i < 2 && \result == &p->a[i];
int *some_cell(struct two *p) { return p->a; }
int past_some_cell(void) { struct two v = {0}; return some_cell(&v)[2]; }
int inside_some_cell(void) { struct two v = {0}; return *some_cell(&v); }
//@ requires \valid(p) && owns(p, q);
int past_owned(struct two *p, int *q) { return q[1]; }
//@ requires \valid(p) && owns(p, q);
int inside_owned(struct two *p, int *q) { return q[0]; }
//@ requires \valid(m + (0 .. 2)) && \exists integer i, k; 0 <= i < 2 && 0 <= k < 4 && q == &m[i][k];
int past_some_row(int (*m)[4], int *q) { return q[1]; }
//@ requires \valid(m + (0 .. 2)) && \exists integer i, k; 0 <= i < 2 && 0 <= k < 4 && q == &m[i][k];
int inside_some_row(int (*m)[4], int *q) { return q[0]; }

//@ requires \valid(p) && \base_addr(q) == \base_addr(p) && q - &p->a[0] == 2;
int past_subtracted_end(struct two *p, int *q) { /*@ assert q - &p->b[0] == 0; */ return *q; }

//@ requires \valid(t); assigns \nothing; ensures \result.start == &t->a[0];
struct span span_of(struct texts *t) { return (struct span){t->a, 2}; }
int past_returned_span(void) { struct texts v = {0}; return span_of(&v).start[2]; }
int inside_returned_span(void) { struct texts v = {0}; return span_of(&v).start[1]; }

//@ requires \valid(t); assigns \nothing; ensures \result == {s \with .start = &t->a[0]};
struct span moved_span(struct span s, struct texts *t) { s.start = t->a; return s; }
int past_moved_span(void) { struct texts v = {0}; return moved_span((struct span){0}, &v).start[2]; }
int inside_moved_span(void) { struct texts v = {0}; return moved_span((struct span){0}, &v).start[1]; }

/*@ predicate are_rings(struct two *r) = \valid(r + (0 .. 3)) && \forall integer i; 0 <= i < 4 ==>
      \base_addr(r[i].next) == \base_addr(r) && &r[i].a[0] <= r[i].next < &r[i].a[2]; */
//@ requires are_rings(r);
int past_own_cursor(struct two *r) { return r[1].next[1]; }
//@ requires are_rings(r);
int inside_own_cursor(struct two *r) { return r[1].next[0]; }

//@ requires \forall integer i; 0 <= i < 2 ==> \valid_read(r[i].next + (0 .. n)); assigns \nothing;
void read_cursors(struct two *r, int n);
//@ requires are_rings(r);
void past_all_cursors(struct two *r) { read_cursors(r, 1); }
//@ requires are_rings(r);
void inside_all_cursors(struct two *r) { read_cursors(r, 0); }
