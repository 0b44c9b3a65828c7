// A cast of one exact operation is what the machine computes.
// flags: --timeout 0.3
// expect: difference proved
// expect: scaled proved
// expect: quotient proved
// expect: rounds_twice bug
// expect: keeps_the_sign not-proved
//@ requires \is_finite(a) && \is_finite(b); ensures \result == (float)(a - b);
float difference(float a, float b) { return a - b; }

//@ requires \is_finite(x); ensures \result == \round_double(\NearestEven, x * 2.5);
double scaled(double x) { return 2.5 * x; }

//@ requires \is_finite(a) && \is_finite(b) && b != 0; ensures \result == (double)(a / b);
double quotient(float a, double b) { return a / b; }

/*@ requires a == 16777216 && 1 <= b <= 2 && c == 1; ensures \result == (float)(a + b + c); */
float rounds_twice(float a, float b, float c) { return a + b + c; }

// The real zero has no sign, and the machine's product has one.
//@ requires x == -1; ensures \div_float(1.0f, (float)(x * 0)) == \result;
float keeps_the_sign(float x) { return 1 / (x * 0); }
