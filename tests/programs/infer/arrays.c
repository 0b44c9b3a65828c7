// Quantified facts: written, searched, least, unchanged, and carried from one loop to the next.
// flags: --infer
// expect: negate_all proved
// expect: negate_but_last bug ensures
// expect: last_negative proved
// expect: least proved
// expect: least_skips bug ensures
// expect: through_scratch proved
// expect: shift_left proved
/*@ requires n >= 0 && \valid(v + (0 .. n-1));
    requires \forall integer k; 0 <= k < n ==> -100 <= v[k] <= 100;
    assigns v[0 .. n-1];
    ensures \forall integer k; 0 <= k < n ==> v[k] == -\old(v[k]);
*/
void negate_all(int *v, int n) {
  for (int i = 0; i < n; i++)
    v[i] = -v[i];
}

/*@ requires n >= 0 && \valid(v + (0 .. n-1));
    requires \forall integer k; 0 <= k < n ==> -100 <= v[k] <= 100;
    assigns v[0 .. n-1];
    ensures \forall integer k; 0 <= k < n ==> v[k] == -\old(v[k]);
*/
void negate_but_last(int *v, int n) {
  for (int i = 0; i + 1 < n; i++)
    v[i] = -v[i];
}

/*@ requires n >= 0 && \valid_read(v + (0 .. n-1));
    ensures -1 <= \result < n;
    ensures \result >= 0 ==> v[\result] < 0;
    ensures \forall integer k; \result < k < n ==> v[k] >= 0;
*/
int last_negative(const int *v, int n) {
  int at = n - 1;
  while (at >= 0 && v[at] >= 0)
    at--;
  return at;
}

/*@ requires n > 0 && \valid_read(v + (0 .. n-1));
    ensures \forall integer k; 0 <= k < n ==> \result <= v[k];
    ensures \exists integer k; 0 <= k < n && \result == v[k];
*/
int least(const int *v, int n) {
  int low = v[n - 1];
  for (int i = n - 1; i > 0; i--)
    if (v[i - 1] < low)
      low = v[i - 1];
  return low;
}

/*@ requires n > 0 && \valid_read(v + (0 .. n-1));
    ensures \forall integer k; 0 <= k < n ==> \result <= v[k];
*/
int least_skips(const int *v, int n) {
  int low = v[n - 1];
  for (int i = n - 1; i > 1; i--)
    if (v[i - 1] < low)
      low = v[i - 1];
  return low;
}

/*@ requires 0 <= n <= 16 && \valid(v + (0 .. n-1));
    assigns v[0 .. n-1];
    ensures \forall integer k; 0 <= k < n ==> v[k] == \old(v[n-1-k]);
*/
void through_scratch(int *v, int n) {
  int scratch[16];
  for (int i = 0; i < n; i++)
    scratch[i] = v[i];
  for (int i = 0; i < n; i++)
    v[i] = scratch[n - 1 - i];
}

/*@ requires n > 0 && \valid(v + (0 .. n-1));
    assigns v[0 .. n-2];
    ensures \forall integer k; 0 <= k < n - 1 ==> v[k] == \old(v[k+1]);
*/
void shift_left(int *v, int n) {
  for (int i = 1; i < n; i++)
    v[i - 1] = v[i];
}
