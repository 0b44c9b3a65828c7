// Without strict aliasing only restrict is left.
// flags: -fno-strict-aliasing
// expect: bits proved
// expect: same bug memory
//@ ensures \result == 0x3f800000;
unsigned bits(void) { float f = 1; return *(unsigned *)&f; }

static void both(int *restrict a, int *restrict b) { *a = *b; }
void same(void) { int x = 0; both(&x, &x); }
