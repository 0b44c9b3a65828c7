// Bugs that lie beyond a few iterations are still bugs, whatever the invariants leave out.
// expect: after_seven bug ensures
// expect: after_thousands bug ensures
// expect: behind_fixed_loop bug division
//@ requires n >= 0; ensures \result == n;
int after_seven(int n) {
  int count = 0;
  for (int i = 0; i < n; i++)
    count += i != 6;
  return count;
}

//@ requires 0 <= n <= 9000; ensures \result == n;
int after_thousands(int n) {
  int count = 0;
  for (int i = 0; i < n; i++)
    count += i != 7000;
  return count;
}

unsigned behind_fixed_loop(unsigned x) {
  for (int i = 0; i < 40; i++)
    x += 77777;
  return 10 / x;
}
