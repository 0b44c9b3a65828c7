// <string.h> and <strings.h>: copies, messages, case and collation in the "C" locale.
#include "model.h"

extern size_t strlen(const char *s);
extern size_t strnlen(const char *s, size_t n);
extern int strcmp(const char *a, const char *b);
extern char *strcpy(char *to, const char *from);
extern char *strncpy(char *to, const char *from, size_t n);
extern char *strchr(const char *s, int c);

/*@ requires valid_read_nstring(s, n);
    assigns \errno;
    allocates \result;
    ensures \result == \null ==> \errno_is(CODE_MEMORY);
    ensures \result != \null ==> \fresh(\result, \old(strnlen(s, n)) + 1);
    ensures \result != \null ==> \valid(\result + (0 .. \old(strnlen(s, n))));
    ensures \result != \null ==> \initialized(\result + (0 .. \old(strnlen(s, n))));
    ensures \result != \null ==> strlen(\result) == \old(strnlen(s, n)) &&
      \forall integer k; 0 <= k < \old(strnlen(s, n)) ==> \result[k] == \old(s[k]);
*/
char *strndup(const char *s, size_t n) {
  size_t length = strnlen(s, n);
  char *copy = malloc(length + 1);
  if (!copy)
    return NULL;
  /*@ loop invariant 0 <= i <= length && \initialized(copy + (0 .. i - 1));
      loop invariant \forall integer k; 0 <= k < i ==> copy[k] == \at(s[k], Pre);
      loop assigns i, copy[0 .. length]; */
  for (size_t i = 0; i < length; i++)
    copy[i] = s[i];
  copy[length] = 0;
  return copy;
}

/*@ requires valid_read_string(s);
    assigns \errno;
    allocates \result;
    ensures \result == \null ==> \errno_is(CODE_MEMORY);
    ensures \result != \null ==> \fresh(\result, \old(strlen(s)) + 1);
    ensures \result != \null ==> \valid(\result + (0 .. \old(strlen(s))));
    ensures \result != \null ==> \initialized(\result + (0 .. \old(strlen(s))));
    ensures \result != \null ==> strlen(\result) == \old(strlen(s)) &&
      \forall integer k; 0 <= k < \old(strlen(s)) ==> \result[k] == \old(s[k]);
*/
char *strdup(const char *s) {
  return strndup(s, strlen(s));
}

// A later call may overwrite the message, so a program that keeps one gets the second version.
/*@ assigns \errno;
    ensures valid_read_string(\result) && \initialized(\result + (0 .. strlen(\result)));
*/
char *strerror(int number);

// The array is one that the program may not write, and so none of its own.
static char *last_message;

/*@ assigns last_message, \errno;
    assigns last_message[0 .. (last_message != \null && !\valid(last_message) ?
                               \block_length(last_message) : -1)];
    ensures valid_read_string(\result) && \initialized(\result + (0 .. strlen(\result)));
    ensures \result == last_message && !\valid(\result);
*/
char *strerror__kept(int number);

int strcoll(const char *a, const char *b) {
  return strcmp(a, b);
}

/*@ requires valid_read_string(from) && \valid(to + (0 .. n - 1));
    requires \separated(to + (0 .. n - 1), from + (0 .. strlen(from)));
    assigns to[0 .. n - 1];
    ensures \result == \old(strlen(from));
    ensures \result < n ==> strlen(to) == \result && \initialized(to + (0 .. \result));
*/
size_t strxfrm(char *to, const char *from, size_t n) {
  if (strlen(from) < n)
    strcpy(to, from);
  return strlen(from);
}

char *stpcpy(char *to, const char *from) {
  size_t length = strlen(from);
  return strcpy(to, from) + length;
}

char *stpncpy(char *to, const char *from, size_t n) {
  size_t length = strnlen(from, n);
  return strncpy(to, from, n) + length;
}

char *strchrnul(const char *s, int c) {
  char *found = strchr(s, c);
  return found ? found : (char *)s + strlen(s);
}

/*@ requires valid_read_string(from) && \valid(to + (0 .. \min(strlen(from), n - 1)));
    requires \separated(to + (0 .. \min(strlen(from), n - 1)), from + (0 .. strlen(from)));
    assigns to[0 .. \min(strlen(from), n - 1)];
    ensures \result == \old(strlen(from));
    ensures n > 0 ==> strlen(to) == \min(\result, n - 1);
    ensures \initialized(to + (0 .. \min(\result, n - 1)));
    ensures \forall integer k; 0 <= k < \min(\result, n - 1) ==> to[k] == \old(from[k]);
*/
size_t strlcpy(char *to, const char *from, size_t n) {
  size_t length = strlen(from);
  if (n > 0) {
    size_t count = length < n ? length : n - 1;
    memmove(to, from, count);
    to[count] = 0;
  }
  return length;
}

/*@ requires valid_read_string(from) && valid_read_nstring(to, n);
    requires \valid(to + (strnlen(to, n) .. \min(strnlen(to, n) + strlen(from), n - 1)));
    requires \separated(to + (0 .. \min(strnlen(to, n) + strlen(from), n - 1)),
                        from + (0 .. strlen(from)));
    assigns to[strnlen(to, n) .. \min(strnlen(to, n) + strlen(from), n - 1)];
    ensures \result == \old(strnlen(to, n) + strlen(from));
    ensures \old(strnlen(to, n)) < n ==> strlen(to) == \min(\result, n - 1);
    ensures \initialized(to + (\old(strnlen(to, n)) .. \min(\result, n - 1)));
*/
size_t strlcat(char *to, const char *from, size_t n) {
  size_t start = strnlen(to, n);
  return start + strlcpy(to + start, from, n - start);
}

#define LOWERED(c) ((unsigned char)(c) + ('A' <= (c) && (c) <= 'Z' ? 32 : 0))

/*@ requires valid_read_nstring(a, n) && valid_read_nstring(b, n);
    assigns \nothing;
    ensures \result == 0 ==> strnlen(a, n) == strnlen(b, n) &&
      \forall integer k; 0 <= k < strnlen(a, n) ==> LOWERED(a[k]) == LOWERED(b[k]);
    ensures \result != 0 ==> \exists integer k; 0 <= k < n && k <= strnlen(a, n) &&
      k <= strnlen(b, n) && LOWERED(a[k]) != LOWERED(b[k]);
*/
int strncasecmp(const char *a, const char *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (!a[i] || LOWERED(a[i]) != LOWERED(b[i]))
      return LOWERED(a[i]) - LOWERED(b[i]);
  return 0;
}

/*@ requires valid_read_string(a) && valid_read_string(b);
    assigns \nothing;
    ensures \result == 0 ==> strlen(a) == strlen(b) &&
      \forall integer k; 0 <= k < strlen(a) ==> LOWERED(a[k]) == LOWERED(b[k]);
    ensures \result != 0 ==> \exists integer k; 0 <= k <= strlen(a) && k <= strlen(b) &&
      LOWERED(a[k]) != LOWERED(b[k]);
*/
int strcasecmp(const char *a, const char *b) {
  size_t i = 0;
  while (a[i] && LOWERED(a[i]) == LOWERED(b[i]))
    i++;
  return LOWERED(a[i]) - LOWERED(b[i]);
}

/*@ requires valid_read_string(s) && valid_read_string(part);
    assigns \nothing;
    ensures \result != \null ==>
      \exists integer k; 0 <= k <= strlen(s) - strlen(part) && \result == s + k;
*/
char *strcasestr(const char *s, const char *part) {
  size_t length = strlen(s), needed = strlen(part);
  for (size_t i = 0; needed <= length - i; i++)
    if (strncasecmp(s + i, part, needed) == 0)
      return (char *)s + i;
  return NULL;
}
