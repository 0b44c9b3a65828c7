// NaN, the infinities and the two zeros.
// expect: magnitude proved
// expect: magnitude_of_anything bug ensures
// expect: largest proved
// expect: sum_may_overflow bug ensures
// expect: zero_has_a_sign bug ensures
/*@ requires \is_finite(x);
    ensures \is_finite(\result) && \result == \abs(x);
*/
double magnitude(double x) { return x < 0 ? -x : x; }

//@ ensures \is_finite(\result);
double magnitude_of_anything(double x) { return x < 0 ? -x : x; }

/*@ requires 0 < n && \valid_read(a + (0 .. n - 1));
    requires \forall integer k; 0 <= k < n ==> \is_finite(a[k]);
    ensures \forall integer k; 0 <= k < n ==> a[k] <= \result;
*/
double largest(const double *a, int n) {
  double best = a[0];
  /*@ loop invariant 1 <= i <= n && \is_finite(best);
      loop invariant \forall integer k; 0 <= k < i ==> a[k] <= best;
  */
  for (int i = 1; i < n; i++)
    if (a[i] > best)
      best = a[i];
  return best;
}

/*@ requires \is_finite(a) && \is_finite(b);
    ensures \is_finite(\result);
*/
float sum_may_overflow(float a, float b) { return a + b; }

//@ ensures \result == 1;
int zero_has_a_sign(float x) { return x != 0 || 1 / x > 0; }
