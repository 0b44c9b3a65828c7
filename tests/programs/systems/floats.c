// A float that is converted to an integer must fit once it is truncated.
// expect: in_range proved
// expect: at_limit bug overflow
// expect: small_negative proved
// expect: any_double bug overflow
// expect: classify proved
// expect: classify_forgets_nan bug ensures
#include <math.h>

//@ requires -2147483648.5 <= x <= 2147483647.5;
int in_range(double x) { return x; }

//@ requires 0 <= x <= 2147483648.0;
int at_limit(float x) { return x; }

//@ ensures \result == 0;
unsigned small_negative(void) { return -0.75; }

int any_double(double x) { return x; }

//@ ensures \result != 0 <==> \is_finite(x);
int classify(double x) { return !isnan(x) && !isinf(x); }

//@ ensures \result != 0 <==> \is_finite(x);
int classify_forgets_nan(double x) { return fabs(x) != INFINITY; }
