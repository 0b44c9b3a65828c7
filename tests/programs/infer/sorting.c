// Nested loops whose invariants order an array in ways that the postcondition does not say.
// flags: --infer
// expect: insert_each proved
// expect: insert_each_but_front bug ensures
/*@ requires n >= 0 && \valid(v + (0 .. n-1));
    assigns v[0 .. n-1];
    ensures \forall integer p, q; 0 <= p < q < n ==> v[p] <= v[q];
*/
void insert_each(int *v, int n) {
  for (int i = 1; i < n; i++) {
    int item = v[i], hole = i;
    for (; hole > 0 && v[hole - 1] > item; hole--)
      v[hole] = v[hole - 1];
    v[hole] = item;
  }
}

/*@ requires n >= 0 && \valid(v + (0 .. n-1));
    assigns v[0 .. n-1];
    ensures \forall integer p, q; 0 <= p < q < n ==> v[p] <= v[q];
*/
void insert_each_but_front(int *v, int n) {
  for (int i = 1; i < n; i++) {
    int item = v[i], hole = i;
    for (; hole > 1 && v[hole - 1] > item; hole--)
      v[hole] = v[hole - 1];
    v[hole] = item;
  }
}
