// expect: first_of_copy proved
// expect: first_of_unchecked_copy bug memory
#include <stdlib.h>
#include <string.h>

/*@ requires valid_read_string(s);
    ensures \result == 0 || \result == \old(s[0]);
*/
char first_of_copy(const char *s) {
  char *copy = strdup(s);
  char first = copy ? copy[0] : 0;
  free(copy);
  return first;
}

//@ requires valid_read_string(s);
char first_of_unchecked_copy(const char *s) { return strdup(s)[0]; }
