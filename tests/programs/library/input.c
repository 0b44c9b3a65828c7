// What a program reads is an input, and the end of the file is one of its values.
// expect: tally proved
// expect: tally_past_the_end bug memory
// expect: line_length proved
// expect: line_too_long bug requires
// expect: cleared_errno proved
// expect: stale_errno not-proved
#include <errno.h>
#include <stdio.h>
#include <string.h>

unsigned seen[256];

void tally(void) {
  int c = getchar();
  if (c != EOF)
    seen[c]++;
}

void tally_past_the_end(void) { seen[getchar()]++; }

/*@ requires file != \null;
    ensures \result < 16;
*/
size_t line_length(FILE *file) {
  char line[16];
  return fgets(line, sizeof line, file) ? strlen(line) : 0;
}

//@ requires file != \null;
void line_too_long(FILE *file) {
  char line[16];
  fgets(line, 17, file);
}

//@ assigns errno; ensures \result == 0;
int cleared_errno(void) {
  printf("%s\n", "clearing");
  errno = 0;
  return errno;
}

//@ ensures \result == 0;
int stale_errno(void) {
  errno = 0;
  puts("cleared");
  return errno;
}
