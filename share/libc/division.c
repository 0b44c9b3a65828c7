// div and its kin, whose results have the types of the target's headers.
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/*@ requires y != 0 && (x > INT_MIN || y != -1);
    assigns \nothing;
    ensures \result.quot == x / y && \result.rem == x % y;
*/
div_t div(int x, int y) {
  return (div_t){.quot = x / y, .rem = x % y};
}

/*@ requires y != 0 && (x > LONG_MIN || y != -1);
    assigns \nothing;
    ensures \result.quot == x / y && \result.rem == x % y;
*/
ldiv_t ldiv(long x, long y) {
  return (ldiv_t){.quot = x / y, .rem = x % y};
}

/*@ requires y != 0 && (x > LLONG_MIN || y != -1);
    assigns \nothing;
    ensures \result.quot == x / y && \result.rem == x % y;
*/
lldiv_t lldiv(long long x, long long y) {
  return (lldiv_t){.quot = x / y, .rem = x % y};
}

/*@ requires y != 0 && (x > INTMAX_MIN || y != -1);
    assigns \nothing;
    ensures \result.quot == x / y && \result.rem == x % y;
*/
imaxdiv_t imaxdiv(intmax_t x, intmax_t y) {
  return (imaxdiv_t){.quot = x / y, .rem = x % y};
}
