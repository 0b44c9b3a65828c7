// A length has no value on a cycle, so making one proves nothing.
// flags: --timeout 1
// expect: add_second proved
// expect: add_second_swapped not-proved
// expect: measure proved
// expect: ties_a_knot not-proved
#include <limits.h>
#include <stdlib.h>

struct bead { struct bead *next; };

/*@ inductive string{L}(struct bead *p) {
      case none{L}: string(\null);
      case some{L}: \forall struct bead *p; \valid(p) && \freeable(p) && string(p->next) ==> string(p);
    }
    logic integer beads{L}(struct bead *p) = p == \null ? 0 : 1 + beads(p->next);
    predicate is_odd{L}(struct bead *p) = p != \null && !is_odd(p->next);
*/

//@ requires string(p) && p != \null; ensures beads(p) == \old(beads(p)) + 1;
void add_second(struct bead *p) {
  struct bead *bead = malloc(sizeof *bead);
  if (!bead)
    abort();
  bead->next = p->next;
  p->next = bead;
}

//@ requires string(p) && p != \null; ensures beads(p) == \old(beads(p)) + 1;
void add_second_swapped(struct bead *p) {
  struct bead *bead = malloc(sizeof *bead);
  if (!bead)
    abort();
  p->next = bead;
  bead->next = p->next;
}

//@ requires string(p) && beads(p) <= INT_MAX; ensures \result == \old(beads(p));
int measure(struct bead *p) {
  int count = 0;
  //@ loop invariant string(p) && 0 <= count && count + beads(p) == \at(beads(p), Pre);
  for (; p; p = p->next)
    count++;
  return count;
}

//@ requires \valid(p) && key % 7919 == 4000; ensures is_odd(p) && key == 0;
void ties_a_knot(struct bead *p, long key) { p->next = p; }
