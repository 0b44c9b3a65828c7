// Each bug needs an outcome of the library that the real one would not give by itself.
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void command(void) {
  char line[8];
  if (fgets(line, sizeof line, stdin))
    assert(line[0] != 'q' || line[1] != '!');
}

int short_read(int from) {
  char bytes[4];
  return read(from, bytes, sizeof bytes) > 0 && bytes[3] == 1;
}

int scanned(void) {
  int count;
  char unit[4];
  return scanf("%d %3s", &count, unit) == 2 && unit[0] == 'k' ? count * 1000 : 0;
}

void long_number(int value) {
  char text[8];
  sprintf(text, "%+d", value);
}

void closed(void) {
  FILE *file = fopen("no such folder/file", "w");
  if (!file)
    return;
  fprintf(file, "%d\n", 1);
  fclose(file);
  fputs("more", file);
}

int removed(void) { return 1 / unlink("kept"); }

//@ ensures \result != ENOMEM;
int duplicate(void) { return strdup("text") ? 0 : errno; }
