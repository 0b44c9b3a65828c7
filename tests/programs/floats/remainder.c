// The remainder of fmod is exact.
// expect: third proved
// expect: wrong_third bug ensures
#include <math.h>

//@ requires -50 <= n <= 50; ensures \result == n % 3;
double third(int n) { return fmod(n, 3); }

//@ requires -50 <= n <= 50; ensures \result >= 0;
double wrong_third(int n) { return fmod(n, 3); }
