// The program's own names do not replace the helpers of the library's models.
// expect: read_line proved
// expect: first_character bug division
#include <stdio.h>

void read_line(void) {}

int first_character(void) {
  char line[4];
  return fgets(line, sizeof line, stdin) ? 1 / (line[0] - 'a') : 0;
}
