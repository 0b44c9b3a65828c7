// Contracts over recursive predicates need no lemma, and a wrong body gets a small input.
// expect: put_first proved
// expect: put_first_loses_rest bug ensures
// expect: drop_second proved
// expect: drop_second_frees_third bug
// expect: last proved
// expect: join proved
// expect: join_keeps_size bug ensures
// expect: leftmost proved
// expect: leftmost_goes_right bug
#include <stdlib.h>

struct item { struct item *link; long weight; };

/*@ predicate items{L}(struct item *p, integer n) =
      n <= 0 ? n == 0 && p == \null : \valid(p) && \freeable(p) && items(p->link, n - 1);
    logic integer total{L}(struct item *p, integer n) =
      n <= 0 ? 0 : p->weight + total(p->link, n - 1);
    logic set<struct item *> nodes{L}(struct item *p, integer n) =
      n <= 0 ? \empty : \union({p}, nodes(p->link, n - 1));
*/

/*@ requires items(rest, n);
    ensures items(\result, n + 1) && total(\result, n + 1) == weight + \old(total(rest, n));
    ensures \subset(\old(nodes(rest, n)), nodes(\result, n + 1)); */
struct item *put_first(struct item *rest, int n, long weight) {
  struct item *p = malloc(sizeof *p);
  if (!p)
    abort();
  *p = (struct item){rest, weight};
  return p;
}

/*@ requires \exists integer n; items(rest, n);
    ensures \forall integer n; items{Pre}(rest, n) ==> items(\result, n + 1); */
struct item *put_first_loses_rest(struct item *rest) {
  struct item *p = malloc(sizeof *p);
  if (!p)
    abort();
  *p = (struct item){rest ? rest->link : NULL, 0};
  return p;
}

/*@ requires n >= 2 && items(p, n);
    ensures items(p, n - 1) && total(p, n - 1) == \old(total(p, n) - p->link->weight); */
void drop_second(struct item *p, int n) {
  struct item *second = p->link;
  p->link = second->link;
  free(second);
}

//@ requires n >= 2 && items(p, n); ensures items(p, n - 1);
void drop_second_frees_third(struct item *p, int n) {
  p->link = p->link->link;
  free(p->link);
}

/*@ requires n >= 1 && items(p, n);
    assigns \nothing;
    ensures \valid(\result) && \result->link == \null; */
struct item *last(struct item *p, int n) {
  //@ loop invariant \exists integer k; k >= 1 && items(p, k); loop assigns p;
  while (p->link)
    p = p->link;
  return p;
}

struct tree { struct tree *left, *right; unsigned size; };

/*@ inductive sized{L}(struct tree *t, integer n) {
      case none{L}: sized(\null, 0);
      case some{L}: \forall struct tree *t, integer a, b;
        \valid(t) && \freeable(t) && sized(t->left, a) && sized(t->right, b) &&
        t->size == a + b + 1 ==> sized(t, a + b + 1);
    }
*/

/*@ requires sized(left, a) && sized(right, b) && a < 1000 && b < 1000;
    ensures \result == \null || sized(\result, a + b + 1); */
struct tree *join(struct tree *left, struct tree *right, unsigned a, unsigned b) {
  struct tree *t = malloc(sizeof *t);
  if (t)
    *t = (struct tree){left, right, a + b + 1};
  return t;
}

/*@ requires sized(left, a) && sized(right, b) && a < 1000 && b < 1000;
    ensures \result == \null || sized(\result, a + b + 1); */
struct tree *join_keeps_size(struct tree *left, struct tree *right, unsigned a, unsigned b) {
  struct tree *t = malloc(sizeof *t);
  if (t)
    *t = (struct tree){left, right, a + 1};
  return t;
}

/*@ requires t != \null && \exists integer n; sized(t, n);
    ensures \result->left == \null; */
struct tree *leftmost(struct tree *t) {
  //@ loop invariant t != \null && \exists integer n; sized(t, n); loop assigns t;
  while (t->left)
    t = t->left;
  return t;
}

/*@ requires t != \null && \exists integer n; sized(t, n);
    ensures \result->left == \null; */
struct tree *leftmost_goes_right(struct tree *t) {
  //@ loop invariant t != \null && \exists integer n; sized(t, n); loop assigns t;
  while (t->left)
    t = t->right;
  return t;
}
