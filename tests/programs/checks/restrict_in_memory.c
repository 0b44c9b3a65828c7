// Two restrict members or globals do not reach the same written object.
// expect: add proved
// expect: forwards proved
// expect: calls_apart proved
// expect: calls_overlapping unknown
// expect: members_apart proved
// expect: members_overlapping unknown
// expect: set_in_turn proved
// expect: only_read proved
// expect: globals_apart proved
// expect: globals_overlapping unknown
struct job { int *restrict to; const int *restrict from; int *restrict spare; };

/*@ requires \valid(j) && \valid(j->to + (0 .. n - 1)) && \valid_read(j->from + (0 .. n - 1));
    assigns j->to[0 .. n - 1]; */
void add(struct job *j, int n) {
  /*@ loop invariant 0 <= i;
      loop assigns i, j->to[0 .. n - 1]; */
  for (int i = 0; i < n; i++) j->to[i] = j->from[i];
}
//@ requires \valid(j) && \valid(j->to + (0 .. 3)) && \valid_read(j->from + (0 .. 3));
void forwards(struct job *j) { add(j, 2); }
void calls_apart(void) { int a[4] = {0}; add(&(struct job){a, a + 2}, 2); }
void calls_overlapping(void) { int a[4] = {0}; add(&(struct job){a, a + 1}, 2); }

static int exchange(struct job j) { *j.to = 1; return *j.from; }
int members_apart(void) { int a[2] = {0}; return exchange((struct job){a, a + 1}); }
int members_overlapping(void) { int x = 0; return exchange((struct job){&x, &x}); }
int set_in_turn(void) { int x, y = 0; struct job j; j.to = &x; *j.to = 1; j.from = &y; return *j.from; }
int only_read(void) { int x = 0; struct job j = {&x, &x}; return *j.to + *j.from; }

int *restrict left, *restrict right;
int cells[2];
int globals_apart(void) { left = cells; right = cells + 1; *left = 1; return *right; }
int globals_overlapping(void) { left = cells; right = cells; *left = 1; return *right; }
