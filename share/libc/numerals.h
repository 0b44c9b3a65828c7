// Reads integers from text, for the models of strtol and sscanf.
#pragma once

#include "model.h"

static inline size_t after_space(const char *s, size_t at) {
  while (IS_SPACE(s[at]))
    at++;
  return at;
}

static inline int digit_value(char c) {
  return '0' <= c && c <= '9'   ? c - '0'
         : 'a' <= c && c <= 'z' ? c - 'a' + 10
         : 'A' <= c && c <= 'Z' ? c - 'A' + 10
                                : 36;
}

// Of digits that start at `s`, of which at most `room` count.
static inline int has_hexadecimal_prefix(const char *s, size_t room, int base) {
  return (base == 0 || base == 16) && room > 2 && s[0] == '0' && (s[1] == 'x' || s[1] == 'X') &&
         digit_value(s[2]) < 16;
}

// Where the integer at `start` ends, within `room` characters; `start` if there is none.
static inline size_t integer_end(const char *s, size_t start, size_t room, int base) {
  size_t first = start + (s[start] == '-' || s[start] == '+'), at = first;
  if (has_hexadecimal_prefix(s + at, room - (at - start), base)) {
    at += 2;
    base = 16;
  }
  base = base ? base : s[at] == '0' ? 8 : 10;
  while (at - start < room && digit_value(s[at]) < base)
    at++;
  return at == first ? start : at;
}

// What a value out of range becomes is `limit`, and errno says so.
static inline unsigned long long magnitude(const char *s, size_t at, size_t end, int base,
                                           unsigned long long limit, int is_negated) {
  at += at < end && (s[at] == '-' || s[at] == '+');
  if (has_hexadecimal_prefix(s + at, end - at, base)) {
    at += 2;
    base = 16;
  }
  base = base ? base : s[at] == '0' ? 8 : 10;
  unsigned long long value = 0;
  for (; at < end; at++) {
    if (value > (limit - digit_value(s[at])) / base) {
      __model_set_errno(CODE_RANGE);
      return limit;
    }
    value = value * base + digit_value(s[at]);
  }
  return is_negated ? -value : value;
}

static inline long long signed_up_to(long long greatest, const char *s, size_t at, size_t end,
                                     int base) {
  int is_negative = s[at] == '-';
  unsigned long long value = magnitude(s, at, end, base, greatest + 0ULL + is_negative, 0);
  return (long long)(is_negative ? -value : value);
}

static inline unsigned long long unsigned_up_to(unsigned long long greatest, const char *s,
                                                size_t at, size_t end, int base) {
  return magnitude(s, at, end, base, greatest, s[at] == '-');
}
