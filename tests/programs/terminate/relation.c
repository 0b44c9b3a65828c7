// `for R` replaces "falls" by R(before, after).
// expect: climb proved
// expect: sink bug variant
//@ predicate nearer_ten(integer before, integer after) = before < after <= 10;

//@ terminates \true;
void climb(int n) {
  //@ loop variant n for nearer_ten;
  while (n < 10)
    n++;
}

void sink(int n) {
  //@ loop variant n for nearer_ten;
  while (n > 0)
    n--;
}
