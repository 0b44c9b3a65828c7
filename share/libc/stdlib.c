// <stdlib.h>. The front end itself gives malloc, calloc, realloc, free, exit and abort a meaning.
#include <limits.h>
#include <stddef.h>

int __VERIFIER_nondet_int(void);

/*@ requires x > INT_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
int abs(int x) {
  return x < 0 ? -x : x;
}

/*@ requires x > LONG_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
long labs(long x) {
  return x < 0 ? -x : x;
}

/*@ requires x > LLONG_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
long long llabs(long long x) {
  return x < 0 ? -x : x;
}

// The standard leaves a number that is too large undefined. This stops at the type's end, as glibc.
/*@ requires valid_read_string(s);
    assigns \errno;
    ensures s[0] == 0 ==> \result == 0;
*/
long long atoll(const char *s) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(s);
      loop assigns i; */
  while (s[i] == ' ' || ('\t' <= s[i] && s[i] <= '\r'))
    i++;
  int is_negative = s[i] == '-';
  if (is_negative || s[i] == '+')
    i++;
  long long negated = 0;
  /*@ loop invariant 0 <= i <= strlen(s) && negated <= 0 && (s[0] == 0 ==> negated == 0);
      loop assigns i, negated; */
  for (; '0' <= s[i] && s[i] <= '9'; i++) {
    int digit = s[i] - '0';
    negated = negated < (LLONG_MIN + digit) / 10 ? LLONG_MIN : 10 * negated - digit;
  }
  return is_negative ? negated : negated == LLONG_MIN ? LLONG_MAX : -negated;
}

/*@ requires valid_read_string(s);
    assigns \errno;
    ensures s[0] == 0 ==> \result == 0;
*/
long atol(const char *s) {
  return (long)atoll(s);
}

/*@ requires valid_read_string(s);
    assigns \errno;
    ensures s[0] == 0 ==> \result == 0;
*/
int atoi(const char *s) {
  return (int)atoll(s);
}

/*@ requires valid_read_string(s);
    assigns \errno;
*/
double atof(const char *s);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns *end, \errno;
    ensures end != \null ==> \initialized(end);
    ensures end != \null ==> \exists integer k; 0 <= k <= \old(strlen(s)) && *end == s + k;
*/
long strtol(const char *s, char **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns *end, \errno;
    ensures end != \null ==> \initialized(end);
    ensures end != \null ==> \exists integer k; 0 <= k <= \old(strlen(s)) && *end == s + k;
*/
unsigned long strtoul(const char *s, char **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns *end, \errno;
    ensures end != \null ==> \initialized(end);
    ensures end != \null ==> \exists integer k; 0 <= k <= \old(strlen(s)) && *end == s + k;
*/
long long strtoll(const char *s, char **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_string(s) && (end == \null || \valid(end));
    assigns *end, \errno;
    ensures end != \null ==> \initialized(end);
    ensures end != \null ==> \exists integer k; 0 <= k <= \old(strlen(s)) && *end == s + k;
*/
unsigned long long strtoull(const char *s, char **end, int base);

/*@ requires valid_read_string(s) && (end == \null || \valid(end));
    assigns *end, \errno;
    ensures end != \null ==> \initialized(end);
    ensures end != \null ==> \exists integer k; 0 <= k <= \old(strlen(s)) && *end == s + k;
*/
double strtod(const char *s, char **end);

/*@ assigns \nothing;
    ensures \result >= 0;
*/
int rand(void) {
  return __VERIFIER_nondet_int() & INT_MAX;
}

//@ assigns \nothing;
void srand(unsigned seed) {
  (void)seed;
}

/*@ requires valid_read_string(name);
    assigns \nothing;
    ensures \result == \null || valid_read_string(\result);
*/
char *getenv(const char *name);
