// Bounds that follow from plain facts hold to the last unit, and no further.
// expect: sum_fits proved
// expect: sum_one_too_many bug overflow
// expect: difference_fits proved
// expect: difference_one_too_few bug overflow
// expect: scaled proved
// expect: scaled_one_too_many bug ensures
// expect: through_equality proved
// expect: through_equality_wrong bug ensures

//@ requires 0 <= a <= 2147483600 && 0 <= b <= 47;
int sum_fits(int a, int b) { return a + b; }

//@ requires 0 <= a <= 2147483600 && 0 <= b <= 48;
int sum_one_too_many(int a, int b) { return a + b; }

//@ requires -2147483600 <= a <= 0 && 0 <= b <= 48;
int difference_fits(int a, int b) { return a - b; }

//@ requires -2147483600 <= a <= 0 && 0 <= b <= 49;
int difference_one_too_few(int a, int b) { return a - b; }

//@ requires -2 <= b <= 3 && a + 5 * b <= 7; ensures \result <= 17;
int scaled(int a, int b) { return a; }

//@ requires -2 <= b <= 3 && a + 5 * b <= 7; ensures \result <= 16;
int scaled_one_too_many(int a, int b) { return a; }

//@ requires a == 3 && b == a + 1; ensures \result == 4;
int through_equality(int a, int b) { return b; }

//@ requires 3 <= a <= 4 && b == a + 1; ensures \result == 4;
int through_equality_wrong(int a, int b) { return b; }
