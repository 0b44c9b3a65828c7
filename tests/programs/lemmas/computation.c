// A definition is evaluated on literals, and mutual recursion is found to end.
// expect: tribonacci_thirty proved
// expect: even_or_odd proved
// expect: tribonacci_thirty_wrong not-proved
/*@ logic integer tribonacci(integer n) =
      n <= 1 ? 0 : n == 2 ? 1 : tribonacci(n - 1) + tribonacci(n - 2) + tribonacci(n - 3);
    axiomatic Parity {
      predicate is_even(integer n) = n <= 0 || is_odd(n - 1);
      predicate is_odd(integer n) = n > 0 && is_even(n - 1);
    }
    lemma tribonacci_thirty: tribonacci(30) == 15902591;
    lemma even_or_odd: \forall integer n; n >= 0 ==> is_even(n) || is_odd(n);
    lemma tribonacci_thirty_wrong: tribonacci(30) == 15902592;
*/
