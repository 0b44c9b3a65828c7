// What GCC 12 only warns of is read, and main may have any parameters.
// expect: warning old-c
// expect: twice proved
// expect: twice_unbounded bug overflow
// expect: calls_later proved
// expect: main bug division
//@ requires 0 <= n <= 9; ensures \result == 2 * n;
twice(n) { return n + n; }

twice_unbounded(n) { return n + n; }

//@ ensures \result == 3;
int calls_later(void) { return later(2); }
int later(int n) { return n / 2 + 2; }

#if !__STDC_HOSTED__
#error the target is hosted
#endif

void main(unsigned a, unsigned b) { a /= b; }
