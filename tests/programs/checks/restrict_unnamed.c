// What a restrict pointer leads to is not reached by a pointer that a loop or a quantifier finds.
// expect: by_loop not-proved
// expect: by_loop_apart proved
// expect: by_quantifier not-proved
// expect: by_quantifier_apart proved
// expect: after_storing not-proved
// expect: after_storing_apart proved
// expect: member_and_callee not-proved
// expect: member_and_callee_apart proved
// expect: by_walk_apart proved
// expect: by_address not-proved
// expect: by_address_apart proved
// expect: set_if_held proved
// expect: held_and_passed not-proved
// expect: held_and_other proved

static int any_set(int **t) {
  int all = 0;
  for (int i = 0; i < 2; i++) all |= *t[i];
  return all;
}
static int set_and_look(int *restrict p, int **t) { *p = 1; return any_set(t); }
int by_loop(void) { int x, y = 0, *t[] = {&y, &x}; return set_and_look(&x, t); }
int by_loop_apart(void) { int x, y = 0, *t[] = {&y, &y}; return set_and_look(&x, t); }

/*@ requires \valid(p) && \valid_read(t + (0 .. 1));
    requires \forall integer i; 0 <= i < 2 ==> \valid_read(t[i]);
    assigns *p; */
int set_and_read(int *restrict p, int **t) { *p = 1; return *t[1]; }
int by_quantifier(void) { int x = 0, y = 0, *t[] = {&y, &x}; return set_and_read(&x, t); }
int by_quantifier_apart(void) { int x = 0, y = 0, *t[] = {&y, &y}; return set_and_read(&x, t); }

struct ends { int *from, *to; };
static int store_and_read(int *restrict p, struct ends *e) {
  e->to = p;
  *e->to = 2;
  *p = 1;
  int *from = e->from;
  return *from;
}
int after_storing(void) { int x = 0; struct ends e = {&x}; return store_and_read(&x, &e); }
int after_storing_apart(void) { int x = 0, y = 0; struct ends e = {&y}; return store_and_read(&x, &e); }

struct owner { int *restrict own; };
static int look(struct ends *e) { return *e->from; }
static int own_and_look(int *own, int *other) {
  struct owner o = {own};
  struct ends e = {other};
  *o.own = 1;
  return look(&e);
}
int member_and_callee(void) { int x = 0; return own_and_look(&x, &x); }
int member_and_callee_apart(void) { int x = 0, y = 0; return own_and_look(&x, &y); }

static int set_by_address(int *restrict p, int **t) { int *restrict *a = &p; **a = 1; return **t; }
int by_address(void) { int x = 0, *t = &x; return set_by_address(&x, &t); }
int by_address_apart(void) { int x = 0, y = 0, *t = &y; return set_by_address(&x, &t); }

struct node { struct node *next; int *value; };
static int any_in(struct node *n) { int all = 0; for (; n; n = n->next) all |= *n->value; return all; }
static void note_any(int *restrict out, struct node *n) { *out = any_in(n); }
void by_walk_apart(void) { int out, x = 0; struct node n = {0, &x}; note_any(&out, &n); }

struct holder_of_one { int *cell; };
//@ requires \valid(h.cell); assigns *h.cell;
void set_if_held(struct holder_of_one h, int *restrict r) { *h.cell = 1; if (r == h.cell) *r = 2; }
void held_and_passed(void) { int x; set_if_held((struct holder_of_one){&x}, &x); }
void held_and_other(void) { int x, y; set_if_held((struct holder_of_one){&x}, &y); }
