// Induction follows a definition's own recursion, and needs a true base case.
// expect: squares_closed proved
// expect: squares_closed_off_by_one not-proved
// expect: halvings_few proved
// expect: halvings_fewer not-proved
// expect: accumulator_adds proved
// expect: accumulator_is_lost not-proved
/*@ logic integer squares(integer n) = n <= 0 ? 0 : squares(n - 1) + n * n;
    logic integer halvings(integer n) = n <= 1 ? 0 : 1 + halvings(n / 2);
    logic integer gather(integer n, integer sum) = n <= 0 ? sum : gather(n - 1, sum + 2);

    lemma squares_closed: \forall integer n; n >= 0 ==> 6 * squares(n) == n * (n + 1) * (2 * n + 1);
    lemma halvings_few: \forall integer n; n >= 1 ==> 0 <= halvings(n) < n;
    lemma accumulator_adds: \forall integer n, sum; n >= 0 ==> gather(n, sum) == sum + 2 * n;

    lemma squares_closed_off_by_one:
      \forall integer n; n >= 0 ==> 6 * squares(n) == n * (n + 1) * (2 * n + 1) + 6;
    lemma halvings_fewer: \forall integer n; n >= 0 ==> halvings(n) < n;
    lemma accumulator_is_lost: \forall integer n, sum; n >= 0 ==> gather(n, sum) == 2 * n;
*/
