// A loop with no loop assigns writes only as far as it has come.
// expect: keeps_neighbour proved
// expect: hits_neighbour bug ensures
// expect: cursor proved
// expect: cursor_too_far not-proved
// expect: fields proved
// expect: fields_both bug ensures
// expect: moving_bound proved
// expect: moving_bound_wrong not-proved
struct point { int x, y; };
struct stack { int size; int items[8]; int guard; };

//@ requires 0 <= n < 1000 && \valid(a + (0 .. n)); ensures a[n] == \old(a[n]);
void keeps_neighbour(int *a, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

//@ requires 0 <= n < 1000 && \valid(a + (0 .. n)); ensures a[n] == \old(a[n]);
void hits_neighbour(int *a, int n) {
  //@ loop invariant 0 <= i <= n + 1;
  for (int i = 0; i <= n; i++)
    a[i] = 0;
}

//@ requires n >= 0 && \valid(a + (0 .. n-1)); assigns a[0 .. n-1];
void cursor(char *a, int n) {
  char *p = a;
  //@ loop invariant a <= p <= a + n;
  while (p < a + n)
    *p++ = 0;
}

//@ requires n > 0 && \valid(a + (0 .. n-1)); assigns a[0 .. n-2];
void cursor_too_far(char *a, int n) {
  char *p = a;
  //@ loop invariant a <= p <= a + n;
  while (p < a + n)
    *p++ = 0;
}

//@ requires n > 0 && \valid(p + (0 .. n-1)); ensures p[0].y == \old(p[0].y);
void fields(struct point *p, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    p[i].x = 0;
}

//@ requires n > 0 && \valid(p + (0 .. n-1)); ensures p[0].y == \old(p[0].y);
void fields_both(struct point *p, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    p[i] = (struct point){0, 0};
}

//@ requires \valid(s) && s->size == 0; ensures s->guard == \old(s->guard);
void moving_bound(struct stack *s) {
  //@ loop invariant 0 <= s->size <= 8; loop assigns s->size, s->items[0 .. s->size - 1];
  while (s->size < 8) {
    s->items[s->size] = 0;
    s->size++;
  }
}

//@ requires \valid(s) && s->size == 0; ensures s->items[7] == \old(s->items[7]);
void moving_bound_wrong(struct stack *s) {
  //@ loop invariant 0 <= s->size <= 8; loop assigns s->size, s->items[0 .. s->size - 1];
  while (s->size < 8) {
    s->items[s->size] = 0;
    s->size++;
  }
}
