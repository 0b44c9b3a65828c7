// The contracts on a target whose int has 16 bits, and whose double has 32.
// flags: --target=avr
// expect: small_power proved
// expect: large_power not-proved
// expect: decimal proved
// expect: decimal_of_long bug requires
// expect: rounded proved
// expect: all_headers proved
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <iso646.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>
#include <threads.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

//@ requires x <= 88; ensures \is_finite(\result);
double small_power(double x) { return exp(x); }

//@ requires x <= 89; ensures \is_finite(\result);
double large_power(double x) { return exp(x); }

void decimal(int value) {
  char text[7];
  sprintf(text, "%d", value);
}

void decimal_of_long(int32_t value) {
  char text[7];
  sprintf(text, "%" PRId32, value);
}

//@ ensures \result == -2147483648;
long rounded(void) { return lround(-0x1p31); }

int all_headers(void) {
  struct tm parts = {0};
  fputs("text", stderr);
  return mktime(&parts) == -1 || wcslen(L"ab") + div(7, 2).rem + abs(-1) == 4;
}
