// long double has the x87's 64 digits here, in proofs and in runs.
// flags: --target=x86_64-none-elf --timeout 1
// expect: more_digits proved
// expect: not_all_digits bug assert
// expect: constants proved
// expect: wrong_constant bug assert
// expect: holds_any_long proved
// expect: half proved
// expect: wrong_half bug ensures
// expect: square proved
// expect: truncates bug overflow
// expect: truncates_in_range proved
// expect: narrows bug assert
// expect: layout proved
// expect: padding not-proved
// expect: passed proved
// expect: passed_as_double bug memory
// expect: printed proved
// expect: printed_as_double bug assert
// expect: library proved
#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void more_digits(void) { assert(1 + 0x1p-63L > 1); }
void not_all_digits(void) { assert(1 + 0x1p-64L > 1); }
void constants(void) {
  assert(0.1L != 0.1 && (double)0.1L == 0.1 && LDBL_EPSILON == 0x1p-63L && 1e4000L < LDBL_MAX);
  assert(isinf(LDBL_MAX * 2) && LDBL_TRUE_MIN / 2 == 0 && !isnormal(LDBL_MIN / 2));
  assert(1.0L / 3 == 0xa.aaaaaaaaaaaaaabp-5L && sqrtl(2) == 0xb.504f333f9de6484p-3L);
}
void wrong_constant(void) { assert(0.1L == 0.1); }

//@ ensures \result == n;
long long holds_any_long(long long n) { return (long long)(long double)n; }

//@ requires 0 <= x <= 100; ensures 0 <= \result <= 51;
long double half(long double x) { return x / 2; }
//@ requires 0 <= x <= 100; ensures \result > 0;
long double wrong_half(long double x) { return x / 2; }
//@ requires \is_finite(x); ensures \is_finite(\result);
long double square(double x) { return (long double)x * 1e300; }

int truncates(long double x) { return x; }
//@ requires -1e9 < x < 1e9;
int truncates_in_range(long double x) { return x; }
//@ requires 1 <= x <= 2;
void narrows(long double x) { assert((double)x == x); }

union bytes {
  long double real;
  unsigned char at[16];
};
void layout(void) {
  union bytes u = {-1.5L};
  assert(u.at[7] == 0xc0 && u.at[8] == 0xff && u.at[9] == 0xbf);
  u.at[9] = 0x3f;
  assert(u.real == 1.5L);
}
void padding(void) {
  union bytes u;
  u.real = 1;
  assert(u.at[10] == 0);
}

static long double first(int n, ...) {
  va_list list;
  va_start(list, n);
  long double x = va_arg(list, long double);
  va_end(list);
  return x;
}
void passed(void) { assert(first(1, 0.1L) == 0.1L); }
void passed_as_double(void) { first(1, 0.1); }

void printed(long double x) {
  char s[17];
  sprintf(s, "%Le", x);
  if (scanf("%Lf", &x) == 1)
    printf("%Lg", x);
}
void printed_as_double(long double x) { printf("%f", x); }

void library(void) { assert(floorl(-2.5L) == -3 && fmaxl(1, fabsl(-2)) == 2 && sinl(1) <= 1); }
