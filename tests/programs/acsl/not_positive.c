// No predicate holds exactly when it does not.
// expect: error not positive
/*@ inductive liar(integer n) { case flip: \forall integer n; !liar(n) ==> liar(n); } */
