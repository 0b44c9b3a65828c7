// expect: error not positive
/*@ inductive first(integer n) { case a: \forall integer n; !second(n) ==> first(n); }
    inductive second(integer n) { case b: \forall integer n; first(n) ==> second(n); }
*/
