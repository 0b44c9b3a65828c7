// Error bounds in the reals, and facts that need the very bits.
// expect: midpoint proved
// expect: midpoint_exact not-proved
// expect: to_fahrenheit proved
// expect: doubling_is_exact proved
// expect: tripling_is_not bug ensures
// expect: to_percent proved
// expect: to_percent_unchecked not-proved
/*@ requires \is_finite(a) && \is_finite(b) && 0 <= a <= 1000 && 0 <= b <= 1000;
    ensures \is_finite(\result) && \abs(\result - (a + b) / 2) <= 1e-12;
*/
double midpoint(double a, double b) { return (a + b) / 2; }

/*@ requires \is_finite(a) && \is_finite(b) && 0 <= a <= 1000 && 0 <= b <= 1000;
    ensures \result == (a + b) / 2;
*/
double midpoint_exact(double a, double b) { return (a + b) / 2; }

/*@ requires \is_finite(celsius) && -50 <= celsius <= 150;
    ensures \is_finite(\result) && -59 <= \result <= 303;
*/
float to_fahrenheit(float celsius) { return celsius * 1.8f + 32.0f; }

/*@ requires \is_finite(x) && 1 <= x <= 1000;
    ensures \result == 1;
*/
int doubling_is_exact(float x) { return (x + x) - x == x; }

/*@ requires \is_finite(x) && 1 <= x <= 1000;
    ensures \result == 1;
*/
int tripling_is_not(float x) { return (x + x + x) - x - x == x; }

/*@ requires \is_finite(share) && 0 <= share <= 1;
    ensures 0 <= \result <= 100;
*/
int to_percent(double share) { return (int)(share * 100); }

//@ ensures 0 <= \result <= 100;
int to_percent_unchecked(double share) { return (int)(share * 100); }
