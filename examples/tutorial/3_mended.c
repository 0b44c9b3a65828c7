/*@ requires n > 0 && \valid_read(t + (0 .. n - 1));
    assigns \nothing;
    ensures \forall integer j; 0 <= j < n ==> t[j] <= \result;
    ensures \exists integer j; 0 <= j < n && t[j] == \result;
*/
int largest(const int *t, int n) {
  int best = t[0];
  /*@ loop invariant 1 <= i <= n;
      loop invariant \exists integer j; 0 <= j < i && t[j] == best;
  */
  for (int i = 1; i < n; i++)
    if (t[i] > best)
      best = t[i];
  return best;
}
