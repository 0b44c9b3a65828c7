// <complex.h> for targets that bring no C library of their own.
#pragma once

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

#define __COMPLEX_FUNCTIONS(T, suffix) \
  T _Complex cacos##suffix(T _Complex); \
  T _Complex casin##suffix(T _Complex); \
  T _Complex catan##suffix(T _Complex); \
  T _Complex ccos##suffix(T _Complex); \
  T _Complex csin##suffix(T _Complex); \
  T _Complex ctan##suffix(T _Complex); \
  T _Complex cacosh##suffix(T _Complex); \
  T _Complex casinh##suffix(T _Complex); \
  T _Complex catanh##suffix(T _Complex); \
  T _Complex ccosh##suffix(T _Complex); \
  T _Complex csinh##suffix(T _Complex); \
  T _Complex ctanh##suffix(T _Complex); \
  T _Complex cexp##suffix(T _Complex); \
  T _Complex clog##suffix(T _Complex); \
  T _Complex csqrt##suffix(T _Complex); \
  T _Complex conj##suffix(T _Complex); \
  T _Complex cproj##suffix(T _Complex); \
  T _Complex cpow##suffix(T _Complex, T _Complex); \
  T cabs##suffix(T _Complex); \
  T carg##suffix(T _Complex); \
  T cimag##suffix(T _Complex); \
  T creal##suffix(T _Complex);

__COMPLEX_FUNCTIONS(double, )
__COMPLEX_FUNCTIONS(float, f)
__COMPLEX_FUNCTIONS(long double, l)
