// A lemma about the bytes of an integer is true, and gives a typed function nothing false.
// flags: --target=arm-none-eabi
// expect: low_byte proved
// expect: unrelated not-proved
//@ lemma low_byte{L}: \forall unsigned *p; *(unsigned char *)p == *p % 256;

//@ requires \valid(p) && \valid(c); ensures \result == 1;
int unrelated(unsigned *p, unsigned char *c) { return *p == *c; }
