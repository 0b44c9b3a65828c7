// A callee's new block is apart from all older memory, and what it frees is dead.
// expect: boxed proved
// expect: uses_box proved
// expect: reads_unset_half bug initialized
// expect: release proved
// expect: after_release not-proved
// expect: other_survives proved
// expect: frees_unlisted not-proved
// expect: chain proved
// expect: reads_untouched_member bug initialized
// expect: reads_written_member proved
// expect: reads_raw_block bug initialized
// expect: reads_cleared_block proved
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

struct pair { int key; long value; };

//@ assigns \nothing; ensures \result == \null || \valid(\result);
struct pair *keyed(void) {
  struct pair *p = malloc(sizeof *p);
  if (p)
    p->key = 1;
  return p;
}

long reads_untouched_member(void) { struct pair *p = keyed(); return p ? p->value : 0; }
int reads_written_member(void) { struct pair *p = keyed(); return p ? p->key : 0; }

//@ assigns \nothing; ensures \result == \null || \valid(\result);
short *raw(void) { return malloc(sizeof(short)); }

//@ assigns \nothing; ensures \result == \null || \valid(\result);
short *cleared(void) { return calloc(1, sizeof(short)); }

int reads_raw_block(void) { short *p = raw(); return p ? *p : 0; }
int reads_cleared_block(void) { short *p = cleared(); return p ? *p : 0; }
