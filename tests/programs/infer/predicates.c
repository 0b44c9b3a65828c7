// The user's own definitions, cut down to the part that is done, beside a written invariant.
// flags: --infer
// expect: all_small proved
// expect: all_small_but_first bug ensures
// expect: tally proved
// expect: clip_backwards proved
/*@ predicate small(int *v, integer n) = \forall integer k; 0 <= k < n ==> v[k] < 10;
    logic integer ones(int *v, integer n) = n <= 0 ? 0 : ones(v, n - 1) + (v[n-1] == 1 ? 1 : 0);
*/

/*@ requires n >= 0 && \valid_read(v + (0 .. n-1));
    ensures \result <==> small(v, n);
*/
int all_small(int *v, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    if (v[i] >= 10)
      return 0;
  return 1;
}

/*@ requires n >= 0 && \valid_read(v + (0 .. n-1));
    ensures \result <==> small(v, n);
*/
int all_small_but_first(int *v, int n) {
  for (int i = 1; i < n; i++)
    if (v[i] >= 10)
      return 0;
  return 1;
}

/*@ requires n >= 0 && \valid_read(v + (0 .. n-1));
    ensures \result == ones(v, n);
*/
int tally(int *v, int n) {
  int seen = 0;
  for (int i = 0; i < n; i++)
    seen += v[i] == 1;
  return seen;
}

/*@ requires n >= 0 && \valid(v + (0 .. n-1));
    assigns v[0 .. n-1];
    ensures small(v, n);
*/
void clip_backwards(int *v, int n) {
  for (int i = n; i > 0; i--)
    if (v[i - 1] >= 10)
      v[i - 1] = 9;
}
