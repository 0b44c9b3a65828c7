/*@ predicate sorted(int *t, integer n) =
      \forall integer i, j; 0 <= i <= j < n ==> t[i] <= t[j];
*/

/*@ requires \valid(a) && \valid(b);
    assigns *a, *b;
    ensures *a == \old(*b) && *b == \old(*a);
*/
void swap(int *a, int *b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

/*@ requires n >= 0 && \valid(t + (0 .. n - 1));
    assigns t[0 .. n - 1];
    ensures \forall integer j; 0 <= j < n ==> t[j] == \old(t[n - 1 - j]);
*/
void reverse(int *t, int n) {
  /*@ loop invariant 0 <= i <= n / 2;
      loop invariant \forall integer j; 0 <= j < i || n - i <= j < n ==>
                       t[j] == \at(t[n - 1 - j], Pre);
      loop invariant \forall integer j; i <= j < n - i ==> t[j] == \at(t[j], Pre);
      loop assigns i, t[0 .. n - 1];
      loop variant n - i;
  */
  for (int i = 0; i < n / 2; i++)
    swap(&t[i], &t[n - 1 - i]);
}

/*@ requires n >= 0 && \valid_read(t + (0 .. n - 1)) && sorted(t, n);
    assigns \nothing;
    ensures \result >= 0 ==> \result < n && t[\result] == key;
    ensures \result < 0 ==> \forall integer j; 0 <= j < n ==> t[j] != key;
*/
int search(int *t, int n, int key) {
  int low = 0, high = n;
  /*@ loop invariant 0 <= low <= high <= n;
      loop invariant \forall integer j; 0 <= j < low ==> t[j] < key;
      loop invariant \forall integer j; high <= j < n ==> t[j] > key;
      loop variant high - low;
  */
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (t[middle] == key)
      return middle;
    if (t[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return -1;
}
