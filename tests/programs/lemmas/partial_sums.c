// What is known of sums and counts over arrays with no lemma, and near misses of it.
// expect: counted proved
// expect: counted_past not-proved
// expect: signed_sum not-proved
// expect: same_tail proved
// expect: same_head not-proved
/*@ logic integer count(int *a, integer n, int v) =
      n <= 0 ? 0 : count(a, n - 1, v) + (a[n - 1] == v ? 1 : 0);
    logic integer sum(int *a, integer n) = n <= 0 ? 0 : sum(a, n - 1) + a[n - 1];
*/

//@ requires 0 <= i < n && a[i] == v; ensures count(a, n, v) >= 1;
void counted(int *a, int i, int n, int v) {}

//@ requires 0 <= i <= n && a[i] == v; ensures count(a, n, v) >= 1;
void counted_past(int *a, int i, int n, int v) {}

//@ requires 0 <= i < n; ensures sum(a, n) >= a[i];
void signed_sum(int *a, int i, int n) {}

/*@ requires 0 <= m <= n && \valid(a + (0 .. n - 1));
    assigns a[0 .. m - 1];
    ensures sum(a, m) == \old(sum(a, m));
*/
void shuffle(int *a, int m, int n);

/*@ requires 0 <= m <= n && \valid(a + (0 .. n - 1));
    ensures sum(a, n) == \old(sum(a, n));
*/
void same_tail(int *a, int m, int n) { shuffle(a, m, n); }

/*@ requires 0 <= k <= m <= n && \valid(a + (0 .. n - 1));
    ensures sum(a, k) == \old(sum(a, k));
*/
void same_head(int *a, int k, int m, int n) { shuffle(a, m, n); }
