// <math.h> for targets that bring no C library of their own.
#pragma once

typedef float float_t;
typedef double double_t;

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__)
#define FP_ILOGBNAN __INT_MAX__
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

#define __REAL_FUNCTIONS(T, suffix) \
  T acos##suffix(T); \
  T asin##suffix(T); \
  T atan##suffix(T); \
  T cos##suffix(T); \
  T sin##suffix(T); \
  T tan##suffix(T); \
  T acosh##suffix(T); \
  T asinh##suffix(T); \
  T atanh##suffix(T); \
  T cosh##suffix(T); \
  T sinh##suffix(T); \
  T tanh##suffix(T); \
  T exp##suffix(T); \
  T exp2##suffix(T); \
  T expm1##suffix(T); \
  T log##suffix(T); \
  T log10##suffix(T); \
  T log1p##suffix(T); \
  T log2##suffix(T); \
  T logb##suffix(T); \
  T cbrt##suffix(T); \
  T fabs##suffix(T); \
  T sqrt##suffix(T); \
  T erf##suffix(T); \
  T erfc##suffix(T); \
  T lgamma##suffix(T); \
  T tgamma##suffix(T); \
  T ceil##suffix(T); \
  T floor##suffix(T); \
  T nearbyint##suffix(T); \
  T rint##suffix(T); \
  T round##suffix(T); \
  T trunc##suffix(T); \
  T atan2##suffix(T, T); \
  T hypot##suffix(T, T); \
  T pow##suffix(T, T); \
  T fmod##suffix(T, T); \
  T remainder##suffix(T, T); \
  T copysign##suffix(T, T); \
  T nextafter##suffix(T, T); \
  T fdim##suffix(T, T); \
  T fmax##suffix(T, T); \
  T fmin##suffix(T, T); \
  T frexp##suffix(T, int *); \
  int ilogb##suffix(T); \
  T ldexp##suffix(T, int); \
  T scalbn##suffix(T, int); \
  T scalbln##suffix(T, long); \
  T modf##suffix(T, T *); \
  long lrint##suffix(T); \
  long lround##suffix(T); \
  long long llrint##suffix(T); \
  long long llround##suffix(T); \
  T remquo##suffix(T, T, int *); \
  T nan##suffix(const char *); \
  T nexttoward##suffix(T, long double); \
  T fma##suffix(T, T, T);

__REAL_FUNCTIONS(double, )
__REAL_FUNCTIONS(float, f)
__REAL_FUNCTIONS(long double, l)
