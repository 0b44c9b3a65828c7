// Lemmas by induction on a recursive definition and on an inductive predicate.
// expect: odd_sum proved
// expect: odd_sum_wrong bug
// expect: multiple_remainder proved
// expect: multiple_of_six not-proved
/*@ logic integer odds(integer n) = n <= 0 ? 0 : odds(n - 1) + 2 * n - 1;
    lemma odd_sum: \forall integer n; n >= 0 ==> odds(n) == n * n;
    lemma odd_sum_wrong: \forall integer n; n >= 0 ==> odds(n) <= 3 * n;

    inductive multiple(integer n) {
      case none: multiple(0);
      case more: \forall integer n; multiple(n) ==> multiple(n + 3);
    }
    lemma multiple_remainder: \forall integer n; multiple(n) ==> n >= 0 && n % 3 == 0;
    lemma multiple_of_six: \forall integer n; multiple(n) ==> n % 6 == 0;
*/
