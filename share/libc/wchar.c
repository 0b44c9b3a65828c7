// <wchar.h>: wide strings and arrays.
// Declares: wcslen wcsnlen wcscmp wcsncmp wcscpy wcsncpy wcsncat wcscat wcschr wcsrchr wcsspn
// Declares: wcscspn wcspbrk wcsstr
#include <stddef.h>

// The logic names of logic.acsl, for wide characters.
/*@
axiomatic WideLength {
  logic integer wcslen{L}(wchar_t *s) reads s[0 ..] =
    !\valid_read(s) ? -1 : *s == 0 ? 0 : \let rest = wcslen(s + 1); rest < 0 ? -1 : rest + 1;
  axiom wcslen_is_zero{L}: \forall wchar_t *s; 0 <= wcslen(s) ==> s[wcslen(s)] == 0;
  axiom wcslen_is_first{L}: \forall wchar_t *s, integer k;
    0 <= k && s[k] == 0 ==> 0 <= wcslen(s) <= k;
  axiom wcslen_of_empty{L}: \forall wchar_t *s; wcslen(s) != 0 ==> s[0] != 0;
}
predicate valid_read_wstring{L}(wchar_t *s) = 0 <= wcslen(s) && \valid_read(s + (0 .. wcslen(s)));
logic integer wcsnlen{L}(wchar_t *s, integer n) = 0 <= wcslen(s) < n ? wcslen(s) : n;
predicate valid_read_nwstring{L}(wchar_t *s, integer n) =
  \valid_read(s + (0 .. n - 1)) || valid_read_wstring(s);
predicate wcschr{L}(wchar_t *s, integer c) = \exists integer k; 0 <= k <= wcslen(s) && s[k] == c;
*/

#define CHAR wchar_t
#define ORDERED wchar_t
#define SOUGHT wchar_t
#define valid_read_string valid_read_wstring
#define valid_read_nstring valid_read_nwstring
#define strlen wcslen
#define strnlen wcsnlen
#define strcmp wcscmp
#define strncmp wcsncmp
#define strcpy wcscpy
#define strncpy wcsncpy
#define strncat wcsncat
#define strcat wcscat
#define strchr wcschr
#define strrchr wcsrchr
#define strspn wcsspn
#define strcspn wcscspn
#define strpbrk wcspbrk
#define strstr wcsstr
#include "strings.h"

int wcscoll(const wchar_t *a, const wchar_t *b) {
  return wcscmp(a, b);
}

// A count whose bytes would wrap around stays too large.
#define SIZE(n) ((n) > __PTRDIFF_MAX__ / sizeof(wchar_t) ? (size_t)-1 : (n) * sizeof(wchar_t))

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t n) {
  __builtin_memcpy(to, from, SIZE(n));
  return to;
}

wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t n) {
  __builtin_memmove(to, from, SIZE(n));
  return to;
}

/*@ requires \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1];
    ensures \result == s && \initialized(s + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> s[k] == c;
*/
wchar_t *wmemset(wchar_t *s, wchar_t c, size_t n) {
  for (size_t i = 0; i < n; i++)
    s[i] = c;
  return s;
}

/*@ requires \valid_read(a + (0 .. n - 1)) && \valid_read(b + (0 .. n - 1));
    assigns \nothing;
    ensures \result == 0 ==> \forall integer k; 0 <= k < n ==> a[k] == b[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k < n && a[k] != b[k] &&
      (\result < 0 <==> a[k] < b[k]) && \forall integer j; 0 <= j < k ==> a[j] == b[j];
*/
int wmemcmp(const wchar_t *a, const wchar_t *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (a[i] != b[i])
      return COMPARE(a[i], b[i]);
  return 0;
}

/*@ requires \valid_read(s + (0 .. n - 1));
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k < n ==> s[k] != c;
    ensures \result != \null ==> \exists integer k; 0 <= k < n && \result == s + k && s[k] == c &&
      \forall integer j; 0 <= j < k ==> s[j] != c;
*/
wchar_t *wmemchr(const wchar_t *s, wchar_t c, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (s[i] == c)
      return (wchar_t *)s + i;
  return NULL;
}

#undef valid_read_string
#undef valid_read_nstring
#undef strlen
#undef strnlen

// Conversions. In the "C" locale a character has one byte, and what those above 127 stand for is up
// to the library.

/*@ assigns \nothing;
    ensures 0 <= c < 128 ==> \result == c;
    ensures c == -1 ==> \result == (__WINT_TYPE__)-1;
*/
__WINT_TYPE__ btowc(int c);

/*@ assigns \nothing;
    ensures 0 <= c < 128 ? \result == c : -1 <= \result <= 255;
*/
int wctob(__WINT_TYPE__ c);

/*@ requires s == \null || n == 0 || \valid_read(s);
    assigns \errno;
    ensures -1 <= \result <= 1;
    ensures s != \null && n > 0 && 0 <= *s < 128 ==> \result == (*s != 0 ? 1 : 0);
*/
int mblen(const char *s, size_t n);

/*@ requires s == \null || n == 0 || (\valid_read(s) && (to == \null || \valid(to)));
    assigns to[0 .. (to != \null && s != \null && n > 0 ? 0 : -1)], \errno;
    ensures -1 <= \result <= 1;
    ensures to != \null && s != \null && \result >= 0 ==> \initialized(to);
    ensures s != \null && n > 0 && 0 <= \old(*s) < 128 ==>
      \result == (\old(*s) != 0 ? 1 : 0) && (to != \null ==> *to == \old(*s));
*/
int mbtowc(wchar_t *to, const char *s, size_t n);

/*@ requires s == \null || \valid(s);
    assigns s[0 .. (s != \null ? 0 : -1)], \errno;
    ensures s != \null ==> \result == -1 || (\result == 1 && \initialized(s));
    ensures s != \null && 0 <= c < 128 ==> \result == 1 && *s == c;
*/
int wctomb(char *s, wchar_t c);

#define FAILED ((size_t)-1)

/*@ requires to == \null ? valid_read_string(from) : valid_read_nstring(from, n);
    requires to != \null ==> \valid(to + (0 .. \min(strnlen(from, n), n - 1)));
    assigns to[0 .. (to != \null ? \min(strnlen(from, n), n - 1) : -1)], \errno;
    ensures \result == FAILED || \result == \old(to == \null ? strlen(from) : strnlen(from, n));
    ensures to != \null && \result != FAILED ==> \initialized(to + (0 .. \min(\result, n - 1)));
    ensures to != \null && \result != FAILED && \result < n ==> wcslen(to) == \result;
*/
size_t mbstowcs(wchar_t *to, const char *from, size_t n);

/*@ requires to == \null ? valid_read_wstring(from) : valid_read_nwstring(from, n);
    requires to != \null ==> \valid(to + (0 .. \min(wcsnlen(from, n), n - 1)));
    assigns to[0 .. (to != \null ? \min(wcsnlen(from, n), n - 1) : -1)], \errno;
    ensures \result == FAILED || \result == \old(to == \null ? wcslen(from) : wcsnlen(from, n));
    ensures to != \null && \result != FAILED ==> \initialized(to + (0 .. \min(\result, n - 1)));
    ensures to != \null && \result != FAILED && \result < n ==> strlen(to) == \result;
*/
size_t wcstombs(char *to, const wchar_t *from, size_t n);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
long wcstol(const wchar_t *s, wchar_t **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
unsigned long wcstoul(const wchar_t *s, wchar_t **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
long long wcstoll(const wchar_t *s, wchar_t **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
unsigned long long wcstoull(const wchar_t *s, wchar_t **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
__INTMAX_TYPE__ wcstoimax(const wchar_t *s, wchar_t **end, int base);

/*@ requires base == 0 || 2 <= base <= 36;
    requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
__UINTMAX_TYPE__ wcstoumax(const wchar_t *s, wchar_t **end, int base);

/*@ requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
double wcstod(const wchar_t *s, wchar_t **end);

/*@ requires valid_read_wstring(s) && (end == \null || \valid(end));
    assigns end[0 .. (end != \null ? 0 : -1)], \errno;
    ensures end != \null ==> \initialized(end) && \base_addr(*end) == \base_addr(s) &&
      s <= *end <= s + \old(wcslen(s));
*/
float wcstof(const wchar_t *s, wchar_t **end);

/*@ requires valid_read_wstring(from) && \valid(to + (0 .. n - 1));
    requires \separated(to + (0 .. n - 1), from + (0 .. wcslen(from)));
    assigns to[0 .. n - 1];
    ensures \result == \old(wcslen(from));
    ensures \result < n ==> wcslen(to) == \result && \initialized(to + (0 .. \result));
*/
size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t n) {
  if (wcslen(from) < n)
    wcscpy(to, from);
  return wcslen(from);
}

// It has no contract, as its body has no loop. At the end it leaves null, as glibc does.
wchar_t *wcstok(wchar_t *s, const wchar_t *separators, wchar_t **rest) {
  wchar_t *token = s ? s : *rest;
  if (!token)
    return NULL;
  token += wcsspn(token, separators);
  wchar_t *end = token + wcscspn(token, separators);
  *rest = *end ? end + 1 : NULL;
  if (end == token)
    return NULL;
  if (*end)
    *end = 0;
  return token;
}

// The streams of wide characters. A program that also has calls on streams of bytes is refused.

#define END_OF_FILE ((__WINT_TYPE__)-1)

/*@ requires open_stream(stream);
    assigns \errno;
*/
__WINT_TYPE__ fgetwc(void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
*/
__WINT_TYPE__ getwc(void *stream);

//@ assigns \errno;
__WINT_TYPE__ getwchar(void);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == (__WINT_TYPE__)c || \result == END_OF_FILE;
*/
__WINT_TYPE__ fputwc(wchar_t c, void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == (__WINT_TYPE__)c || \result == END_OF_FILE;
*/
__WINT_TYPE__ putwc(wchar_t c, void *stream);

/*@ assigns \errno;
    ensures \result == (__WINT_TYPE__)c || \result == END_OF_FILE;
*/
__WINT_TYPE__ putwchar(wchar_t c);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == (__WINT_TYPE__)c || \result == END_OF_FILE;
*/
__WINT_TYPE__ ungetwc(__WINT_TYPE__ c, void *stream);

/*@ requires open_stream(stream) && valid_read_wstring(s);
    assigns \errno;
    ensures \result >= -1;
*/
int fputws(const wchar_t *s, void *stream);

/*@ requires open_stream(stream) && n > 0 && \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1], \errno;
    ensures \result == \null || \result == s;
    ensures \result == s ==> 0 <= wcslen(s) < n && \initialized(s + (0 .. wcslen(s)));
*/
wchar_t *fgetws(wchar_t *s, int n, void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
*/
int fwide(void *stream, int mode);
