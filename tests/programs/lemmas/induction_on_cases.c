// An inductive predicate is the least one that meets its cases.
// expect: payable_is_natural proved
// expect: seven_is_not_payable proved
// expect: eleven_is_payable proved
// expect: payable_is_odd not-proved
// expect: eight_is_not_payable not-proved
/*@ inductive payable(integer n) {
      case nothing: payable(0);
      case three: \forall integer n; payable(n) ==> payable(n + 3);
      case five: \forall integer n; payable(n) ==> payable(n + 5);
    }
    lemma payable_is_natural: \forall integer n; payable(n) ==> n >= 0;
    lemma seven_is_not_payable: !payable(7);
    lemma eleven_is_payable: payable(11);

    lemma payable_is_odd: \forall integer n; payable(n) && n > 0 ==> n % 2 == 1;
    lemma eight_is_not_payable: !payable(8);
*/
