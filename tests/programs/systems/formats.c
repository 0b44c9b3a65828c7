// What printf is given must match its format.
// expect: matching proved
// expect: wrong_width bug assert
// expect: missing bug assert
// expect: unterminated not-proved
// expect: unbounded bug requires
#include <stdio.h>

void matching(int n, size_t size) {
  char word[] = "ok";
  printf("%d%% %*zu %s %s\n", n, 4, size, word, "done");
}

void wrong_width(int n) { printf("%ld", n); }

void missing(void) { printf("%d"); }

void unterminated(void) {
  char word[2] = "ok";
  printf("%s", word);
}

void unbounded(char *to) { sprintf(to, "%d", 1); }
