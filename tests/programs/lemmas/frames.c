// A recursive function keeps its value when other cells change, with no lemma to say so.
// expect: running_totals proved
// expect: write_after proved
// expect: write_inside not-proved
/*@ logic integer total(unsigned char *a, integer from, integer to) =
      from >= to ? 0 : a[from] + total(a, from + 1, to);
    logic integer prefix(long *a, integer n) = n <= 0 ? 0 : prefix(a, n - 1) + a[n - 1];
*/

/*@ requires 0 < n && \valid(a + (0 .. n));
    ensures total(a, 0, n) == \old(total(a, 0, n));
*/
void write_after(unsigned char *a, int n) { a[n] = 1; }

/*@ requires 0 < n && \valid(a + (0 .. n));
    ensures total(a, 0, n) == \old(total(a, 0, n));
*/
void write_inside(unsigned char *a, int n) { a[n - 1] = 1; }

/*@ requires 0 <= n && \valid_read(a + (0 .. n - 1)) && \valid(out + (0 .. n - 1));
    requires \separated(a + (0 .. n - 1), out + (0 .. n - 1));
    requires \forall integer k; 0 <= k <= n ==> -1000000 <= prefix(a, k) <= 1000000;
    assigns out[0 .. n - 1];
    ensures \forall integer k; 0 <= k < n ==> out[k] == prefix(a, k + 1);
*/
void running_totals(long *a, long *out, int n) {
  long sum = 0;
  /*@ loop invariant 0 <= i <= n && sum == prefix(a, i);
      loop invariant \forall integer k; 0 <= k < i ==> out[k] == prefix(a, k + 1);
      loop assigns i, sum, out[0 .. n - 1];
  */
  for (int i = 0; i < n; i++) {
    sum += a[i];
    out[i] = sum;
  }
}
