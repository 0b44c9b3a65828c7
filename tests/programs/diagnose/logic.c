// Definitions, axioms and inductive predicates are evaluated, so failures through them are explained.
// expect: squares_grow bug
// expect: same_everywhere bug
// expect: triple bug ensures
// expect: next_even bug ensures
// expect: skip bug ensures
// expect: ratio unknown
// expect: wrong_ratio bug ensures
// expect: greatest unknown
// expect: through_null unknown
// expect: past_the_end bug ensures
/*@ axiomatic Triple {
      logic integer thrice(integer n);
      axiom base: thrice(0) == 0;
      axiom step: \forall integer n; n > 0 ==> thrice(n) == thrice(n - 1) + 3;
    }

    inductive even(integer n) {
      case zero: even(0);
      case more: \forall integer n; n >= 0 && even(n) ==> even(n + 2);
    }

    lemma squares_grow: \forall integer n; n >= 0 ==> n * n >= 2 * n;
    lemma same_everywhere{A, B}: \forall int *p; \at(*p, A) > 0 ==> \at(*p, B) > 0;
*/

//@ requires 0 <= n <= 100; ensures \result == thrice(n);
int triple(int n) { return n < 4 ? 3 * n : 3 * n + 1; }

//@ requires 0 <= n <= 100 && even(n); ensures even(\result);
int next_even(int n) { return n == 6 ? 9 : n + 2; }

struct link {
  struct link *next;
};

/*@ inductive reaches{L}(struct link *from, struct link *to) {
      case stay{L}: \forall struct link *p; reaches(p, p);
      case move{L}: \forall struct link *p, *q;
        \valid_read(p) && reaches(p->next, q) ==> reaches(p, q);
    }
*/

//@ requires \valid(p); ensures reaches(\result, p);
struct link *skip(struct link *p) { return p->next; }

// A clause with no defined value is not proved, and is no bug either.
//@ requires 0 <= d < 5; ensures \result == 12 / d;
int ratio(int d) { return d == 0 ? 0 : 12 / d; }

//@ requires 0 <= d < 100000; ensures \result == 1200000 / d;
int wrong_ratio(int d) { return d == 0 || 3 * d + 1 == 163000 ? 0 : 1200000 / d; }

//@ ensures \result == \max(1, 0, \lambda integer k; k);
int greatest(void) { return 0; }

//@ requires p == \null; ensures *p == 1;
void through_null(int *p) {}

/*@ requires n > 0 && \valid(t + (0 .. n - 1));
    ensures t[n] == 0;
*/
void past_the_end(int *t, int n) { t[n - 1] = 0; }
