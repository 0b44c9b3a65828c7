// <stdio.h>: what a program reads is an input. A failed read may leave anything in the array, and
// sets none of its cells for sure.
#include "model.h"

/*@ assigns \errno;
    ensures -1 <= \result <= 255;
*/
int getchar(void) {
  long long c = INPUT("the character read");
  return 0 <= c && c <= 255 ? (int)c : -1;
}

/*@ requires open_stream(stream);
    assigns \errno;
    ensures -1 <= \result <= 255;
*/
int fgetc(void *stream) {
  return getchar();
}

/*@ requires open_stream(stream);
    assigns \errno;
    ensures -1 <= \result <= 255;
*/
int getc(void *stream) {
  return getchar();
}

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == -1 || (c != -1 && \result == (unsigned char)c);
*/
int ungetc(int c, void *stream);

#define IS_IN_LINE(c) ((c) != '\n')

// Reads up to `most` characters, and no further than a newline. Returns how many.
static size_t read_line(char *s, size_t most) {
  size_t count = (size_t)within(INPUT("the length of the line read"), 0, most);
  if (count > 0) {
    READ_MEMBERS(s, count - 1, IS_IN_LINE);
    s[count - 1] = (char)INPUT("the last byte read");
  }
  return count;
}

/*@ requires open_stream(stream) && n > 0 && \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1], \errno;
    ensures \result == \null || \result == s;
    ensures \result == s ==> 0 <= strlen(s) < n && \initialized(s + (0 .. strlen(s)));
    ensures \result == s ==> \initialized(s + (0 .. \min(n - 1, 1)));
*/
char *fgets(char *s, int n, void *stream) {
  size_t count = read_line(s, n - 1);
  if (count == 0 && n > 1)
    return NULL;
  s[count] = 0;
  return s;
}

/*@ requires the_array_has_room_for_a_line_of_any_length: \valid(s + (0 .. __PTRDIFF_MAX__));
    assigns s[0 ..], \errno;
*/
char *gets(char *s);

/*@ requires open_stream(stream) && \valid((unsigned char *)to + (0 .. size * count - 1));
    assigns ((unsigned char *)to)[0 .. size * count - 1], \errno;
    ensures \result <= count && (size == 0 ==> \result == 0);
    ensures \initialized((unsigned char *)to + (0 .. size * \result - 1));
*/
size_t fread(void *to, size_t size, size_t count, void *stream) {
  if (size == 0 || count == 0)
    return 0;
  size_t got = count - (size_t)within(INPUT("how many items are missing"), 0, count);
  read_bytes(to, size * got);
  return got;
}

/*@ requires open_stream(stream);
    assigns \errno;
    ensures -1 <= \result <= 255;
*/
int getc_unlocked(void *stream) {
  return getchar();
}
