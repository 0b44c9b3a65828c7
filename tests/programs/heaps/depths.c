// A walk along a structure that the annotations describe needs no measure.
// flags: --total --timeout 2
// expect: last proved
// expect: drop_all proved
// expect: count proved
// expect: round_trip proved
// expect: stays_put not-proved
// expect: adds_ahead not-proved
// expect: calls_on_itself not-proved
#include <stdlib.h>

struct link { long tag; struct link *next; };

/*@ inductive chain{L}(struct link *p) {
      case none{L}: chain(\null);
      case some{L}: \forall struct link *p; \valid(p) && \freeable(p) && chain(p->next) ==> chain(p);
    }
    predicate upto{L}(struct link *p, struct link *end, integer n) =
      n <= 0 ? p == end : p != end && \valid(p) && upto(p->next, end, n - 1);
*/

//@ requires chain(p) && p != \null;
struct link *last(struct link *p) {
  //@ loop invariant chain(p) && p != \null;
  while (p->next)
    p = p->next;
  return p;
}

//@ requires chain(p);
void drop_all(struct link *p) {
  //@ loop invariant chain(p);
  while (p) {
    struct link *next = p->next;
    free(p);
    p = next;
  }
}

//@ requires chain(p); assigns \nothing;
unsigned count(struct link *p) { return p ? 1 + count(p->next) : 0; }

//@ requires \valid(start) && \exists integer n; upto(start->next, start, n);
void round_trip(struct link *start) {
  //@ loop invariant \exists integer n; upto(p, start, n);
  for (struct link *p = start->next; p != start; p = p->next) {}
}

//@ requires chain(p);
void stays_put(struct link *p) {
  //@ loop invariant chain(p);
  while (p)
    p = p->tag % 9973 == 4242 ? p : p->next;
}

//@ requires chain(p);
void adds_ahead(struct link *p) {
  //@ loop invariant chain(p);
  for (; p; p = p->next) {
    struct link *more = p->tag % 9973 == 4242 ? malloc(sizeof *more) : NULL;
    if (more) {
      *more = *p;
      p->next = more;
    }
  }
}

//@ requires chain(p); assigns \nothing;
unsigned calls_on_itself(struct link *p) {
  return p ? calls_on_itself(p->tag % 9973 == 4242 ? p : p->next) : 0;
}
