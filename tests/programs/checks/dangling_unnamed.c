// A call also answers for the pointers that its callee finds by a loop, a walk or a copy.
// expect: by_loop not-proved
// expect: past_the_loop proved
// expect: by_cursor not-proved
// expect: by_cursor_alive proved
// expect: refilled proved
// expect: after_bulk not-proved
// expect: after_bulk_alive proved
// expect: moved not-proved
// expect: moved_by_bytes not-proved
// expect: moved_alive proved
// expect: by_choice not-proved
// expect: by_choice_alive proved
// expect: beside_predicate not-proved
// expect: beside_predicate_alive proved
// expect: in_use not-proved
// expect: left_over proved
// expect: by_walk not-proved
// expect: by_walk_alive proved
// expect: by_recursion not-proved
// expect: past_the_recursion proved
#include <stdlib.h>
#include <string.h>

struct box { int *held; };

//@ requires \valid(t + (0 .. n - 1)); assigns \nothing;
int has_empty(int **t, int n) {
  //@ loop invariant 0 <= i; loop assigns i;
  for (int i = 0; i < n; i++) if (!t[i]) return 1;
  return 0;
}
int by_loop(void) { int x, *t[2] = {&x, malloc(4)}; free(t[1]); return has_empty(t, 2); }
int past_the_loop(void) { int x, *t[2] = {&x, malloc(4)}; free(t[1]); return has_empty(t, 1); }

//@ requires \valid(t + (0 .. 1)); assigns \nothing;
int next_is_empty(int **t) { t++; return !*t; }
int by_cursor(void) { int *t[2] = {0, malloc(4)}; free(t[1]); return next_is_empty(t); }
void by_cursor_alive(void) { int *t[2] = {0, malloc(4)}; next_is_empty(t); free(t[1]); }

//@ requires \valid(t + (0 .. 1)); assigns t[0 .. 1];
int refill(int **t) {
  for (int i = 0; i < 2; i++) { t[i] = malloc(4); if (!t[i]) return 0; }
  return 1;
}
int refilled(void) { int *t[2] = {0, malloc(4)}; free(t[1]); return refill(t); }

//@ requires \valid(a) && \valid(b); assigns *a;
int clear_other(struct box *a, struct box *b) { memset(a, 0, sizeof *a); return !b->held; }
int after_bulk(void) { struct box a, b = {malloc(4)}; free(b.held); return clear_other(&a, &b); }
int after_bulk_alive(void) { struct box a = {malloc(4)}, b = {0}; free(a.held); return clear_other(&a, &b); }

//@ requires \valid(a) && \valid(b); assigns *a;
int move(struct box *a, struct box *b) { a->held = b->held; return !a->held; }
//@ requires \valid(a) && \valid(b); assigns *a;
int move_bytes(struct box *a, struct box *b) { memmove(a, b, sizeof *a); return !a->held; }
int moved(void) { struct box a, b = {malloc(4)}; free(b.held); return move(&a, &b); }
int moved_by_bytes(void) { struct box a, b = {malloc(4)}; free(b.held); return move_bytes(&a, &b); }
int moved_alive(void) { struct box a = {malloc(4)}, b = {0}; free(a.held); return move(&a, &b); }

//@ requires \valid(a) && \valid(b); assigns \nothing;
int test_one(struct box *a, struct box *b, int c) { struct box *p = a; if (c) p = b; return !p->held; }
int by_choice(void) { struct box a = {malloc(4)}, b = {0}; free(a.held); return test_one(&a, &b, 0); }
void by_choice_alive(void) { struct box a = {malloc(4)}, b = {0}; test_one(&a, &b, 0); free(a.held); }

//@ predicate is_table(int **t) = \valid(t + (0 .. 1));
//@ requires is_table(t) && 0 <= i < 2; assigns \nothing;
int is_empty_at(int **t, int i) { return !t[i]; }
int beside_predicate(void) { int *t[2] = {0, malloc(4)}; free(t[1]); return is_empty_at(t, 1); }
int beside_predicate_alive(void) { int *t[2] = {0, malloc(4)}; free(t[1]); return is_empty_at(t, 0); }

struct stack { int *items[2], count; };
//@ requires \valid(s) && 0 <= s->count <= 2; assigns \nothing;
int has_null(struct stack *s) {
  //@ loop invariant 0 <= i; loop assigns i;
  for (int i = 0; i < s->count; i++) if (!s->items[i]) return 1;
  return 0;
}
int in_use(void) { int x; struct stack s = {{&x, malloc(4)}, 2}; free(s.items[1]); return has_null(&s); }
int left_over(void) { int x; struct stack s = {{&x, malloc(4)}, 1}; free(s.items[1]); return has_null(&s); }

struct node { struct node *next; int *owned, *lent; };
//@ predicate chain(struct node *p) = p == \null || (\valid(p) && chain(p->next));
//@ requires chain(p); assigns \nothing; terminates \false;
int lacks_owned(struct node *p) {
  //@ loop invariant chain(p); loop assigns p;
  for (; p; p = p->next) if (!p->owned) return 1;
  return 0;
}
//@ requires chain(p); assigns \nothing; terminates \false;
int lacks_lent(struct node *p) {
  //@ loop invariant chain(p); loop assigns p;
  for (; p; p = p->next) if (!p->lent) return 1;
  return 0;
}
int by_walk(void) { int x; struct node n = {0, malloc(4), &x}; free(n.owned); return lacks_owned(&n); }
int by_walk_alive(void) { int x; struct node n = {0, malloc(4), &x}; free(n.owned); return lacks_lent(&n); }

//@ requires \valid(t + (0 .. n - 1)) && n >= 0; decreases n; assigns \nothing;
int finds_empty(int **t, int n) { return n > 0 && (!t[0] || finds_empty(t + 1, n - 1)); }
int by_recursion(void) { int x, *t[2] = {&x, malloc(4)}; free(t[1]); return finds_empty(t, 2); }
int past_the_recursion(void) { int x, *t[2] = {&x, malloc(4)}; free(t[1]); return finds_empty(t, 1); }
