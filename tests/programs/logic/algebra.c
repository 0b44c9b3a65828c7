// Identities that need a choice taken out of a product, an equation solved, or wraps removed.
// expect: sheared proved
// expect: sheared_wrongly not-proved
// expect: modular proved
// expect: narrower_wrap not-proved
// expect: unsolvable not-proved

/*@ lemma sheared: \forall integer a, b, p, q, r, s, x, y, c;
      a == x * p + y * r && b == x * q + y * s && p * s - r * q == 1 ==>
      (c > 0 ? a - b : a) == x * (c > 0 ? p - q : p) + y * (c > 0 ? r - s : r) &&
      (c > 0 ? p - q : p) * s - (c > 0 ? r - s : r) * q == 1; */

//@ requires x * u + y * v == 12 && -99 < x < 99 && -99 < y < 99 && -99 < u < 99 && -99 < v < 99;
void sheared_wrongly(int x, int y, int u, int v, int c) {
  //@ assert (c ? x - y : x) * u + y * (c ? v : v + u) == 12;
}

void modular(unsigned x, unsigned y, unsigned u, unsigned v) {
  unsigned before = x * u + y * v;
  x -= y;
  v += u;
  //@ assert (unsigned)(x * u + y * v) == before;
}

void narrower_wrap(unsigned x, unsigned y, unsigned u) {
  unsigned short sum = (unsigned short)(x + y);
  //@ assert (unsigned)(sum * u) == (unsigned)((x + y) * u);
}

//@ requires x == x * y;
void unsolvable(int x, int y) {
  //@ assert x * y * y == y;
}
