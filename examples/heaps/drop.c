#include "list.h"

/*@ requires \exists \list<integer> keys; list(p, keys) && \length(keys) >= 2;
    ensures \forall integer a, b, \list<integer> rest;
      list{Pre}(p, \Cons(a, \Cons(b, rest))) ==> list(p, \Cons(a, rest));
*/
void drop_second(struct node *p) {
  struct node *second = p->next;
  p->next = second->next;
#ifdef FREE
  free(FREE);
#endif
}
