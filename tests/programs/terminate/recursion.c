// A measure must fall, and from a value that is not negative.
// flags: --no-safety
// expect: triangle_number proved
// expect: triangle_rising bug decreases
// expect: triangle_unbounded bug decreases
//@ requires n >= 1; terminates \true; decreases n;
int triangle_number(int n) { return n > 1 ? n + triangle_number(n - 1) : 1; }

//@ requires n >= 1; decreases n;
int triangle_rising(int n) { return n > 1 ? n + triangle_rising(n + 1) : 1; }

//@ decreases n;
int triangle_unbounded(int n) { return n + triangle_unbounded(n - 1); }
