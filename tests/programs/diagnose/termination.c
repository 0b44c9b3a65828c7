// A state that comes back is a bug. A loop or callee that only lacks a promise to end is weak.
// expect: cycle bug terminates
// expect: ping bug terminates
// expect: no_variant weak loop
// expect: waits weak call wait_for
// expect: stalls bug variant
// expect: with_variant proved
//@ terminates \true;
void cycle(unsigned char at) {
  while (at != 5)
    at += 2;
}

//@ terminates \true;
int ping(int side) { return side == 2 ? 0 : ping(!side); }

//@ terminates \true;
void no_variant(unsigned n) {
  while (n > 0)
    n--;
}

//@ terminates \true;
void with_variant(unsigned n) {
  //@ loop variant n;
  while (n > 0)
    n--;
}

//@ terminates device != 0; assigns \nothing;
void wait_for(int device);

//@ terminates \true;
void waits(int device) { wait_for(device); }

void stalls(unsigned n) {
  //@ loop variant n;
  while (n > 0)
    n -= n % 2;
}
