// The functions that narrow and wide strings share. Proofs use each contract, and the search for
// bugs runs each body. The loop annotations serve only to prove the bodies against their contracts.
//
// CHAR is the type of a character, ORDERED the type as which two compare, and SOUGHT that in which
// one is passed.
#define COMPARE(a, b) (((ORDERED)(a) > (ORDERED)(b)) - ((ORDERED)(a) < (ORDERED)(b)))

/*@ requires valid_read_string(s);
    assigns \nothing;
    ensures \result == strlen(s);
    ensures s[\result] == 0 && \forall integer k; 0 <= k < \result ==> s[k] != 0;
*/
size_t strlen(const CHAR *s) {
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
size_t strnlen(const CHAR *s, size_t n) {
  size_t length = 0;
  /*@ loop invariant 0 <= length <= strnlen(s, n);
      loop assigns length; */
  while (length < n && s[length])
    length++;
  return length;
}

/*@ requires valid_read_string(a) && valid_read_string(b);
    assigns \nothing;
    ensures \result == 0 ==>
      strlen(a) == strlen(b) && \forall integer k; 0 <= k <= strlen(a) ==> a[k] == b[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k <= strlen(a) && k <= strlen(b) &&
      a[k] != b[k] && (\result < 0 <==> (ORDERED)a[k] < (ORDERED)b[k]) &&
      \forall integer j; 0 <= j < k ==> a[j] == b[j];
*/
int strcmp(const CHAR *a, const CHAR *b) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(a) && i <= strlen(b);
      loop invariant \forall integer k; 0 <= k < i ==> a[k] == b[k];
      loop assigns i; */
  while (a[i] && a[i] == b[i])
    i++;
  return COMPARE(a[i], b[i]);
}

/*@ requires valid_read_nstring(a, n) && valid_read_nstring(b, n);
    assigns \nothing;
    ensures \result == 0 ==> strnlen(a, n) == strnlen(b, n) &&
      \forall integer k; 0 <= k < n && k <= strnlen(a, n) ==> a[k] == b[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k < n && k <= strnlen(a, n) &&
      k <= strnlen(b, n) && a[k] != b[k] &&
      (\result < 0 <==> (ORDERED)a[k] < (ORDERED)b[k]) &&
      \forall integer j; 0 <= j < k ==> a[j] == b[j];
*/
int strncmp(const CHAR *a, const CHAR *b, size_t n) {
  /*@ loop invariant 0 <= i <= strnlen(a, n) && i <= strnlen(b, n);
      loop invariant \forall integer k; 0 <= k < i ==> a[k] == b[k];
      loop assigns i; */
  for (size_t i = 0; i < n; i++)
    if (!a[i] || a[i] != b[i])
      return COMPARE(a[i], b[i]);
  return 0;
}

/*@ requires valid_read_string(from) && \valid(to + (0 .. strlen(from)));
    requires \separated(to + (0 .. strlen(from)), from + (0 .. strlen(from)));
    assigns to[0 .. strlen(from)];
    ensures \result == to && \initialized(to + (0 .. \old(strlen(from))));
    ensures \forall integer k; 0 <= k <= \old(strlen(from)) ==> to[k] == \old(from[k]);
    ensures strlen(to) == \old(strlen(from));
*/
CHAR *strcpy(CHAR *to, const CHAR *from) {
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
CHAR *strncpy(CHAR *to, const CHAR *from, size_t n) {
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
CHAR *strncat(CHAR *to, const CHAR *from, size_t n) {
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
CHAR *strcat(CHAR *to, const CHAR *from) {
  return strncat(to, from, strlen(from));
}

/*@ requires valid_read_string(s);
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) ==> s[k] != (CHAR)c;
    ensures \result != \null ==> \exists integer k; 0 <= k <= strlen(s) && \result == s + k &&
      s[k] == (CHAR)c && \forall integer j; 0 <= j < k ==> s[j] != (CHAR)c;
*/
CHAR *strchr(const CHAR *s, SOUGHT c) {
  size_t i = 0;
  /*@ loop invariant 0 <= i <= strlen(s) && \forall integer k; 0 <= k < i ==> s[k] != (CHAR)c;
      loop assigns i; */
  while (s[i] && s[i] != (CHAR)c)
    i++;
  return s[i] == (CHAR)c ? (CHAR *)s + i : NULL;
}

/*@ requires valid_read_string(s);
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) ==> s[k] != (CHAR)c;
    ensures \result != \null ==> \exists integer k; 0 <= k <= strlen(s) && \result == s + k &&
      s[k] == (CHAR)c && \forall integer j; k < j <= strlen(s) ==> s[j] != (CHAR)c;
*/
CHAR *strrchr(const CHAR *s, SOUGHT c) {
  size_t i = strlen(s);
  /*@ loop invariant 0 <= i <= strlen(s);
      loop invariant \forall integer k; i < k <= strlen(s) ==> s[k] != (CHAR)c;
      loop assigns i; */
  while (i > 0 && s[i] != (CHAR)c)
    i--;
  return s[i] == (CHAR)c ? (CHAR *)s + i : NULL;
}

/*@ requires valid_read_string(s) && valid_read_string(accepted);
    assigns \nothing;
    ensures 0 <= \result <= strlen(s);
    ensures \forall integer k; 0 <= k < \result ==> strchr(accepted, s[k]);
    ensures s[\result] == 0 || !strchr(accepted, s[\result]);
*/
size_t strspn(const CHAR *s, const CHAR *accepted) {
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
size_t strcspn(const CHAR *s, const CHAR *rejected) {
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
CHAR *strpbrk(const CHAR *s, const CHAR *wanted) {
  size_t i = strcspn(s, wanted);
  return s[i] ? (CHAR *)s + i : NULL;
}

/*@ requires valid_read_string(s) && valid_read_string(part);
    assigns \nothing;
    ensures strlen(part) == 0 ==> \result == s;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) - strlen(part) ==>
      \exists integer j; 0 <= j < strlen(part) && s[k + j] != part[j];
    ensures \result != \null ==> \exists integer k; 0 <= k <= strlen(s) - strlen(part) &&
      \result == s + k && \forall integer j; 0 <= j < strlen(part) ==> s[k + j] == part[j];
*/
CHAR *strstr(const CHAR *s, const CHAR *part) {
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
      return (CHAR *)s + i;
  }
  return NULL;
}
