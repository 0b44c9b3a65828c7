// None of these holds, and no small input shows it: only the prover stands in the way.
// flags: --timeout 0.15
// expect: ring_is_no_list not-proved
// expect: writes_deep_inside not-proved
// expect: lists_may_share not-proved
// expect: endless_has_no_height not-proved
#include <stdlib.h>

struct item { struct item *link; long weight; };

/*@ predicate path{L}(struct item *p, integer n) = n <= 0 || (\valid(p) && path(p->link, n - 1));
    inductive heavy{L}(struct item *p) {
      case end{L}: heavy(\null);
      case more{L}: \forall struct item *p;
        \valid(p) && p->weight > 1000 && p->weight % 977 == 5 && heavy(p->link) ==> heavy(p);
    }
    predicate endless{L}(struct item *p) = \valid(p) && p->weight % 977 == 5 && endless(p->link);
*/

// A path may come back to its start.
//@ requires n == 7919 && path(p, n) && \freeable(p); ensures path(\old(p->link), n - 1);
void ring_is_no_list(struct item *p, int n) { free(p); }

//@ requires heavy(p) && \valid(q) && q != p && (p == \null || q != p->link); ensures heavy(p);
void writes_deep_inside(struct item *p, struct item *q) { q->weight = 0; }

//@ requires heavy(p) && heavy(q) && p != \null && q != \null && p != q; ensures heavy(q);
void lists_may_share(struct item *p, struct item *q) { p->weight = 0; }

//@ requires endless(p); ensures p->link != p;
void endless_has_no_height(struct item *p) {}
