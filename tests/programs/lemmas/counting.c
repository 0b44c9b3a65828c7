// Lemmas build on earlier ones, and a swap keeps every count.
// expect: tally_splits proved
// expect: tally_witness proved
// expect: exchange proved
// expect: overwrite not-proved
/*@ logic integer tally(int *a, integer from, integer to, integer v) =
      to <= from ? 0 : tally(a, from, to - 1, v) + (a[to - 1] == v ? 1 : 0);

    lemma tally_splits: \forall int *a, integer i, j, k, v;
      i <= j <= k ==> tally(a, i, k, v) == tally(a, i, j, v) + tally(a, j, k, v);
    lemma tally_witness: \forall int *a, integer i, k, v;
      tally(a, i, k, v) > 0 ==> \exists integer j; i <= j < k && a[j] == v;
*/

/*@ requires 0 <= i < n && 0 <= j < n && \valid(a + (0 .. n - 1));
    ensures \forall integer v; tally(a, 0, n, v) == \old(tally(a, 0, n, v));
*/
void exchange(int *a, int n, int i, int j) {
  int kept = a[i];
  a[i] = a[j];
  a[j] = kept;
}

/*@ requires 0 <= i < n && 0 <= j < n && \valid(a + (0 .. n - 1));
    ensures \forall integer v; tally(a, 0, n, v) == \old(tally(a, 0, n, v));
*/
void overwrite(int *a, int n, int i, int j) { a[i] = a[j]; }
