// <math.h> for the type REAL, whose functions NAME names. The front end gives a call of fabs, sqrt,
// floor or ceil its exact meaning in place, so their bodies serve calls through pointers.
#include "model.h"

// The greatest whole exponents of e and of 2 that REAL can hold.
#if REAL_MAX_EXP >= 1024
#define LARGEST_LOG 709
#define LARGEST_LOG2 1023
#else
#define LARGEST_LOG 88
#define LARGEST_LOG2 127
#endif

// A bound for formats up to that of double, and one for the wider ones.
#if REAL_MAX_EXP > 1024
#define BY_WIDTH(narrow, wide) wide
#else
#define BY_WIDTH(narrow, wide) narrow
#endif

#define BUILTIN(name) NAME(__builtin_##name)

int builtin_signbit(double x);

/*@ predicate NAME(has_sign_of)(REAL result, REAL x) =
      \is_NaN(x) ? \is_NaN(result) : x < 0 ? result <= 0 : x > 0 ? result >= 0 : result == 0;
*/

REAL NAME(fabs)(REAL x) {
  return BUILTIN(fabs)(x);
}

REAL NAME(sqrt)(REAL x) {
  return BUILTIN(sqrt)(x);
}

REAL NAME(floor)(REAL x) {
  return BUILTIN(floor)(x);
}

REAL NAME(ceil)(REAL x) {
  return BUILTIN(ceil)(x);
}

/*@ assigns \nothing;
    ensures \is_NaN(x) && \is_NaN(y) ? \is_NaN(\result)
      : \result == (\is_NaN(y) || x < y ? x : y);
*/
REAL NAME(fmin)(REAL x, REAL y) {
  return y != y || x < y ? x : y;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) && \is_NaN(y) ? \is_NaN(\result)
      : \result == (\is_NaN(y) || x > y ? x : y);
*/
REAL NAME(fmax)(REAL x, REAL y) {
  return y != y || x > y ? x : y;
}

/*@ assigns \errno;
    ensures \is_NaN(x) || \is_NaN(y) ? \is_NaN(\result)
      : x > y ? \result == difference(x, y) : \result == 0;
*/
REAL NAME(fdim)(REAL x, REAL y) {
  return x <= y ? 0 : x - y;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result == x || \result == -x;
    ensures !\is_NaN(x) ==> (y < 0 ==> \result <= 0) && (y > 0 ==> \result >= 0);
*/
REAL NAME(copysign)(REAL x, REAL y) {
  return builtin_signbit(y) ? -BUILTIN(fabs)(x) : BUILTIN(fabs)(x);
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result == (x < 0 ? above(x) : below(x));
*/
REAL NAME(trunc)(REAL x) {
  return x < 0 ? BUILTIN(ceil)(x) : BUILTIN(floor)(x);
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result ==
      ((x < 0 ? difference(above(x), x) < 0.5 : difference(x, below(x)) >= 0.5)
        ? above(x) : below(x));
*/
REAL NAME(round)(REAL x) {
  REAL low = BUILTIN(floor)(x), high = BUILTIN(ceil)(x);
  return (x < 0 ? high - x < 0.5f : x - low >= 0.5f) ? high : low;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result == below(x) || \result == above(x);
    ensures difference(x, below(x)) < 0.5 ==> \result == below(x);
    ensures difference(above(x), x) < 0.5 ==> \result == above(x);
*/
REAL NAME(rint)(REAL x) {
  REAL low = BUILTIN(floor)(x), high = BUILTIN(ceil)(x);
  if (x - low == high - x)
    return BUILTIN(floor)(low / 2) == low / 2 ? low : high;
  return x - low < high - x ? low : high;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result == below(x) || \result == above(x);
    ensures difference(x, below(x)) < 0.5 ==> \result == below(x);
    ensures difference(above(x), x) < 0.5 ==> \result == above(x);
*/
REAL NAME(nearbyint)(REAL x) {
  return NAME(rint)(x);
}

// A result that does not fit is unspecified.
/*@ assigns \errno;
    ensures -__LONG_MAX__ - 1 <= x <= __LONG_MAX__ && \is_finite(x) ==>
      (x < 0 ? x - 0.5 <= \result < x + 0.5 : x - 0.5 < \result <= x + 0.5) && \errno_is_kept;
*/
long NAME(lround)(REAL x) {
  REAL whole = NAME(round)(x), least = -__LONG_MAX__ - 1;
  return least <= whole && whole < -least ? (long)whole : (long)INPUT("a result out of range");
}

/*@ assigns \errno;
    ensures -__LONG_LONG_MAX__ - 1 <= x <= __LONG_LONG_MAX__ && \is_finite(x) ==>
      (x < 0 ? x - 0.5 <= \result < x + 0.5 : x - 0.5 < \result <= x + 0.5) && \errno_is_kept;
*/
long long NAME(llround)(REAL x) {
  REAL whole = NAME(round)(x), least = -__LONG_LONG_MAX__ - 1;
  return least <= whole && whole < -least
    ? (long long)whole : (long long)INPUT("a result out of range");
}

/*@ assigns \errno;
    ensures -__LONG_MAX__ - 1 <= x <= __LONG_MAX__ && \is_finite(x) ==>
      x - 0.5 <= \result <= x + 0.5 && \errno_is_kept;
*/
long NAME(lrint)(REAL x) {
  REAL whole = NAME(rint)(x), least = -__LONG_MAX__ - 1;
  return least <= whole && whole < -least ? (long)whole : (long)INPUT("a result out of range");
}

/*@ assigns \errno;
    ensures -__LONG_LONG_MAX__ - 1 <= x <= __LONG_LONG_MAX__ && \is_finite(x) ==>
      x - 0.5 <= \result <= x + 0.5 && \errno_is_kept;
*/
long long NAME(llrint)(REAL x) {
  REAL whole = NAME(rint)(x), least = -__LONG_LONG_MAX__ - 1;
  return least <= whole && whole < -least
    ? (long long)whole : (long long)INPUT("a result out of range");
}

/*@ assigns \errno;
    ensures \is_finite(x) && (y < 0 || y > 0)
      ? (y < 0 ? y < \result < -y : -y < \result < y) && \errno_is_kept &&
        (x < 0 ? x <= \result <= 0 : 0 <= \result <= x)
      : \is_NaN(\result);
    ensures -y < x < y || y < x < -y ==> \result == x;
    ensures \is_finite(x) && \is_finite(y) && y != 0 ==>
      \is_finite(\result) && \result == x - y * \truncate(x / y);
*/
REAL NAME(fmod)(REAL x, REAL y) {
  REAL rest = BUILTIN(fabs)(x), divisor = BUILTIN(fabs)(y), step = divisor;
  if (!(rest - rest == 0 && divisor > 0))
    return __builtin_nanf("");
  if (rest < divisor)
    return x;
  while (step * 2 <= rest)
    step *= 2;
  for (; rest >= divisor; step /= 2) // each subtraction is exact, as step <= rest < 2 * step
    rest -= rest >= step ? step : 0;
  return x < 0 ? -rest : rest;
}

/*@ assigns \errno;
    ensures \is_finite(x) && (y < 0 || y > 0)
      ? (y < 0 ? y < \result < -y : -y < \result < y) && \is_finite(\result) : \is_NaN(\result);
*/
REAL NAME(remainder)(REAL x, REAL y);

/*@ requires \valid(quotient);
    assigns *quotient, \errno;
    ensures \is_finite(x) && (y < 0 || y > 0)
      ? (y < 0 ? y < \result < -y : -y < \result < y) && \is_finite(\result) : \is_NaN(\result);
    ensures !\is_NaN(\result) ==> \initialized(quotient);
*/
REAL NAME(remquo)(REAL x, REAL y, int *quotient);

/*@ requires \valid(whole);
    assigns *whole;
    ensures \initialized(whole);
    ensures \is_NaN(x) ? \is_NaN(\result) && \is_NaN(*whole)
      : *whole == (x < 0 ? above(x) : below(x)) && (x < 0 ? -1 < \result <= 0 : 0 <= \result < 1);
    ensures \is_finite(x) ==> \result == difference(x, *whole);
*/
REAL NAME(modf)(REAL x, REAL *whole) {
  *whole = NAME(trunc)(x);
  return x == *whole ? NAME(copysign)(0, x) : x - *whole;
}

/*@ requires \valid(exponent);
    assigns *exponent;
    ensures \initialized(exponent) && (\is_NaN(x) <==> \is_NaN(\result));
    ensures \is_finite(x) ==> BY_WIDTH(-1074, -16494) < *exponent <= BY_WIDTH(1024, 16384) &&
      (x == 0 ? \result == 0 && *exponent == 0 : x > 0 ? 0.5 <= \result < 1 : -1 < \result <= -0.5);
*/
REAL NAME(frexp)(REAL x, int *exponent) {
  int count = 0;
  for (; x - x == 0 && BUILTIN(fabs)(x) >= 1; count++)
    x /= 2;
  for (; x != 0 && BUILTIN(fabs)(x) < 0.5f; count--)
    x *= 2;
  *exponent = count;
  return x;
}

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures exponent <= 0 && \is_finite(x) ==> (x < 0 ? x <= \result : \result <= x);
*/
REAL NAME(ldexp)(REAL x, int exponent);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures exponent <= 0 && \is_finite(x) ==> (x < 0 ? x <= \result : \result <= x);
*/
REAL NAME(scalbn)(REAL x, int exponent);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures exponent <= 0 && \is_finite(x) ==> (x < 0 ? x <= \result : \result <= x);
*/
REAL NAME(scalbln)(REAL x, long exponent);

/*@ assigns \errno;
    ensures \is_finite(x) && x != 0 ==> BY_WIDTH(-1075, -16495) < \result < BY_WIDTH(1024, 16384);
*/
int NAME(ilogb)(REAL x);

/*@ assigns \errno;
    ensures \is_finite(x) && x != 0 ==> BY_WIDTH(-1075, -16495) < \result < BY_WIDTH(1024, 16384);
*/
REAL NAME(logb)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) || \is_NaN(y) ? \is_NaN(\result)
      : x < y ? x < \result <= y : x > y ? y <= \result < x : \result == y;
*/
REAL NAME(nextafter)(REAL x, REAL y);

/*@ requires valid_read_string(payload);
    assigns \nothing;
    ensures \is_NaN(\result);
*/
REAL NAME(nan)(const char *payload) {
  return __builtin_nanf("");
}

/*@ assigns \errno;
    ensures \is_finite(x) && \is_finite(y) && \is_finite(z) ==> !\is_NaN(\result);
*/
REAL NAME(fma)(REAL x, REAL y, REAL z);

// The standard does not fix how the rest round, so they have only bounds, and no model.
/*@ assigns \errno;
    ensures \is_finite(x) ? -1 <= \result <= 1 : \is_NaN(\result);
*/
REAL NAME(sin)(REAL x);

/*@ assigns \errno;
    ensures \is_finite(x) ? -1 <= \result <= 1 : \is_NaN(\result);
*/
REAL NAME(cos)(REAL x);

/*@ assigns \errno;
    ensures \is_finite(x) ? \is_finite(\result) : \is_NaN(\result);
*/
REAL NAME(tan)(REAL x);

/*@ assigns \errno;
    ensures -1 <= x <= 1 ? -1.571 < \result < 1.571 : \is_NaN(\result);
*/
REAL NAME(asin)(REAL x);

/*@ assigns \errno;
    ensures -1 <= x <= 1 ? 0 <= \result < 3.142 : \is_NaN(\result);
*/
REAL NAME(acos)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : -1.571 < \result < 1.571;
*/
REAL NAME(atan)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) || \is_NaN(y) ? \is_NaN(\result) : -3.142 < \result < 3.142;
*/
REAL NAME(atan2)(REAL y, REAL x);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures -LARGEST_LOG <= x <= LARGEST_LOG ==> \is_finite(\result);
*/
REAL NAME(sinh)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result >= 1;
    ensures -LARGEST_LOG <= x <= LARGEST_LOG ==> \is_finite(\result);
*/
REAL NAME(cosh)(REAL x);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures !\is_NaN(x) ==> -1 <= \result <= 1;
*/
REAL NAME(tanh)(REAL x);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures \is_finite(x) ==> BY_WIDTH(-711, -11358) < \result < BY_WIDTH(711, 11358);
*/
REAL NAME(asinh)(REAL x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : \is_NaN(\result);
    ensures x >= 1 && \is_finite(x) ==> \result < BY_WIDTH(711, 11358);
*/
REAL NAME(acosh)(REAL x);

/*@ assigns \errno;
    ensures -1 < x < 1 ==> BY_WIDTH(-19, -40) < \result < BY_WIDTH(19, 40);
*/
REAL NAME(atanh)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : x < 0 ? 0 <= \result <= 1 : \result >= 1;
    ensures x <= LARGEST_LOG ==> \is_finite(\result);
*/
REAL NAME(exp)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : x < 0 ? 0 <= \result <= 1 : \result >= 1;
    ensures x <= LARGEST_LOG2 ==> \is_finite(\result);
*/
REAL NAME(exp2)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : x < 0 ? -1 <= \result <= 0 : \result >= 0;
    ensures x <= LARGEST_LOG ==> \is_finite(\result);
*/
REAL NAME(expm1)(REAL x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==>
      BY_WIDTH(-1075, -16495) < \result < BY_WIDTH(1025, 16385) && \errno_is_kept;
*/
REAL NAME(log)(REAL x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==>
      BY_WIDTH(-1075, -16495) < \result < BY_WIDTH(1025, 16385) && \errno_is_kept;
*/
REAL NAME(log2)(REAL x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==>
      BY_WIDTH(-1075, -16495) < \result < BY_WIDTH(1025, 16385) && \errno_is_kept;
*/
REAL NAME(log10)(REAL x);

/*@ assigns \errno;
    ensures x >= 0 ? \result >= 0 : x >= -1 ? \result <= 0 : \is_NaN(\result);
    ensures x > -1 && \is_finite(x) ==> BY_WIDTH(-38, -80) < \result < BY_WIDTH(711, 11358);
*/
REAL NAME(log1p)(REAL x);

/*@ assigns \errno;
    ensures x >= 0 && !\is_NaN(y) ==> !\is_NaN(\result);
    ensures x > 0 && !\is_NaN(y) ==> \result >= 0;
    ensures y == 2 && !\is_NaN(x) ==> \result >= 0;
    ensures y == 0 || x == 1 ==> \result == 1;
*/
REAL NAME(pow)(REAL x, REAL y);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures \is_finite(x) ==> \is_finite(\result);
*/
REAL NAME(cbrt)(REAL x);

/*@ assigns \errno;
    ensures \is_finite(x) && \is_finite(y) ==>
      -\result <= x <= \result && -\result <= y <= \result;
*/
REAL NAME(hypot)(REAL x, REAL y);

/*@ assigns \errno;
    ensures NAME(has_sign_of)(\result, x);
    ensures !\is_NaN(x) ==> -1 <= \result <= 1;
*/
REAL NAME(erf)(REAL x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : 0 <= \result <= 2;
*/
REAL NAME(erfc)(REAL x);

extern int signgam;

/*@ assigns signgam, \errno;
    ensures x > 0 ==> \result > -1;
*/
REAL NAME(lgamma)(REAL x);

/*@ assigns \errno;
    ensures x > 0 ==> \result > 0;
*/
REAL NAME(tgamma)(REAL x);
