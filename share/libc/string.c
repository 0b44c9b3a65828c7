// <string.h>. Proofs use each contract, and the search for bugs runs each body. The loop
// annotations serve only to prove the bodies against their contracts.
#include <stddef.h>

void *malloc(size_t size);

#define BYTES(pointer) ((const unsigned char *)(pointer))

/*@ requires valid_read_string(s);
    assigns \nothing;
    ensures \result == strlen(s);
    ensures s[\result] == 0 && \forall integer k; 0 <= k < \result ==> s[k] != 0;
*/
size_t strlen(const char *s) {
  size_t length = 0;
  /*@ loop invariant 0 <= length <= strlen(s);
      loop assigns length; */
  while (s[length])
    length++;
  return length;
}

/*@ requires valid_read_nstring(s, n);
    assigns \nothing;
    ensures \result == strnlen(s, n);
    ensures \forall integer k; 0 <= k < \result ==> s[k] != 0;
*/
size_t strnlen(const char *s, size_t n) {
  size_t length = 0;
  /*@ loop invariant 0 <= length <= strnlen(s, n);
      loop assigns length; */
  while (length < n && s[length])
    length++;
  return length;
}

/*@ requires \valid_read(BYTES(a) + (0 .. n - 1)) && \valid_read(BYTES(b) + (0 .. n - 1));
    assigns \nothing;
    ensures \result == 0 ==> \forall integer k; 0 <= k < n ==> BYTES(a)[k] == BYTES(b)[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k < n && BYTES(a)[k] != BYTES(b)[k] &&
      (\result < 0 <==> BYTES(a)[k] < BYTES(b)[k]) &&
      \forall integer j; 0 <= j < k ==> BYTES(a)[j] == BYTES(b)[j];
*/
int memcmp(const void *a, const void *b, size_t n) {
  /*@ loop invariant 0 <= i <= n && \forall integer k; 0 <= k < i ==> BYTES(a)[k] == BYTES(b)[k];
      loop assigns i; */
  for (size_t i = 0; i < n; i++)
    if (BYTES(a)[i] != BYTES(b)[i])
      return BYTES(a)[i] - BYTES(b)[i];
  return 0;
}

/*@ requires \valid_read(BYTES(s) + (0 .. n - 1)) ||
      \exists integer k; 0 <= k < n && \valid_read(BYTES(s) + (0 .. k)) &&
        BYTES(s)[k] == (unsigned char)c;
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k < n ==> BYTES(s)[k] != (unsigned char)c;
    ensures \result != \null ==> \exists integer k; 0 <= k < n && \result == BYTES(s) + k &&
      BYTES(s)[k] == (unsigned char)c &&
      \forall integer j; 0 <= j < k ==> BYTES(s)[j] != (unsigned char)c;
*/
void *memchr(const void *s, int c, size_t n) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer k; 0 <= k < i ==> BYTES(s)[k] != (unsigned char)c;
      loop assigns i; */
  for (size_t i = 0; i < n; i++)
    if (BYTES(s)[i] == (unsigned char)c)
      return (void *)(BYTES(s) + i);
  return NULL;
}

/*@ requires valid_read_string(a) && valid_read_string(b);
    assigns \nothing;
    ensures \result == 0 ==>
      strlen(a) == strlen(b) && \forall integer k; 0 <= k <= strlen(a) ==> a[k] == b[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k <= strlen(a) && k <= strlen(b) &&
      a[k] != b[k] && (\result < 0 <==> (unsigned char)a[k] < (unsigned char)b[k]) &&
      \forall integer j; 0 <= j < k ==> a[j] == b[j];
*/
int strcmp(const char *a, const char *b) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(a) && i <= strlen(b);
      loop invariant \forall integer k; 0 <= k < i ==> a[k] == b[k];
      loop assigns i; */
  while (a[i] && a[i] == b[i])
    i++;
  return (unsigned char)a[i] - (unsigned char)b[i];
}

/*@ requires valid_read_nstring(a, n) && valid_read_nstring(b, n);
    assigns \nothing;
    ensures \result == 0 ==> strnlen(a, n) == strnlen(b, n) &&
      \forall integer k; 0 <= k < n && k <= strnlen(a, n) ==> a[k] == b[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k < n && k <= strnlen(a, n) &&
      k <= strnlen(b, n) && a[k] != b[k] &&
      (\result < 0 <==> (unsigned char)a[k] < (unsigned char)b[k]) &&
      \forall integer j; 0 <= j < k ==> a[j] == b[j];
*/
int strncmp(const char *a, const char *b, size_t n) {
  /*@ loop invariant 0 <= i <= strnlen(a, n) && i <= strnlen(b, n);
      loop invariant \forall integer k; 0 <= k < i ==> a[k] == b[k];
      loop assigns i; */
  for (size_t i = 0; i < n; i++)
    if (!a[i] || a[i] != b[i])
      return (unsigned char)a[i] - (unsigned char)b[i];
  return 0;
}

/*@ requires valid_read_string(from) && \valid(to + (0 .. strlen(from)));
    requires \separated(to + (0 .. strlen(from)), from + (0 .. strlen(from)));
    assigns to[0 .. strlen(from)];
    ensures \result == to && \initialized(to + (0 .. \old(strlen(from))));
    ensures \forall integer k; 0 <= k <= \old(strlen(from)) ==> to[k] == \old(from[k]);
    ensures strlen(to) == \old(strlen(from));
*/
char *strcpy(char *to, const char *from) {
  size_t length = strlen(from);
  /*@ loop invariant 0 <= i <= length && \initialized(to + (0 .. i - 1));
      loop invariant \forall integer k; 0 <= k < i ==> to[k] == \at(from[k], Pre);
      loop assigns i, to[0 .. length]; */
  for (size_t i = 0; i < length; i++)
    to[i] = from[i];
  to[length] = 0;
  return to;
}

/*@ requires valid_read_nstring(from, n) && \valid(to + (0 .. n - 1));
    requires \separated(to + (0 .. n - 1), from + (0 .. \min(strnlen(from, n), n - 1)));
    assigns to[0 .. n - 1];
    ensures \result == to && \initialized(to + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < \old(strnlen(from, n)) ==> to[k] == \old(from[k]);
    ensures \forall integer k; \old(strnlen(from, n)) <= k < n ==> to[k] == 0;
*/
char *strncpy(char *to, const char *from, size_t n) {
  size_t length = strnlen(from, n);
  /*@ loop invariant 0 <= i <= n && \initialized(to + (0 .. i - 1));
      loop invariant \forall integer k; 0 <= k < i && k < length ==> to[k] == \at(from[k], Pre);
      loop invariant \forall integer k; length <= k < i ==> to[k] == 0;
      loop assigns i, to[0 .. n - 1]; */
  for (size_t i = 0; i < n; i++)
    to[i] = i < length ? from[i] : 0;
  return to;
}

/*@ requires valid_read_string(to) && valid_read_nstring(from, n);
    requires \valid(to + (strlen(to) .. strlen(to) + strnlen(from, n)));
    requires \separated(to + (0 .. strlen(to) + strnlen(from, n)),
                        from + (0 .. \min(strnlen(from, n), n - 1)));
    assigns to[strlen(to) .. strlen(to) + strnlen(from, n)];
    ensures \result == to;
    ensures \initialized(to + (\old(strlen(to)) .. \old(strlen(to) + strnlen(from, n))));
    ensures \let start = \old(strlen(to)); \forall integer k;
      start <= k < start + \old(strnlen(from, n)) ==> to[k] == \old(from[k - start]);
    ensures strlen(to) == \old(strlen(to) + strnlen(from, n));
*/
char *strncat(char *to, const char *from, size_t n) {
  size_t start = strlen(to), length = strnlen(from, n);
  /*@ loop invariant 0 <= i <= length && \initialized(to + (start .. start + i - 1));
      loop invariant \forall integer k; start <= k < start + i ==>
        to[k] != 0 && to[k] == \at(from[k - \at(start, Here)], Pre);
      loop assigns i, to[start .. start + length]; */
  for (size_t i = 0; i < length; i++)
    (to + start)[i] = from[i];
  (to + start)[length] = 0;
  return to;
}

/*@ requires valid_read_string(to) && valid_read_string(from);
    requires \valid(to + (strlen(to) .. strlen(to) + strlen(from)));
    requires \separated(to + (0 .. strlen(to) + strlen(from)), from + (0 .. strlen(from)));
    assigns to[strlen(to) .. strlen(to) + strlen(from)];
    ensures \result == to;
    ensures \initialized(to + (\old(strlen(to)) .. \old(strlen(to) + strlen(from))));
    ensures \let start = \old(strlen(to)); \forall integer k;
      start <= k < start + \old(strlen(from)) ==> to[k] == \old(from[k - start]);
    ensures strlen(to) == \old(strlen(to) + strlen(from));
*/
char *strcat(char *to, const char *from) {
  return strncat(to, from, strlen(from));
}

/*@ requires valid_read_string(s);
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) ==> s[k] != (char)c;
    ensures \result != \null ==> \exists integer k; 0 <= k <= strlen(s) && \result == s + k &&
      s[k] == (char)c && \forall integer j; 0 <= j < k ==> s[j] != (char)c;
*/
char *strchr(const char *s, int c) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(s) && \forall integer k; 0 <= k < i ==> s[k] != (char)c;
      loop assigns i; */
  while (s[i] && s[i] != (char)c)
    i++;
  return s[i] == (char)c ? (char *)s + i : NULL;
}

/*@ requires valid_read_string(s);
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) ==> s[k] != (char)c;
    ensures \result != \null ==> \exists integer k; 0 <= k <= strlen(s) && \result == s + k &&
      s[k] == (char)c && \forall integer j; k < j <= strlen(s) ==> s[j] != (char)c;
*/
char *strrchr(const char *s, int c) {
  size_t i = strlen(s);
  /*@ loop invariant 0 <= i <= strlen(s);
      loop invariant \forall integer k; i < k <= strlen(s) ==> s[k] != (char)c;
      loop assigns i; */
  while (i > 0 && s[i] != (char)c)
    i--;
  return s[i] == (char)c ? (char *)s + i : NULL;
}

/*@ requires valid_read_string(s) && valid_read_string(accepted);
    assigns \nothing;
    ensures 0 <= \result <= strlen(s);
    ensures \forall integer k; 0 <= k < \result ==> strchr(accepted, s[k]);
    ensures s[\result] == 0 || !strchr(accepted, s[\result]);
*/
size_t strspn(const char *s, const char *accepted) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(s);
      loop invariant \forall integer k; 0 <= k < i ==> strchr(accepted, s[k]);
      loop assigns i; */
  while (s[i] && strchr(accepted, s[i]))
    i++;
  return i;
}

/*@ requires valid_read_string(s) && valid_read_string(rejected);
    assigns \nothing;
    ensures 0 <= \result <= strlen(s);
    ensures \forall integer k; 0 <= k < \result ==> !strchr(rejected, s[k]);
    ensures strchr(rejected, s[\result]);
*/
size_t strcspn(const char *s, const char *rejected) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(s);
      loop invariant \forall integer k; 0 <= k < i ==> !strchr(rejected, s[k]);
      loop assigns i; */
  while (!strchr(rejected, s[i]))
    i++;
  return i;
}

/*@ requires valid_read_string(s) && valid_read_string(wanted);
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k < strlen(s) ==> !strchr(wanted, s[k]);
    ensures \result != \null ==> \exists integer k; 0 <= k < strlen(s) && \result == s + k &&
      strchr(wanted, s[k]) && \forall integer j; 0 <= j < k ==> !strchr(wanted, s[j]);
*/
char *strpbrk(const char *s, const char *wanted) {
  size_t i = strcspn(s, wanted);
  return s[i] ? (char *)s + i : NULL;
}

/*@ requires valid_read_string(s) && valid_read_string(part);
    assigns \nothing;
    ensures strlen(part) == 0 ==> \result == s;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) - strlen(part) ==>
      \exists integer j; 0 <= j < strlen(part) && s[k + j] != part[j];
    ensures \result != \null ==> \exists integer k; 0 <= k <= strlen(s) - strlen(part) &&
      \result == s + k && \forall integer j; 0 <= j < strlen(part) ==> s[k + j] == part[j];
*/
char *strstr(const char *s, const char *part) {
  size_t length = strlen(s), needed = strlen(part);
  /*@ loop invariant 0 <= i <= length && (needed == 0 ==> i == 0);
      loop invariant \forall integer k; 0 <= k < i ==>
        \exists integer j; 0 <= j < strlen(part) && s[k + j] != part[j];
      loop assigns i; */
  for (size_t i = 0; needed <= length - i; i++) {
    size_t same = 0;
    /*@ loop invariant 0 <= same <= needed;
        loop invariant \forall integer j; 0 <= j < same ==> s[i + j] == part[j];
        loop assigns same; */
    while (same < needed && (s + i)[same] == part[same])
      same++;
    if (same == needed)
      return (char *)s + i;
  }
  return NULL;
}

/*@ requires valid_read_nstring(s, n);
    assigns \errno;
    allocates \result;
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
    ensures \result != \null ==> \fresh(\result, \old(strlen(s)) + 1);
    ensures \result != \null ==> \valid(\result + (0 .. \old(strlen(s))));
    ensures \result != \null ==> \initialized(\result + (0 .. \old(strlen(s))));
    ensures \result != \null ==> strlen(\result) == \old(strlen(s)) &&
      \forall integer k; 0 <= k < \old(strlen(s)) ==> \result[k] == \old(s[k]);
*/
char *strdup(const char *s) {
  return strndup(s, strlen(s));
}

/*@ assigns \errno;
    ensures valid_read_string(\result);
*/
char *strerror(int number);
