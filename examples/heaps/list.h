#include <stdlib.h>

struct node { int key; struct node *next; };

/*@ inductive list{L}(struct node *p, \list<integer> keys) {
      case empty{L}: list(\null, \Nil);
      case node{L}: \forall struct node *p, \list<integer> rest;
        \valid(p) && \freeable(p) && list(p->next, rest) ==> list(p, \Cons(p->key, rest));
    }
*/
