// A tuple falls lexicographically, in one function or round a cycle of two.
// expect: count_down_2d proved
// expect: count_down_swapped bug decreases
// expect: f proved
// expect: g proved
// expect: f_single bug decreases
/*@ requires n >= 0 && m >= 0;
    terminates \true;
    decreases n, m;
*/
int count_down_2d(int n, int m) {
  return n == 0 && m == 0 ? 0 : m > 0 ? count_down_2d(n, m - 1) : count_down_2d(n - 1, 2);
}

/*@ requires n >= 0 && m >= 0;
    decreases m, n;
*/
int count_down_swapped(int n, int m) {
  return n == 0 && m == 0 ? 0 : m > 0 ? count_down_swapped(n, m - 1) : count_down_swapped(n - 1, 2);
}

int g(int n);

//@ requires n >= 0; terminates \true; decreases n, 1;
int f(int n) { return n == 0 ? 0 : g(n); }

//@ requires n >= 0; terminates \true; decreases n, 0;
int g(int n) { return n == 0 ? 0 : f(n - 1); }

int g_single(int n);

//@ requires n >= 0; decreases n;
int f_single(int n) { return n == 0 ? 0 : g_single(n); }

//@ requires n >= 0; decreases n;
int g_single(int n) { return n == 0 ? 0 : f_single(n - 1); }
