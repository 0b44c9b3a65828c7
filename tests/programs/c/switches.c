// Fall-through, a default in the middle, ranges, and break and continue in a loop.
// expect: classify proved
// expect: classify_falls bug ensures
// expect: in_loop proved
// expect: once proved

/*@ ensures c == 1 || c == 2 ==> \result == 1;
    ensures 10 <= c <= 19 ==> \result == 2;
    ensures c == 5 ==> \result == 4;
    ensures c == 6 ==> \result == 7; */
int classify(unsigned char c) {
  int r = 0;
  switch (c) {
  case 1:
  case 2: r = 1; break;
  default: r = 3; __attribute__((fallthrough));
  case 5: r += 4; break;
  case 10 ... 19: return 2;
  }
  return r;
}

//@ ensures c == 1 ==> \result == 1;
int classify_falls(int c) {
  int r = 0;
  switch (c) {
  case 1: r = 1;
  case 2: r = 2;
  }
  return r;
}

//@ ensures \result == 3;
int in_loop(void) {
  int seen = 0;
  //@ loop invariant 0 <= i <= 4 && seen == (i > 1 ? i - 1 : i);
  for (int i = 0; i < 4; i++) {
    switch (i) {
    case 1: continue;
    case 2: break;
    }
    seen++;
  }
  return seen;
}

//@ ensures \result == (x ? 1 : 2);
int once(int x) {
  int r = 1;
  do {
    if (x)
      continue;
    r = 2;
    break;
  } while (0);
  return r;
}
