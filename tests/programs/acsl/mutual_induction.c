// flags: --timeout 0.3
// expect: four_is_even proved
// expect: odd_follows_even proved
// expect: parity proved
// expect: three_is_even not-proved
/*@ inductive even(integer n) {
      case zero: even(0);
      case after_odd: \forall integer n; odd(n) ==> even(n + 1);
    }
    inductive odd(integer n) {
      case after_even: \forall integer n; even(n) ==> odd(n + 1);
    }
    lemma four_is_even: even(4);
    lemma odd_follows_even: \forall integer n; odd(n) ==> even(n - 1);
    lemma parity: \forall integer n; even(n) ==> n >= 0 && n % 2 == 0;
    lemma three_is_even: even(3);
*/
