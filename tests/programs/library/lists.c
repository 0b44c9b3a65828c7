// vprintf, vscanf and their kin check the format against the call that made the list.
// flags: --timeout 0.3
// expect: say proved
// expect: say_list proved
// expect: says_well proved
// expect: says_too_few bug requires
// expect: says_wrong_width bug requires
// expect: says_number_as_string bug requires
// expect: says_null bug requires
// expect: says_unfinished bug requires
// expect: says_anything bug requires
// expect: says_count not-proved
// expect: says_in_loop proved
// expect: twice bug assert
// expect: twice_from_list bug assert
// expect: twice_through_helper bug assert
// expect: twice_with_copy proved
// expect: lengths proved
// expect: wrong_length bug assert
// expect: too_small bug requires
// expect: cut_short proved
// expect: trusts_length bug memory
// expect: fits proved
// expect: overflows bug requires
// expect: overlaps bug requires
// expect: reads proved
// expect: reads_unchecked not-proved
// expect: reads_float_as_int bug requires
// expect: reads_too_much bug requires
// expect: reads_changed not-proved
// expect: scans_anywhere not-proved
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FORWARD(call)                                                                              \
  va_list list;                                                                                    \
  va_start(list, format);                                                                          \
  int result = call;                                                                               \
  va_end(list)

//@ requires valid_read_string(format);
int say_list(const char *format, va_list list) { return vfprintf(stderr, format, list); }

//@ requires valid_read_string(format);
void say(const char *format, ...) { FORWARD(say_list(format, list)); }

void says_well(int i, long l, double d) {
  say("%d%% %-8ld %*.*f %s %c %p %zu\n", i, l, 3, 2, d, "text", 'c', (void *)0, sizeof i);
}
void says_too_few(void) { say("%d and %d", 1); }
void says_wrong_width(void) { say("%lld", 1); }
void says_number_as_string(int i) { say("%s", &i); }
void says_null(void) { say("%s", (char *)0); }
void says_unfinished(void) { say("100%"); }
//@ requires valid_read_string(text);
void says_anything(const char *text) { say(text); }
void says_count(void) {
  int n = 0;
  say("ab%n", &n);
}

//@ requires \valid(p) && *p == 1;
void says_in_loop(char *p, unsigned n) {
  while (n--)
    say("%u", n);
  assert(*p == 1);
}

//@ requires valid_read_string(format);
void twice(const char *format, ...) { FORWARD((vprintf(format, list), vprintf(format, list))); }
//@ requires valid_read_string(format);
void twice_from_list(const char *format, va_list list) {
  vprintf(format, list);
  vprintf(format, list);
}
//@ requires valid_read_string(format);
void twice_through_helper(const char *format, ...) {
  FORWARD((say_list(format, list), say_list(format, list)));
}
//@ requires valid_read_string(format);
void twice_with_copy(const char *format, va_list list) {
  va_list copy;
  va_copy(copy, list);
  vprintf(format, copy);
  va_end(copy);
  vprintf(format, list);
}

static int put(char *s, size_t n, const char *format, ...) {
  FORWARD(vsnprintf(s, n, format, list));
  return result;
}
static int put_all(char *s, const char *format, ...) {
  FORWARD(vsprintf(s, format, list));
  return result;
}

void lengths(unsigned char byte) {
  char s[32];
  assert(put(s, sizeof s, "%02x:%s|%+5d%hhu", byte, "abc", -7, 257) == 13 && strlen(s) == 13);
}
void wrong_length(int i) { assert(put(NULL, 0, "%d", i) <= 10); }
void too_small(void) {
  char s[4];
  put(s, 5, "a");
}
void cut_short(int i) {
  char s[4];
  put(s, sizeof s, "n=%d", i);
  assert(strlen(s) == 3);
}
//@ requires valid_read_string(format);
void trusts_length(const char *format, ...) {
  char s[4];
  FORWARD(vsnprintf(s, sizeof s, format, list));
  if (result >= 0)
    s[result] = '\n';
}
void fits(int i) {
  char s[12];
  put_all(s, "%d", i);
}
void overflows(int i) {
  char s[11];
  put_all(s, "%d", i);
}
void overlaps(void) {
  char s[8] = "a";
  put(s, sizeof s, "%s!", s);
}

static int get(const char *format, ...) {
  FORWARD(vscanf(format, list));
  return result;
}
int reads(void) {
  int n;
  char word[8];
  return get("%d %*d,%7[^,]", &n, word) == 2 && strlen(word) < 8 ? n : 0;
}
int reads_unchecked(void) {
  int n;
  get("%d", &n);
  return n;
}
void reads_float_as_int(void) {
  float x;
  get("%d", &x);
}
void reads_too_much(void) {
  char word[8];
  get("%8s", word);
}
void reads_changed(void) {
  int n = 1;
  get("%d", &n);
  assert(n == 1);
}
//@ requires \valid(p) && valid_read_string(format);
void scans_anywhere(int *p, const char *format, ...) {
  *p = 1;
  FORWARD(vsscanf("2", format, list));
  assert(*p == 1);
}
