/*@ requires n >= 0 && \valid_read(t + (0 .. n - 1));
    assigns \nothing;
    ensures \result != 0 <==> (\forall integer j; 0 <= j < n ==> t[j] == 0);
*/
int all_zeros(const int *t, int n) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer j; 0 <= j < k ==> t[j] == 0;
      loop variant n - k;
  */
  for (int k = 0; k < n - 1; k++)
    if (t[k] != 0)
      return 0;
  return 1;
}
