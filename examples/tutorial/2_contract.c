/*@ requires n > 0 && \valid_read(t + (0 .. n - 1));
    assigns \nothing;
    ensures \forall integer j; 0 <= j < n ==> t[j] <= \result;
    ensures \exists integer j; 0 <= j < n && t[j] == \result;
*/
int largest(const int *t, int n) {
  int best = 0;
  for (int i = 0; i < n; i++)
    if (t[i] > best)
      best = t[i];
  return best;
}
