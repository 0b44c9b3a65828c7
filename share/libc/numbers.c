// <stdlib.h> and <inttypes.h>: numbers from text.
#include "numerals.h"

#include <limits.h>
#include <stdint.h>

static size_t number_end(const char *s, char **end, size_t start, int base) {
  size_t stop = integer_end(s, start, -1, base);
  if (end)
    *end = (char *)s + (stop == start ? 0 : stop);
  return stop;
}

static long long read_signed(long long greatest, const char *s, char **end, int base) {
  size_t start = after_space(s, 0);
  return signed_up_to(greatest, s, start, number_end(s, end, start, base), base);
}

static unsigned long long read_unsigned(unsigned long long greatest, const char *s, char **end,
                                        int base) {
  size_t start = after_space(s, 0);
  return unsigned_up_to(greatest, s, start, number_end(s, end, start, base), base);
}

/*@ // `end` points into the first `length` characters of `s`, or just past them.
    predicate ends_within(char *end, char *s, integer length) =
      \base_addr(end) == \base_addr(s) && s <= end <= s + length;
*/

// What a number that is too large gives is undefined. Every library gives some value, and so do
// these contracts.
/*@ requires valid_read_string(s);
    assigns \errno;
    ensures s[0] == 0 ==> \result == 0;
*/
int atoi(const char *s) {
  return (int)read_signed(LONG_MAX, s, NULL, 10);
}

/*@ requires valid_read_string(s);
    assigns \errno;
    ensures s[0] == 0 ==> \result == 0;
*/
long atol(const char *s) {
  return (long)read_signed(LONG_MAX, s, NULL, 10);
}

/*@ requires valid_read_string(s);
    assigns \errno;
    ensures s[0] == 0 ==> \result == 0;
*/
long long atoll(const char *s) {
  return (long long)read_signed(LLONG_MAX, s, NULL, 10);
}

/*@ requires valid_read_string(s);
    assigns \errno;
*/
double atof(const char *s);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));
    ensures end != \null && *end == s ==> \result == 0;
    ensures \errno_is_kept || \errno_is_set;
*/
long strtol(const char *s, char **end, int base) {
  return (long)read_signed(LONG_MAX, s, end, base);
}

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));
    ensures end != \null && *end == s ==> \result == 0;
    ensures \errno_is_kept || \errno_is_set;
*/
unsigned long strtoul(const char *s, char **end, int base) {
  return (unsigned long)read_unsigned(ULONG_MAX, s, end, base);
}

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));
    ensures end != \null && *end == s ==> \result == 0;
    ensures \errno_is_kept || \errno_is_set;
*/
long long strtoll(const char *s, char **end, int base) {
  return (long long)read_signed(LLONG_MAX, s, end, base);
}

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));
    ensures end != \null && *end == s ==> \result == 0;
    ensures \errno_is_kept || \errno_is_set;
*/
unsigned long long strtoull(const char *s, char **end, int base) {
  return (unsigned long long)read_unsigned(ULLONG_MAX, s, end, base);
}

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));
    ensures end != \null && *end == s ==> \result == 0;
    ensures \errno_is_kept || \errno_is_set;
*/
intmax_t strtoimax(const char *s, char **end, int base) {
  return (intmax_t)read_signed(INTMAX_MAX, s, end, base);
}

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));
    ensures end != \null && *end == s ==> \result == 0;
    ensures \errno_is_kept || \errno_is_set;
*/
uintmax_t strtoumax(const char *s, char **end, int base) {
  return (uintmax_t)read_unsigned(UINTMAX_MAX, s, end, base);
}

#define READS_A_REAL                                                                               \
  /*@ requires valid_read_string(s) && (end == \null || \valid(end));                              \
      assigns end[0 .. (end != \null ? 0 : -1)], \errno;                                           \
      ensures end != \null ==> \initialized(end) && ends_within(*end, s, \old(strlen(s)));         \
      ensures end != \null && *end == s ==> \result == 0; */

READS_A_REAL
double strtod(const char *s, char **end);

READS_A_REAL
float strtof(const char *s, char **end);

READS_A_REAL
long double strtold(const char *s, char **end);
