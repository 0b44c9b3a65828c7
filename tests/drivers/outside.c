// Bugs that a driver shows against this very file. FIXED mends each of them.
#include <stdlib.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif

typedef struct {
  short x, y;
} Point;
struct box {
  Point corner;
  unsigned flags : 3;
  struct box *next;
};
int counter;

/*@ logic integer total(int *t, integer n) = n <= 0 ? 0 : total(t, n - 1) + t[n - 1]; */

/*@ requires \valid(a) && \valid(b);
    ensures *a == \old(*b) && *b == \old(*a);
*/
void swap(unsigned *a, unsigned *b) {
  if (PICK(1, a != b)) {
    *a ^= *b;
    *b ^= *a;
    *a ^= *b;
  }
}

/*@ requires \valid_read(t + (0 .. 2)) && \forall integer k; 0 <= k < 3 ==> 0 <= t[k] < 9;
    ensures \result == total(t, 3);
*/
int sum_three(const int *t) { return t[0] + t[1] + t[PICK(1, 2)]; }

/*@ requires \valid(b) && \valid(b->next) && b->flags == 5 && p.y == 7;
    ensures \result == b->next->corner.y + p.y + b->flags;
*/
int reach(struct box *b, Point p) { return b->next->corner.PICK(x, y) + p.y + b->flags; }

/*@ requires \valid(p) && \separated(p, &counter);
    assigns *p;
*/
void clear(int *p) {
  *p = 0;
  PICK(counter = 0, );
}

//@ requires 0 < n < 100 && \valid_read(t + (0 .. n - 1));
int last(const int *t, int n) { return t[PICK(n, n - 1)]; }

int next(int x) { return PICK(x + 1, x < 100 ? x + 1 : x); }

int sign(int x) {
  int result PICK(, = 0);
  if (x > 0)
    result = 1;
  return result;
}

int *boxed(int x) {
  int *p = malloc(sizeof *p);
  if (PICK(1, p))
    *p = x;
  return p;
}

int __VERIFIER_nondet_int(void);
//@ ensures \result != 41;
int draw(void) {
  int x = __VERIFIER_nondet_int();
  return PICK(x, x == 41 ? 0 : x);
}
