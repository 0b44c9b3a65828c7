#include "list.h"

/*@ requires \exists \list<integer> keys; list(top, keys);
    ensures \forall \list<integer> keys; list{Pre}(top, keys) ==> list(\result, \Cons(key, keys));
*/
struct node *push(struct node *top, int key) {
  struct node *fresh = malloc(sizeof *fresh);
  if (!fresh)
    abort();
  fresh->key = key;
  fresh->next = top;
  return fresh;
}

//@ requires \exists \list<integer> keys; list(p, keys);
void free_all(struct node *p) {
  //@ loop invariant \exists \list<integer> keys; list(p, keys);
  while (p) {
    struct node *next = p->next;
    free(p);
    p = next;
  }
}
