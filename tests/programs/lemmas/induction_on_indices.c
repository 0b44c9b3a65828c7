// Induction on an index, with no recursive definition to follow.
// expect: steps_add_up proved
// expect: root_is_least proved
// expect: steps_add_up_strictly not-proved
// expect: root_is_greatest not-proved
/*@ predicate climbs(int *a, integer n) = \forall integer i; 0 < i < n ==> a[i - 1] <= a[i];
    predicate tree(int *a, integer n) = \forall integer i; 0 < i < n ==> a[(i - 1) / 3] <= a[i];

    lemma steps_add_up: \forall int *a, integer n;
      climbs(a, n) ==> \forall integer i, j; 0 <= i <= j < n ==> a[i] <= a[j];
    lemma root_is_least: \forall int *a, integer n;
      tree(a, n) ==> \forall integer i; 0 <= i < n ==> a[0] <= a[i];

    lemma steps_add_up_strictly: \forall int *a, integer n;
      climbs(a, n) ==> \forall integer i, j; 0 <= i < j < n ==> a[i] < a[j];
    lemma root_is_greatest: \forall int *a, integer n;
      tree(a, n) ==> \forall integer i; 0 <= i < n ==> a[0] >= a[i];
*/
