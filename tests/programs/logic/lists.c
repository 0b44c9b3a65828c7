// expect: rotation proved
// expect: reversed_is_same not-proved
// expect: pair proved
// expect: pair_swapped not-proved
/*@ lemma rotation: \forall \list<integer> l, integer x;
      \length(\Cons(x, l)) == \length(l ^ [| x |]) && \nth(\Cons(x, l), 0) == x;
    lemma reversed_is_same: [| 1, 2 |] == [| 2, 1 |];
    logic \list<integer> cells(int *p) = [| p[0], p[1] |];
*/

/*@ requires \valid(p + (0 .. 1));
    ensures cells(p) == ([| v |] *^ 2) && v \in cells(p);
*/
void pair(int *p, int v) { p[0] = p[1] = v; }

/*@ requires \valid(p + (0 .. 1));
    ensures cells(p) == [| a, b |];
*/
void pair_swapped(int *p, int a, int b) {
  p[0] = b;
  p[1] = a;
}
