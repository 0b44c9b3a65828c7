// <wchar.h> and <uchar.h>: conversions that can be restarted. In the "C" locale a character has one
// byte, and what those above 127 stand for is up to the library.
#include <uchar.h>
#include <wchar.h>

#define FAILED ((size_t)-1)
#define UNFINISHED ((size_t)-2)
#define ONE_IF_ANY(pointer) (pointer)[0 .. ((pointer) != NULL ? 0 : -1)]

/*@ predicate is_shift_state{L}(mbstate_t *state) =
      state == \null || (\valid(state) && \valid_read(state));
*/

/*@ requires state == \null || \valid_read(state);
    assigns \nothing;
    ensures state == \null ==> \result != 0;
*/
int mbsinit(const mbstate_t *state);

/*@ requires (s == \null || n == 0 || \valid_read(s)) && is_shift_state(state);
    assigns ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED || (\result == UNFINISHED && n == 0);
    ensures \result == 1 ==> n > 0;
*/
size_t mbrlen(const char *s, size_t n, mbstate_t *state);

/*@ requires s == \null || n == 0 || (\valid_read(s) && (to == \null || \valid(to)));
    requires is_shift_state(state);
    assigns to[0 .. (to != \null && s != \null && n > 0 ? 0 : -1)], ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED || (\result == UNFINISHED && n == 0);
    ensures \result == 1 ==> n > 0;
    ensures to != \null && s != \null && \result <= 1 ==> \initialized(to);
*/
size_t mbrtowc(wchar_t *to, const char *s, size_t n, mbstate_t *state);

/*@ requires (s == \null || \valid(s)) && is_shift_state(state);
    assigns ONE_IF_ANY(s), ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED;
    ensures s != \null && \result == 1 ==> \initialized(s);
*/
size_t wcrtomb(char *s, wchar_t c, mbstate_t *state);

/*@ requires s == \null || n == 0 || (\valid_read(s) && (to == \null || \valid(to)));
    requires is_shift_state(state);
    assigns to[0 .. (to != \null && s != \null && n > 0 ? 0 : -1)], ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED || (\result == UNFINISHED && n == 0);
    ensures \result == 1 ==> n > 0;
    ensures to != \null && s != \null && \result <= 1 ==> \initialized(to);
*/
size_t mbrtoc16(char16_t *to, const char *s, size_t n, mbstate_t *state);

/*@ requires (s == \null || \valid(s)) && is_shift_state(state);
    assigns ONE_IF_ANY(s), ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED;
    ensures s != \null && \result == 1 ==> \initialized(s);
*/
size_t c16rtomb(char *s, char16_t c, mbstate_t *state);

/*@ requires s == \null || n == 0 || (\valid_read(s) && (to == \null || \valid(to)));
    requires is_shift_state(state);
    assigns to[0 .. (to != \null && s != \null && n > 0 ? 0 : -1)], ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED || (\result == UNFINISHED && n == 0);
    ensures \result == 1 ==> n > 0;
    ensures to != \null && s != \null && \result <= 1 ==> \initialized(to);
*/
size_t mbrtoc32(char32_t *to, const char *s, size_t n, mbstate_t *state);

/*@ requires (s == \null || \valid(s)) && is_shift_state(state);
    assigns ONE_IF_ANY(s), ONE_IF_ANY(state), \errno;
    ensures \result <= 1 || \result == FAILED;
    ensures s != \null && \result == 1 ==> \initialized(s);
*/
size_t c32rtomb(char *s, char32_t c, mbstate_t *state);
