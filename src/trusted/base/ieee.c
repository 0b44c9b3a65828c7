#include "base/ieee.h"

#include <math.h>
#include <string.h>

__extension__ typedef unsigned __int128 Pattern;

enum { FRACTION_BITS = 112, BIAS = 16383, DROPPED_BY_X87 = 128 - X87_BITS };

static Pattern pattern_of(Real value) {
  Pattern pattern = 0;
  memcpy(&pattern, &value, sizeof value);
  return pattern;
}

static Real real_of(Pattern pattern) {
  Real value = 0;
  memcpy(&value, &pattern, sizeof value);
  return value;
}

static void set_integer(mpz_ptr result, Pattern pattern) {
  mpz_import(result, 1, 1, sizeof pattern, 0, 0, &pattern);
}

// Its magnitude is below 2^128.
static Pattern get_integer(mpz_srcptr integer) {
  Pattern pattern = 0;
  mpz_export(&pattern, NULL, 1, sizeof pattern, 0, 0, integer);
  return pattern;
}

static Real power_of_two(long exponent) {
  if (exponent > BIAS)
    return INFINITY;
  return real_of(exponent > -BIAS ? (Pattern)(exponent + BIAS) << FRACTION_BITS
                                  : (Pattern)1 << (exponent + BIAS - 1 + FRACTION_BITS));
}

static long greatest_exponent(unsigned bits) {
  return (1L << (ieee_exponent_bits(bits) - 1)) - 1;
}

static long least_exponent(unsigned bits) {
  return 2 - greatest_exponent(bits) - (long)ieee_precision(bits);
}

Real ieee_largest(unsigned bits) {
  return (2 - power_of_two(1 - (long)ieee_precision(bits))) * power_of_two(greatest_exponent(bits));
}

Real ieee_least_normal(unsigned bits) {
  return power_of_two(1 - greatest_exponent(bits));
}

Real ieee_least(unsigned bits) {
  return power_of_two(least_exponent(bits));
}

Real ieee_narrow(Real value, unsigned bits) {
  if (bits <= 64)
    return bits == 32 ? (Real)(float)value : (Real)(double)value;
  if (bits != X87_BITS || isnan(value))
    return value;
  // The exponents are the same, so a carry does what it should.
  Pattern pattern = pattern_of(value), unit = (Pattern)1 << DROPPED_BY_X87;
  return real_of((pattern + unit / 2 - !(pattern & unit)) & -unit);
}

static void scale(mpq_ptr value, long exponent) {
  (exponent >= 0 ? mpq_mul_2exp : mpq_div_2exp)(value, value, (mp_bitcnt_t)labs(exponent));
}

Real ieee_round(mpq_srcptr value, unsigned bits, int side) {
  int sign = mpq_sgn(value);
  if (sign == 0)
    return 0;
  long precision = ieee_precision(bits);
  mpq_t scaled;
  mpz_t whole, rest;
  mpq_init(scaled);
  mpz_inits(whole, rest, NULL);
  long exponent = (long)mpz_sizeinbase(mpq_numref(value), 2) -
                  (long)mpz_sizeinbase(mpq_denref(value), 2) - precision;
  for (exponent = MAX(exponent, least_exponent(bits));; exponent++) {
    mpq_abs(scaled, value);
    scale(scaled, -exponent);
    mpz_fdiv_qr(whole, rest, mpq_numref(scaled), mpq_denref(scaled));
    if ((long)mpz_sizeinbase(whole, 2) <= precision)
      break;
  }
  mpz_mul_2exp(rest, rest, 1);
  int half = mpz_cmp(rest, mpq_denref(scaled));
  if (side ? side == sign && mpz_sgn(rest) : half > 0 || (half == 0 && mpz_odd_p(whole)))
    mpz_add_ui(whole, whole, 1);
  Real rounded = (Real)get_integer(whole) * power_of_two(exponent);
  rounded = rounded > ieee_largest(bits) ? (Real)INFINITY : rounded;
  mpq_clear(scaled);
  mpz_clears(whole, rest, NULL);
  return sign < 0 ? -rounded : rounded;
}

void ieee_to_rational(mpq_ptr result, Real value) {
  Pattern pattern = pattern_of(value), leading = (Pattern)1 << FRACTION_BITS;
  long exponent = (long)(pattern >> FRACTION_BITS) & (2 * BIAS + 1);
  mpq_set_ui(result, 0, 1);
  set_integer(mpq_numref(result), (pattern & (leading - 1)) | (exponent ? leading : 0));
  scale(result, MAX(exponent, 1) - BIAS - FRACTION_BITS);
  if (value < 0)
    mpq_neg(result, result);
}

typedef union {
  float value;
  uint32_t pattern;
} Single;

typedef union {
  double value;
  uint64_t pattern;
} Double;

void ieee_encode(mpz_ptr pattern, Real value, unsigned bits) {
  value = isnan(value) ? (Real)NAN : ieee_narrow(value, bits);
  set_integer(pattern, bits == 32   ? (Single){.value = (float)value}.pattern
                       : bits == 64 ? (Double){.value = (double)value}.pattern
                                    : pattern_of(value) >> (128 - bits));
}

Real ieee_decode(mpz_srcptr pattern, unsigned bits) {
  Pattern whole = get_integer(pattern);
  if (bits == 32)
    return (Single){.pattern = (uint32_t)whole}.value;
  return bits == 64 ? (Double){.pattern = (uint64_t)whole}.value : real_of(whole << (128 - bits));
}

// So many digits, with a last one that says whether more follow, round as the root itself does.
static void take_root(mpq_ptr value) {
  long places = (long)mpz_sizeinbase(mpq_denref(value), 2) + 128;
  scale(value, 2 * places);
  mpz_ptr digits = mpq_numref(value);
  bool is_exact = mpz_perfect_square_p(digits);
  mpz_sqrt(digits, digits);
  mpz_mul_2exp(digits, digits, 1);
  mpz_add_ui(digits, digits, !is_exact);
  scale(value, -places - 1);
}

// The operands are finite and not zero.
static Real operate_exactly(IeeeOperation operation, unsigned bits, Real a, Real b) {
  static void (*const binary[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {[IEEE_ADD] = mpq_add,
                                                                    [IEEE_SUBTRACT] = mpq_sub,
                                                                    [IEEE_MULTIPLY] = mpq_mul,
                                                                    [IEEE_DIVIDE] = mpq_div};
  mpq_t x, y;
  mpq_inits(x, y, NULL);
  ieee_to_rational(x, a);
  if (operation <= IEEE_DIVIDE) {
    ieee_to_rational(y, b);
    binary[operation](x, x, y);
  } else if (operation == IEEE_SQRT) {
    take_root(x);
  } else {
    (operation == IEEE_FLOOR ? mpz_fdiv_q : mpz_cdiv_q)(mpq_numref(x), mpq_numref(x),
                                                        mpq_denref(x));
    mpz_set_ui(mpq_denref(x), 1);
  }
  Real result = ieee_round(x, bits, 0);
  mpq_clears(x, y, NULL);
  return operation == IEEE_CEIL && result == 0 ? -result : result;
}

static bool is_ordinary(Real value) {
  return isfinite(value) && value != 0;
}

Real ieee_operate(IeeeOperation operation, unsigned bits, Real a, Real b) {
  // Binary128 has too few digits for a second rounding to give the x87's result.
  if (operation <= IEEE_DIVIDE && bits == X87_BITS && is_ordinary(a) && is_ordinary(b))
    return operate_exactly(operation, bits, a, b);
  switch (operation) {
  case IEEE_ADD: return ieee_narrow(a + b, bits);
  case IEEE_SUBTRACT: return ieee_narrow(a - b, bits);
  case IEEE_MULTIPLY: return ieee_narrow(a * b, bits);
  case IEEE_DIVIDE: return ieee_narrow(a / b, bits);
  case IEEE_NEGATE: return -a;
  case IEEE_ABS: return signbit(a) ? -a : a;
  default:
    if (operation == IEEE_SQRT && a < 0)
      return NAN;
    return is_ordinary(a) ? operate_exactly(operation, bits, a, a) : a;
  }
}

bool ieee_parse(const char *text, mpq_ptr result) {
  enum { LARGEST_EXPONENT = 100000 };
  bool is_hexadecimal = g_ascii_strncasecmp(text, "0x", 2) == 0;
  int base = is_hexadecimal ? 16 : 10;
  g_autoptr(GString) plain = g_string_new(is_hexadecimal ? text + 2 : text);
  g_string_replace(plain, "'", "", 0);
  long exponent = 0, step = 0;
  const char *at = plain->str;
  mpq_set_ui(result, 0, 1);
  for (; *at == '.' || (g_ascii_isxdigit(*at) && g_ascii_xdigit_value(*at) < base); at++) {
    if (*at == '.') {
      step = is_hexadecimal ? 4 : 1;
      continue;
    }
    mpz_mul_ui(mpq_numref(result), mpq_numref(result), (unsigned)base);
    mpz_add_ui(mpq_numref(result), mpq_numref(result), (unsigned)g_ascii_xdigit_value(*at));
    exponent -= step;
  }
  bool has_digits = at > plain->str;
  if (g_ascii_tolower(*at) == (is_hexadecimal ? 'p' : 'e')) {
    int64_t written = g_ascii_strtoll(at + 1, (char **)&at, 10);
    exponent += CLAMP(written, -INT_MAX, INT_MAX);
  }
  if (!has_digits || strspn(at, "fFlL") != strlen(at) || labs(exponent) > LARGEST_EXPONENT)
    return false;
  mpq_t power;
  mpq_init(power);
  mpz_ui_pow_ui(mpq_numref(power), is_hexadecimal ? 2 : 10, (unsigned long)labs(exponent));
  (exponent < 0 ? mpq_div : mpq_mul)(result, result, power);
  mpq_clear(power);
  return true;
}

const char *ieee_print(Arena *arena, Real value, unsigned bits) {
  enum { MOST_DIGITS = 36, WORKING_BITS = 256 };
  Real size = ieee_operate(IEEE_ABS, bits, value, value);
  mpq_ptr exact = arena_rational(arena);
  ieee_to_rational(exact, size);
  mpf_t wide;
  mpf_init2(wide, WORKING_BITS);
  mpf_set_q(wide, exact);
  char text[2 * MOST_DIGITS];
  for (int digits = size < 1e6 ? 6 : 1; digits <= MOST_DIGITS; digits++) {
    gmp_snprintf(text, sizeof text, "%.*Fg", digits, wide);
    if (ieee_parse(text, exact) && ieee_round(exact, bits, 0) == size)
      break;
  }
  mpf_clear(wide);
  return arena_printf(arena, "%s%s%s", signbit(value) ? "-" : "", text,
                      strpbrk(text, ".e") ? "" : ".0");
}
