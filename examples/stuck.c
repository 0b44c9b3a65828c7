//@ logic integer ramp(integer n, integer slope) = n <= 0 ? 0 : ramp(n - 1, slope) + slope;

#ifdef HELP
//@ lemma closed_form: \forall integer n, slope; n >= 0 ==> ramp(n, slope) == n * slope;
#endif

/*@ requires 0 <= n <= 40000 && 0 <= slope <= 40000;
    ensures \result == ramp(n, slope);
*/
int add_up(int n, int slope) {
  int sum = 0;
  //@ loop invariant 0 <= i <= n && sum == ramp(i, slope);
  for (int i = 0; i < n; i++)
    sum += slope;
  return sum;
}
