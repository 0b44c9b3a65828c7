// Sets and lists of nodes, and paths that grow at their far end, need no lemma.
// expect: turn_round proved
// expect: turn_round_early bug
// expect: take_out proved
// expect: take_out_one_way not-proved
// expect: is_listed proved
// expect: is_listed_past_one bug
#include <stdlib.h>

struct car { int load; struct car *ahead, *behind; };

/*@ inductive train{L}(struct car *p) {
      case no_car{L}: train(\null);
      case one_more{L}: \forall struct car *p;
        \valid(p) && \freeable(p) && train(p->behind) ==> train(p);
    }
    logic set<struct car *> cars{L}(struct car *p) =
      p == \null ? \empty : \union({p}, cars(p->behind));
    inductive coupled{L}(struct car *p, struct car *ahead, integer n) {
      case last{L}: \forall struct car *ahead; coupled(\null, ahead, 0);
      case inner{L}: \forall struct car *p, *ahead, integer n; \valid(p) && \freeable(p) &&
        p->ahead == ahead && coupled(p->behind, p, n) ==> coupled(p, ahead, n + 1);
    }
    inductive pulls{L}(struct car *p, struct car *q) {
      case itself{L}: \forall struct car *p; pulls(p, p);
      case further{L}: \forall struct car *p, *q; pulls(p, q) && q != \null ==> pulls(p, q->behind);
    }
    inductive loads{L}(struct car *p, \list<integer> s) {
      case no_load{L}: loads(\null, \Nil);
      case a_load{L}: \forall struct car *p, \list<integer> s;
        \valid(p) && loads(p->behind, s) ==> loads(p, \Cons((integer)p->load, s));
    }
*/

//@ requires train(p); ensures train(\result);
struct car *turn_round(struct car *p) {
  struct car *done = NULL;
  //@ loop invariant train(p) && train(done) && \inter(cars(p), cars(done)) == \empty;
  while (p) {
    struct car *rest = p->behind;
    p->behind = done;
    done = p;
    p = rest;
  }
  return done;
}

//@ requires train(p); ensures train(\result);
struct car *turn_round_early(struct car *p) {
  struct car *done = NULL;
  //@ loop invariant train(p) && train(done) && \inter(cars(p), cars(done)) == \empty;
  while (p) {
    struct car *rest = p->behind;
    done = p;
    p->behind = done;
    p = rest;
  }
  return done;
}

/*@ requires coupled(first, \null, n) && pulls(first, car) && car != \null && car != first;
    ensures coupled(first, \null, n - 1);
*/
void take_out(struct car *first, struct car *car, int n) {
  car->ahead->behind = car->behind;
  if (car->behind)
    car->behind->ahead = car->ahead;
  free(car);
}

/*@ requires coupled(first, \null, n) && pulls(first, car) && car != \null && car != first;
    ensures \forall integer m; coupled{Pre}(first, \null, m) ==> coupled(first, \null, m - 1);
*/
void take_out_one_way(struct car *first, struct car *car, int n) {
  car->ahead->behind = car->behind;
  free(car);
}

/*@ requires \exists \list<integer> s; loads(p, s);
    assigns \nothing;
    ensures \forall \list<integer> s; loads(p, s) ==>
      (\result != 0 <==> \exists integer i; 0 <= i < \length(s) && \nth(s, i) == load);
*/
int is_listed(struct car *p, int load) {
  return p && (p->load == load || is_listed(p->behind, load));
}

/*@ requires \exists \list<integer> s; loads(p, s);
    assigns \nothing;
    ensures \forall \list<integer> s; loads(p, s) ==>
      (\result != 0 <==> \exists integer i; 0 <= i < \length(s) && \nth(s, i) == load);
*/
int is_listed_past_one(struct car *p, int load) { return p && is_listed(p->behind, load); }
