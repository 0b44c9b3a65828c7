// What the versions of sprintf and snprintf are written with. A precision of -1 is none, and a
// negative width pads on the right.
#pragma once

#include "model.h"

size_t strlen(const char *s);
size_t strnlen(const char *s, size_t n);

/*@
logic integer digits_from(integer v, integer base, integer unit, integer count, integer more) =
  v < unit ? count : v < unit * base ? count + 1 : v < unit * base * base ? count + 2
  : v < unit * base * base * base ? count + 3 : more;
// Of a number below 2^64.
logic integer digit_count(integer v, integer base) = \let q = base * base * base * base;
  digits_from(v, base, base, 1, digits_from(v, base, base * q, 5,
  digits_from(v, base, base * q * q, 9, digits_from(v, base, base * q * q * q, 13,
  digits_from(v, base, base * q * q * q * q, 17, v < base * q * q * q * q * q ? 21 : 22)))));

logic integer integer_length(integer v, integer base, integer precision, integer sign,
    integer mark) =
  \let own = v == 0 ? 0 : digit_count(\abs(v), base);
  \max(own + (base == 8 ? mark : 0), precision < 0 ? 1 : precision) +
  (v < 0 ? 1 : sign) + (base == 16 && v != 0 ? 2 * mark : 0);

logic integer fraction_length(integer precision, integer mark) =
  precision < 0 ? 7 : precision == 0 ? mark : precision + 1;
// These three are upper bounds.
logic integer exponent_length(double x) = x == 0 || 1e-99 <= \abs(x) < 9.5e99 ? 4 : 5;
logic integer general_length(integer precision) = (precision < 0 ? 6 : \max(precision, 1)) + 6;
logic integer hexadecimal_length(integer precision) = (precision < 0 ? 13 : precision) + 10;
*/

#define MAGNITUDE(v) ((v) < 0 ? -(unsigned long long)(v) : (unsigned long long)(v))
#define LEFT_ALIGNED(width) ((width) < 0 ? (long long)(width) : -(long long)(width))

// Each of these writes at index `at` of the `n` characters of `s`, and returns the next index.

static inline size_t part_that_fits(size_t n, size_t at, size_t count) {
  return n == 0 || at >= n - 1 ? 0 : count < n - 1 - at ? count : n - 1 - at;
}

static inline size_t put_repeated(char *s, size_t n, size_t at, int c, long long count) {
  size_t part = count > 0 ? part_that_fits(n, at, count) : 0;
  if (part)
    memset(s + at, c, part);
  return count > 0 ? at + count : at;
}

static inline size_t put_one(char *s, size_t n, size_t at, int c) {
  if (n > 0 && at < n - 1)
    s[at] = (char)c;
  return at + 1;
}

static inline size_t put_character(char *s, size_t n, size_t at, int c, long long width) {
  at = put_repeated(s, n, at, ' ', width - 1);
  return put_repeated(s, n, put_one(s, n, at, c), ' ', -width - 1);
}

static inline size_t text_length(const char *text, long long precision) {
  return precision < 0 ? strlen(text) : strnlen(text, precision);
}

static inline size_t put_text(char *s, size_t n, size_t at, const char *text, size_t length,
                              long long width) {
  at = put_repeated(s, n, at, ' ', width - (long long)length);
  size_t part = part_that_fits(n, at, length);
  if (part)
    memmove(s + at, text, part);
  return put_repeated(s, n, at + length, ' ', -width - (long long)length);
}

static inline size_t put_integer(char *s, size_t n, size_t at, int sign, unsigned long long value,
                                 int base, int letter, int is_marked, int pads_zeros,
                                 long long precision, long long width) {
  int own = 0;
  for (unsigned long long rest = value; rest; rest /= base)
    own++;
  long long digits = precision < 0 ? 1 : precision;
  digits = within(own + (base == 8 && is_marked), digits, __LONG_LONG_MAX__);
  int has_prefix = base == 16 && is_marked && value, ahead = (sign != 0) + 2 * has_prefix;
  if (pads_zeros && precision < 0 && width > ahead + digits)
    digits = width - ahead;
  at = put_repeated(s, n, at, ' ', width - ahead - digits);
  if (sign)
    at = put_one(s, n, at, sign);
  if (has_prefix)
    at = put_one(s, n, put_one(s, n, at, '0'), letter);
  at = put_repeated(s, n, at, '0', digits - own);
  for (int i = own; i > 0; i--, value /= base) {
    int digit = (int)(value % base);
    put_one(s, n, at + i - 1, digit < 10 ? '0' + digit : letter - ('x' - 'a') + digit - 10);
  }
  return put_repeated(s, n, at + own, ' ', -width - ahead - digits);
}

static inline int put_end(char *s, size_t n, size_t at) {
  if (n > 0)
    s[at < n - 1 ? at : n - 1] = 0;
  return at > __INT_MAX__ ? -1 : (int)at;
}
