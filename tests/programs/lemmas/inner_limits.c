// An induction on an outer variable cannot rest on a limit that is quantified further in.
// expect: gap_is_exact proved
// expect: nested_is_exact proved
// expect: too_wide not-proved
// expect: too_wide_upwards not-proved
/*@ logic integer gap(integer a, integer b) = b <= a ? 0 : 1 + gap(a, b - 1);
    logic integer rise(integer a, integer b) = b <= a ? 0 : 1 + rise(a + 1, b);
    lemma nested_is_exact: \forall integer b, c; c == 0 ==>
      \forall integer a; a < b ==> rise(a, b) == b - a + c;
    lemma gap_is_exact: \forall integer a, b; a <= b ==> gap(a, b) == b - a;
*/
/*@ logic integer span(integer a, integer b) = b <= a ? 0 : 2 + span(a, b - 1);
    logic integer climb(integer a, integer b) = b <= a ? 0 : 2 + climb(a + 1, b);
    lemma too_wide: \forall integer b, c; c > 0 ==>
      \forall integer a; a < b ==> span(a, b) == 2 * (b - a) + c;
    lemma too_wide_upwards: \forall integer a, c; c > 0 ==>
      \forall integer b; a < b ==> climb(a, b) == 2 * (b - a) + c;
*/
