// Annotations count wherever a statement may stand, in macros too, and macros are expanded in them.
// expect: unbraced proved
// expect: unbraced_else bug assert
// expect: after_labels proved
// expect: in_macro proved
// expect: in_macro_second_use bug assert
// expect: redefined proved
// expect: skipped proved
#define POSITIVE(v) /*@ assert v > 0; */
#define COUNT(i, n) /*@ loop invariant 0 <= i <= n; */ for (i = 0; i < n; i++)

//@ ensures \result == (x > 0 ? 1 : 2);
int unbraced(int x) {
  if (x > 0)
    //@ assert x >= 1;
    x = 1;
  else /*@ assert x <= 0; */ /*@ assert x < 1; */
    x = 2;
  return x;
}

void unbraced_else(int x) {
  if (x > 0)
    x = 1;
  else
    //@ assert x < 0;
    x = 2;
}

void after_labels(int x) {
  switch (x) {
  case 1: //@ assert x == 1;
    x = 2;
  before:
    //@ assert x == 2;
    x = 3;
    //@ assert \at(x, before) == 2;
  default: //@ assert x != 1;
  }
}

//@ ensures \result == 5;
int in_macro(void) {
  int k;
  COUNT(k, 5) {}
  POSITIVE(k)
  return k;
}

void in_macro_second_use(void) {
  int a = 1, b = 0;
  POSITIVE(a)
  POSITIVE(b)
}

#define LIMIT 1
#undef LIMIT
#define LIMIT 2

//@ ensures \result == LIMIT;
int redefined(void) { return 2; }

#undef LIMIT

/*@{*/
void skipped(void) {
#if 0
  don't //@ assert (((;
  x = 1 + /*@ ghost 2 */;
#endif
}
/*@}*/
