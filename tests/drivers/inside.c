// Failures that need an instrumented copy. Each function has one.

//@ requires x != 3;
int picky(int x);

//@ requires 0 <= x < 10;
int calls_picky(int x) { return picky(x + 1); }

//@ requires \valid(p) && 0 <= *p < 10;
void asserts(int *p, int c) {
start:
  if (c)
    //@ assert *p != 4 || \at(*p, start) != 4;
    *p += 1;
  else
    *p = 0;
}

//@ requires 0 <= n < 10;
void breaks_invariant(int n) {
  int i = 0;
  //@ loop invariant 0 <= i <= n + \at(i, LoopEntry);
  do {
    i += 2;
  } while (i <= n + 1);
}

//@ requires 0 <= n < 10 && \valid(t + (0 .. n));
void strays(int *t, int n) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, t[0 .. n - 1];
  */
  for (int i = 0; i < n; i++)
    t[i + 1] = 1;
}

//@ requires 0 <= n < 10;
void stalls(int n) {
  int i = 0;
  /*@ loop invariant 0 <= i <= 2 * n;
      loop variant (2 * n - i) / 2;
  */
  while (i < 2 * n)
    i++;
}

/*@ requires 0 <= n < 10;
    decreases n / 2;
*/
int descends(int n) { return n == 0 ? 0 : descends(n - 1); }

//@ requires 0 <= x < 10;
void haunted(int x) {
  //@ ghost int twice = 2 * x;
  //@ assert twice != 6;
}

//@ ensures \result != 7;
int remembers(void) {
  static int seen;
  int before = seen;
  seen = 1;
  return before;
}

/*@ requires 0 <= n < 10 && \valid(t + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> t[k] == 0;
*/
void weak_loop(int *t, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    t[i] = 0;
}

/*@ requires \valid(p);
    assigns *p;
*/
void set_one(int *p) { *p = 1; }

//@ ensures \result == 1;
int weak_call(void) {
  int x = 0;
  set_one(&x);
  return x;
}

/*@ assigns \nothing;
    ensures \result >= 0;
*/
int sensor(void);

//@ ensures \result < 100;
int weak_declared(void) { return sensor(); }
