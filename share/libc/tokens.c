// The functions that cut a string into tokens.
#include <stddef.h>

extern size_t strspn(const char *s, const char *accepted);
extern size_t strcspn(const char *s, const char *rejected);

/*@ // `part` is a string that starts among the `length` characters of `whole`, and ends no later.
    predicate lies_in{L}(char *part, char *whole, integer length) =
      \base_addr(part) == \base_addr(whole) && whole <= part && 0 <= strlen(part) &&
      (part - whole) + strlen(part) <= length;
*/

#define START(s, rest) ((s) != NULL ? (s) : (rest))

/*@ requires s != \null ? \valid(rest) : \valid(rest) && \valid_read(rest);
    requires valid_string(START(s, *rest)) && valid_read_string(START(s, *rest));
    requires valid_read_string(separators);
    assigns *rest, s[0 .. (s != \null ? strlen(s) - 1 : -1)];
    assigns (*rest)[0 .. (s != \null ? -1 : strlen(*rest) - 1)];
    ensures \initialized(rest);
    ensures s != \null && \result != \null ==> s <= \result;
    ensures \let start = \old(START(s, *rest)); \let length = \old(strlen(START(s, *rest)));
      lies_in(*rest, start, length) && (\result != \null ==>
        lies_in(\result, start, length) && strlen(\result) > 0 && \result < *rest);
*/
char *strtok_r(char *s, const char *separators, char **rest) {
  char *token = START(s, *rest);
  token += strspn(token, separators);
  char *end = token + strcspn(token, separators);
  *rest = end + (*end != 0);
  if (end == token)
    return NULL;
  if (*end)
    *end = 0;
  return token;
}

static char *rest_of_string;

/*@ requires valid_string(START(s, rest_of_string)) && valid_read_string(START(s, rest_of_string));
    requires valid_read_string(separators);
    assigns rest_of_string, s[0 .. (s != \null ? strlen(s) - 1 : -1)];
    assigns rest_of_string[0 .. (s != \null ? -1 : strlen(rest_of_string) - 1)];
    ensures s != \null && \result != \null ==> s <= \result;
    ensures \let start = \old(START(s, rest_of_string));
      \let length = \old(strlen(START(s, rest_of_string)));
      lies_in(rest_of_string, start, length) && (\result != \null ==>
        lies_in(\result, start, length) && strlen(\result) > 0 && \result < rest_of_string);
*/
char *strtok(char *s, const char *separators) {
  char *rest = rest_of_string, *token = strtok_r(s, separators, &rest);
  rest_of_string = rest;
  return token;
}

/*@ requires \valid(rest) && \valid_read(rest) && valid_read_string(separators);
    requires *rest == \null || (valid_string(*rest) && valid_read_string(*rest));
    assigns *rest, (*rest)[0 .. (*rest != \null ? strlen(*rest) - 1 : -1)];
    ensures \result == \old(*rest) && \initialized(rest);
    ensures \result == \null ? *rest == \null : lies_in(\result, \result, \old(strlen(*rest)));
    ensures *rest != \null ==> lies_in(*rest, \result, \old(strlen(*rest))) && \result < *rest;
*/
char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (!token)
    return NULL;
  char *end = token + strcspn(token, separators);
  *rest = *end ? end + 1 : NULL;
  if (*end)
    *end = 0;
  return token;
}
