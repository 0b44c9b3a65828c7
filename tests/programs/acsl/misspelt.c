// expect: error did you mean 'length'?
//@ requires lenght > 0;
void f(int length) {}
