// A second setvbuf, and strtol behind a pointer.
// expect: buffered_twice unsupported
// expect: buffered_again_on_failure proved
// expect: end_in_text not-proved
// expect: end_beside_text proved
#include <stdio.h>
#include <stdlib.h>

int buffered_twice(void) {
  int failed = setvbuf(stdout, NULL, _IOLBF, 0);
  return failed | setvbuf(stdout, NULL, _IONBF, 0);
}

int buffered_again_on_failure(void) {
  return setvbuf(stdout, NULL, _IOLBF, 0) && setvbuf(stdout, NULL, _IONBF, 0);
}

static long (*const parse)(const char *, char **, int) = strtol;

void end_in_text(void) { _Alignas(8) char s[16] = "12"; parse(s, (char **)(void *)s, 10); }
void end_beside_text(void) { char s[] = "12", *end; parse(s, &end, 10); }
