static int count(const int *a, int n, int v) {
  return n == 0 ? 0 : count(a, n - 1, v) + (a[n - 1] == v);
}

/*@ requires n >= 0 && \valid_read(a + (0 .. n - 1));
    ensures 0 <= \result <= n;
*/
int zeros(const int *a, int n) {
  return count(a, n, 0);
}
