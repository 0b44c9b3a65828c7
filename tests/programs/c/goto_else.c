// A goto from one side of an `if` into its `else` goes forward, however deeply such jumps nest.
// expect: pick proved
// expect: pick_wrong bug ensures
// expect: chain proved

static int sides(int a, int b) {
  int n = 0;
  if (a) {
    n = 1;
    if (b)
      goto shared;
    n += 10;
  } else {
    int extra = 2;
    n = extra;
  shared:
    n += 100;
  }
  return n;
}

//@ ensures \result == (a ? (b ? 101 : 11) : 102);
int pick(int a, int b) { return sides(a, b); }
//@ ensures \result != 11;
int pick_wrong(int a, int b) { return sides(a, b); }

#define IF(n) if (state == n) { goto at##n; } else {
#define AT(n) at##n: return n + 1;
#define TEN(what, n) what(n##0) what(n##1) what(n##2) what(n##3) what(n##4) \
                     what(n##5) what(n##6) what(n##7) what(n##8) what(n##9)
#define END(n) }

//@ ensures \result == (10 <= state < 40 ? state + 1 : 0);
int chain(int state) {
  TEN(IF, 1) TEN(IF, 2) TEN(IF, 3)
  if (0) {
    TEN(AT, 1) TEN(AT, 2) TEN(AT, 3)
  }
  TEN(END, 1) TEN(END, 2) TEN(END, 3)
  return 0;
}
