// Every member of a recursive function's result must be well defined, not only the first.
// expect: absurd not-proved
// expect: ends proved
struct pair { int a, b; };
/*@ logic struct pair flip(struct pair p) = {p \with .b = flip(p).b == 0 ? 1 : 0};
    logic struct pair last(struct pair p, integer n) = n <= 0 ? p : {p \with .b = last(p, n - 1).b};
    lemma ends: \forall struct pair p; last(p, 1).b == p.b;
    lemma absurd: \forall struct pair p; flip(p).b == 7;
*/
