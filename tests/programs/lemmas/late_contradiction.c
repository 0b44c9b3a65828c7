// The axioms contradict each other only where the powers outgrow an int.
// expect: warning vacuous
// expect: uses_powers not-proved
/*@ axiomatic Powers {
      logic int power(integer n);
      axiom first: power(0) == 1;
      axiom next: \forall integer n; n > 0 ==> power(n) == 2 * power(n - 1);
    }
*/

//@ ensures \result == power(1);
int uses_powers(void) { return 2; }
