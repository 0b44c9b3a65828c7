// A compiler may use its own function for one of the program's that has a standard name.
// expect: odd_length not-proved
// expect: odd_magnitude not-proved
// expect: usual_abs proved
// expect: usual_fill proved
// expect: other_type proved
#include <assert.h>
#include <stddef.h>

size_t strlen(const char *s) { return 9; }
double fabs(double x) { return -1; }
int abs(int x) { return x < 0 ? (int)-(unsigned)x : x; }
int round(int x) { return x / 10; }

//@ requires \valid((char *)to + (0 .. n - 1)) && n == 1; ensures *(char *)to == (char)c;
void *memset(void *to, int c, size_t n) { *(char *)to = (char)c; return to; }

void odd_length(void) { assert(strlen("a") == 9); }
void odd_magnitude(void) { assert(fabs(1) < 0); }
void usual_abs(void) { assert(abs(-2) == 2); }
void usual_fill(void) { char c; memset(&c, 1, 1); assert(c == 1); }
void other_type(void) { assert(round(25) == 2); }
