// expect: magnitude proved
// expect: magnitude_of_any bug requires
// expect: die proved
// expect: loaded_die bug ensures
// expect: log2_floor proved
// expect: log2_of_zero bug requires
// expect: swap_back proved
// expect: swap_once bug ensures
// expect: at_most_one proved
// expect: at_most_one_of_any not-proved
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

//@ ensures \result >= 0;
int magnitude(short x) { return abs(x); }

int magnitude_of_any(int x) { return abs(x); }

//@ ensures 1 <= \result <= 6;
int die(void) { return rand() % 6 + 1; }

//@ ensures 1 <= \result <= 6;
int loaded_die(void) { return rand() % 7; }

//@ ensures 0 <= \result < 32;
int log2_floor(uint32_t x) { return 31 - __builtin_clz(x | 1); }

int log2_of_zero(uint32_t x) { return 31 - __builtin_clz(x); }

//@ ensures \result == x;
uint16_t swap_back(uint16_t x) { return __builtin_bswap16(__builtin_bswap16(x)); }

//@ ensures \result == x;
uint16_t swap_once(uint16_t x) { return __builtin_bswap16(x); }

/*@ requires \is_finite(x);
    ensures \result <= 1;
*/
double at_most_one(double x) { return sin(x); }

//@ ensures \result <= 1;
double at_most_one_of_any(double x) { return sin(x); }
