// A callee's new block is apart from all older memory, and what it frees is dead.
// expect: boxed proved
// expect: uses_box proved
// expect: reads_unset_half bug initialized
// expect: release proved
// expect: after_release not-proved
// expect: other_survives proved
// expect: frees_unlisted not-proved
// expect: chain proved
#include <stdlib.h>

/*@ assigns \nothing;
    allocates \result;
    ensures \result != \null ==> \fresh(\result, 2 * sizeof(int)) && \result[0] == v;
*/
int *boxed(int v) {
  int *p = malloc(2 * sizeof *p);
  if (p)
    p[0] = v;
  return p;
}

//@ requires \valid(old); ensures *old == \old(*old) && (\result == 0 || \result == 5);
int uses_box(int *old) {
  int *p = boxed(4);
  if (!p)
    return 0;
  p[0]++;
  int v = p[0];
  free(p);
  return v;
}

int reads_unset_half(void) {
  int *p = boxed(4);
  return p ? p[1] : 0;
}

//@ requires \freeable(p); assigns \nothing; frees p;
void release(int *p) { free(p); }

//@ requires \freeable(p) && \valid(p);
int after_release(int *p) {
  release(p);
  return *p;
}

//@ requires \freeable(p) && \valid(q) && \base_addr(p) != \base_addr(q);
int other_survives(int *p, int *q) {
  release(p);
  return *q;
}

//@ requires \freeable(p) && \freeable(q) && p != q; frees p;
void frees_unlisted(int *p, int *q) {
  free(p);
  free(q);
}

struct node { struct node *next; int value; };

//@ ensures \result == \null || \valid(\result);
struct node *chain(int n) {
  struct node *head = NULL;
  //@ loop invariant i >= 0 && (head == \null || \valid(head));
  for (int i = 0; i < n; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node)
      break;
    node->next = head;
    node->value = i;
    head = node;
  }
  return head;
}
