// A function that must terminate needs a variant for each loop, and the variant must fall.
// expect: constant_variant bug
// expect: no_variant bug terminates
// expect: falling_variant proved
// expect: may_run_forever proved
//@ terminates \true;
int constant_variant(void) {
  //@ loop variant 0;
  while (1) {
  }
  return 5;
}

//@ terminates \true;
int no_variant(void) {
  while (1) {
  }
  return 5;
}

//@ terminates \true;
int falling_variant(int n) {
  //@ loop variant n;
  while (n > 0)
    n--;
  return 5;
}

int may_run_forever(void) {
  while (1) {
  }
  return 5;
}
