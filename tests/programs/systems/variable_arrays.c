// A variable-length array has the length it was given, and dies with its block.
// expect: last proved
// expect: past_end bug memory
// expect: empty bug memory
// expect: unset bug initialized
// expect: dangling bug memory

/*@ requires 0 < n < 100;
    ensures \result == n; */
int last(int n) {
  int a[n];
  n = 0;
  a[sizeof a / sizeof a[0] - 1] = sizeof a / sizeof a[0];
  return a[sizeof a / sizeof a[0] - 1];
}

//@ requires 0 < n < 100;
void past_end(int n) {
  int a[n];
  a[n] = 0;
}

//@ requires 0 <= n < 100;
void empty(int n) { int a[n]; }

//@ requires 1 < n < 100;
int unset(int n) {
  int a[n];
  a[0] = 1;
  return a[1];
}

//@ requires 0 < n < 100;
int dangling(int n) {
  int *p;
  for (;;) {
    int a[n];
    a[0] = 1;
    p = a;
    break;
  }
  return *p;
}
