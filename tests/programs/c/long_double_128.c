// On this target long double is binary128.
// flags: --target=riscv64-none-elf -ffp-contract=off --timeout 1
// expect: more_digits proved
// expect: not_all_digits bug assert
// expect: rounds bug assert
#include <assert.h>

void more_digits(void) {
  assert(1 + 0x1p-112L > 1 && 1.0L / 3 == 0x1.5555555555555555555555555555p-2L);
}
void not_all_digits(void) { assert(1 + 0x1p-113L > 1); }
//@ requires 1 <= x <= 2;
void rounds(long double x) { assert((double)x == x); }
