// <math.h>. The front end gives fabs, sqrt, floor and ceil their exact meaning. The standard does
// not fix how the transcendental functions round, so they have only bounds, and no model.

double floor(double x);
double ceil(double x);

/*@ assigns \nothing;
    ensures \is_NaN(x) && \is_NaN(y) ? \is_NaN(\result)
      : \result == (\is_NaN(y) || x < y ? x : y);
*/
double fmin(double x, double y) {
  return y != y || x < y ? x : y;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) && \is_NaN(y) ? \is_NaN(\result)
      : \result == (\is_NaN(y) || x > y ? x : y);
*/
double fmax(double x, double y) {
  return y != y || x > y ? x : y;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result == (x < 0 ? \ceil_double(x) : \floor_double(x));
*/
double trunc(double x) {
  return x < 0 ? ceil(x) : floor(x);
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \let low = \floor_double(x);
      \result == ((x < 0 ? \sub_double(\ceil_double(x), x) < 0.5 : \sub_double(x, low) >= 0.5)
                  ? \ceil_double(x) : low);
*/
double round(double x) {
  return (x < 0 ? ceil(x) - x < 0.5 : x - floor(x) >= 0.5) ? ceil(x) : floor(x);
}

/*@ assigns \errno;
    ensures \is_finite(x) ? -1 <= \result <= 1 : \is_NaN(\result);
*/
double sin(double x);

/*@ assigns \errno;
    ensures \is_finite(x) ? -1 <= \result <= 1 : \is_NaN(\result);
*/
double cos(double x);

/*@ assigns \errno;
    ensures \is_finite(x) ? \is_finite(\result) : \is_NaN(\result);
*/
double tan(double x);

/*@ assigns \errno;
    ensures -1 <= x <= 1 ? -1.571 < \result < 1.571 : \is_NaN(\result);
*/
double asin(double x);

/*@ assigns \errno;
    ensures -1 <= x <= 1 ? 0 <= \result < 3.142 : \is_NaN(\result);
*/
double acos(double x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : -1.571 < \result < 1.571;
*/
double atan(double x);

/*@ assigns \errno;
    ensures \is_NaN(x) || \is_NaN(y) ? \is_NaN(\result) : -3.142 < \result < 3.142;
*/
double atan2(double y, double x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : x < 0 ? 0 <= \result <= 1 : \result >= 1;
    ensures x <= 709 ==> \is_finite(\result);
*/
double exp(double x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==> -1075 < \result < 1025;
*/
double log(double x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==> -1075 < \result < 1025;
*/
double log2(double x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==> -1075 < \result < 1025;
*/
double log10(double x);

/*@ assigns \errno;
    ensures x > 0 && !\is_NaN(y) ==> \result >= 0;
    ensures y == 0 || x == 1 ==> \result == 1;
*/
double pow(double x, double y);

/*@ assigns \errno;
    ensures \is_finite(x) && \abs(y) > 0
      ? \abs(\result) < \abs(y) && (x < 0 ? x <= \result <= 0 : 0 <= \result <= x)
      : \is_NaN(\result);
*/
double fmod(double x, double y);

float floorf(float x);
float ceilf(float x);

/*@ assigns \nothing;
    ensures \is_NaN(x) && \is_NaN(y) ? \is_NaN(\result)
      : \result == (\is_NaN(y) || x < y ? x : y);
*/
float fminf(float x, float y) {
  return y != y || x < y ? x : y;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) && \is_NaN(y) ? \is_NaN(\result)
      : \result == (\is_NaN(y) || x > y ? x : y);
*/
float fmaxf(float x, float y) {
  return y != y || x > y ? x : y;
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \result == (x < 0 ? \ceil_float(x) : \floor_float(x));
*/
float truncf(float x) {
  return x < 0 ? ceilf(x) : floorf(x);
}

/*@ assigns \nothing;
    ensures \is_NaN(x) ? \is_NaN(\result) : \let low = \floor_float(x);
      \result == ((x < 0 ? \sub_float(\ceil_float(x), x) < 0.5 : \sub_float(x, low) >= 0.5)
                  ? \ceil_float(x) : low);
*/
float roundf(float x) {
  return (x < 0 ? ceilf(x) - x < 0.5f : x - floorf(x) >= 0.5f) ? ceilf(x) : floorf(x);
}

/*@ assigns \errno;
    ensures \is_finite(x) ? -1 <= \result <= 1 : \is_NaN(\result);
*/
float sinf(float x);

/*@ assigns \errno;
    ensures \is_finite(x) ? -1 <= \result <= 1 : \is_NaN(\result);
*/
float cosf(float x);

/*@ assigns \errno;
    ensures \is_finite(x) ? \is_finite(\result) : \is_NaN(\result);
*/
float tanf(float x);

/*@ assigns \errno;
    ensures -1 <= x <= 1 ? -1.571 < \result < 1.571 : \is_NaN(\result);
*/
float asinf(float x);

/*@ assigns \errno;
    ensures -1 <= x <= 1 ? 0 <= \result < 3.142 : \is_NaN(\result);
*/
float acosf(float x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : -1.571 < \result < 1.571;
*/
float atanf(float x);

/*@ assigns \errno;
    ensures \is_NaN(x) || \is_NaN(y) ? \is_NaN(\result) : -3.142 < \result < 3.142;
*/
float atan2f(float y, float x);

/*@ assigns \errno;
    ensures \is_NaN(x) ? \is_NaN(\result) : x < 0 ? 0 <= \result <= 1 : \result >= 1;
    ensures x <= 88 ==> \is_finite(\result);
*/
float expf(float x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==> -1075 < \result < 1025;
*/
float logf(float x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==> -1075 < \result < 1025;
*/
float log2f(float x);

/*@ assigns \errno;
    ensures x >= 1 ? \result >= 0 : x >= 0 ? \result < 0 : \is_NaN(\result);
    ensures x > 0 && \is_finite(x) ==> -1075 < \result < 1025;
*/
float log10f(float x);

/*@ assigns \errno;
    ensures x > 0 && !\is_NaN(y) ==> \result >= 0;
    ensures y == 0 || x == 1 ==> \result == 1;
*/
float powf(float x, float y);

/*@ assigns \errno;
    ensures \is_finite(x) && \abs(y) > 0
      ? \abs(\result) < \abs(y) && (x < 0 ? x <= \result <= 0 : 0 <= \result <= x)
      : \is_NaN(\result);
*/
float fmodf(float x, float y);

// The result is unspecified if it does not fit, which is taken for a fault.
/*@ requires -__LONG_MAX__ <= x <= __LONG_MAX__ - 1;
    assigns \nothing;
    ensures x < 0 ? x - 0.5 <= \result < x + 0.5 : x - 0.5 < \result <= x + 0.5;
*/
long lround(double x) {
  return (long)round(x);
}

/*@ assigns \errno;
    ensures \is_finite(x) && \is_finite(y) ==> \result >= \abs(x) && \result >= \abs(y);
*/
double hypot(double x, double y);

// The result is unspecified if it does not fit, which is taken for a fault.
/*@ requires -__LONG_MAX__ <= x <= __LONG_MAX__ - 1;
    assigns \nothing;
    ensures x < 0 ? x - 0.5 <= \result < x + 0.5 : x - 0.5 < \result <= x + 0.5;
*/
long lroundf(float x) {
  return (long)roundf(x);
}

/*@ assigns \errno;
    ensures \is_finite(x) && \is_finite(y) ==> \result >= \abs(x) && \result >= \abs(y);
*/
float hypotf(float x, float y);
