// IEEE 754's binary formats, each named by the bits of its encoding: 32, 64, 128, or X87_BITS for
// the x87's extended format without its explicit leading digit. Rounding is to nearest, ties to
// even.
#pragma once

#include "base/arena.h"

#include <float.h>

enum { X87_BITS = 79 };

// Binary128, which holds the values of all the others.
#if LDBL_MANT_DIG == 113
typedef long double Real;
#else
__extension__ typedef __float128 Real;
#endif

static inline unsigned ieee_exponent_bits(unsigned bits) {
  return bits == 32 ? 8 : bits == 64 ? 11 : 15;
}

static inline unsigned ieee_precision(unsigned bits) {
  return bits - ieee_exponent_bits(bits);
}

static inline const char *ieee_c_name(unsigned bits) {
  return bits == 32 ? "float" : bits == 64 ? "double" : "long double";
}

Real ieee_largest(unsigned bits);
Real ieee_least_normal(unsigned bits);
Real ieee_least(unsigned bits);

Real ieee_narrow(Real value, unsigned bits);
// With a `side` of 1 or -1 it rounds up or down instead. Past the largest value it is infinite.
Real ieee_round(mpq_srcptr value, unsigned bits, int side);
// `value` is finite.
void ieee_to_rational(mpq_ptr result, Real value);

// There is one NaN.
void ieee_encode(mpz_ptr pattern, Real value, unsigned bits);
Real ieee_decode(mpz_srcptr pattern, unsigned bits);

typedef enum {
  IEEE_ADD,
  IEEE_SUBTRACT,
  IEEE_MULTIPLY,
  IEEE_DIVIDE,
  IEEE_NEGATE,
  IEEE_ABS,
  IEEE_SQRT,
  IEEE_FLOOR,
  IEEE_CEIL
} IeeeOperation;

// One of a single operand ignores `b`.
Real ieee_operate(IeeeOperation operation, unsigned bits, Real a, Real b);

// Reads a decimal or hexadecimal constant of C up to its suffix. False if it is none, or vast.
bool ieee_parse(const char *text, mpq_ptr result);
// The fewest digits that read back as the same finite number, always with a point or an exponent.
const char *ieee_print(Arena *arena, Real value, unsigned bits);
