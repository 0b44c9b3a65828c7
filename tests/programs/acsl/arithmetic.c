// The logic's integers do not wrap, but its casts do; its division truncates, as C's.
// expect: successor proved
// expect: successor_wraps bug ensures
// expect: division proved
// expect: truth proved
// expect: tenth bug ensures
// expect: tenth_as_double proved
//@ ensures \result == (unsigned)(x + 1);
unsigned successor(unsigned x) { return x + 1; }

//@ ensures \result == x + 1;
unsigned successor_wraps(unsigned x) { return x + 1; }

//@ ensures -7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4 && (~5 & 7) == 2 && (_Bool)2 == 1;
void division(void) {}

// An integer beside a predicate counts as "not zero".
//@ ensures \result == (x < 0);
int truth(int x) { return x < 0 ? 8 : 0; }

//@ ensures \result <= 0.1;
double tenth(void) { return 0.1; }

//@ ensures \result == (double)0.1 && \result > 0.1;
double tenth_as_double(void) { return 0.1; }
