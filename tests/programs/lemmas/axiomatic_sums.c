// Induction over a function that only axioms describe.
// expect: weight_splits proved
// expect: weight_skips not-proved
/*@ axiomatic Weight {
      logic integer weight{L}(int *a, integer from, integer to) reads a[from .. to - 1];
      axiom weight_none{L}: \forall int *a, integer from, to;
        to <= from ==> weight(a, from, to) == 0;
      axiom weight_more{L}: \forall int *a, integer from, to;
        from < to ==> weight(a, from, to) == weight(a, from, to - 1) + a[to - 1];
    }
    lemma weight_splits{L}: \forall int *a, integer from, middle, to; from <= middle <= to ==>
      weight(a, from, to) == weight(a, from, middle) + weight(a, middle, to);
    lemma weight_skips{L}: \forall int *a, integer from, middle, to; from <= middle <= to ==>
      weight(a, from, to) == weight(a, from, middle) + weight(a, middle + 1, to);
*/
