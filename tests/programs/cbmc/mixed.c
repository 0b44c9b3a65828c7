// expect: error
//@ requires x > 0;
int same(int x) __CPROVER_ensures(__CPROVER_return_value > 0) { return x; }
