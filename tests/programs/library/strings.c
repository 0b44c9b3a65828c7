// expect: copy proved
// expect: copy_without_room bug requires
// expect: join proved
// expect: join_without_room bug requires
// expect: after_colon proved
// expect: after_missing_colon bug
// expect: is_empty proved
// expect: same_sign_as_first bug ensures
// expect: bounded_copy proved
// expect: bounded_copy_unterminated bug requires
#include <string.h>

/*@ requires valid_read_string(name) && strlen(name) < 8;
    ensures \result == strlen(name);
*/
size_t copy(const char *name) {
  char buffer[8];
  return strlen(strcpy(buffer, name));
}

//@ requires valid_read_string(name) && strlen(name) <= 2;
void copy_without_room(const char *name) {
  char buffer[2];
  strcpy(buffer, name);
}

//@ ensures \result == 3;
size_t join(void) {
  char buffer[4] = "ab";
  return strlen(strcat(buffer, "c"));
}

void join_without_room(void) {
  char buffer[4] = "ab";
  strcat(buffer, "cd");
}

//@ requires valid_read_string(s);
char after_colon(const char *s) {
  const char *colon = strchr(s, ':');
  return colon ? colon[1] : 0;
}

//@ requires valid_read_string(s);
char after_missing_colon(const char *s) { return strchr(s, ':')[1]; }

/*@ requires valid_read_string(s);
    ensures \result != 0 <==> s[0] == 0;
*/
int is_empty(const char *s) { return strcmp(s, "") == 0; }

// Characters compare as unsigned.
/*@ requires valid_read_string(s);
    ensures (signed char)s[0] < 0 ==> \result < 0;
*/
int same_sign_as_first(const char *s) { return strcmp(s, "a"); }

/*@ requires valid_read_string(s);
    ensures \result < 4;
*/
size_t bounded_copy(const char *s) {
  char buffer[4];
  strncpy(buffer, s, sizeof buffer);
  buffer[3] = 0;
  return strlen(buffer);
}

//@ requires valid_read_string(s);
size_t bounded_copy_unterminated(const char *s) {
  char buffer[2];
  return strlen(strncpy(buffer, s, sizeof buffer));
}
