// A stream is an object of its own, from fopen until fclose.
// expect: complain proved
// expect: copy_first proved
// expect: read_after_close bug requires
// expect: unchecked_open bug requires
// expect: close_received proved
// expect: close_received_twice bug requires
// expect: input_or_file proved
// expect: redirect unsupported
// expect: own_buffer unsupported
// expect: unbuffered proved
// expect: put_back weak call getc
#include <assert.h>
#include <stdio.h>

void complain(void) {
  fputs("no\n", stderr);
  assert(stdin != stdout && stdout != NULL);
}

void copy_first(void) {
  FILE *from = fopen("from", "r");
  if (!from)
    return;
  FILE *to = fopen("to", "w");
  int c = getc(from);
  assert(from != to && from != stdin);
  fclose(from);
  if (to) {
    putc(c, to);
    fclose(to);
  }
}

int read_after_close(void) {
  FILE *file = tmpfile();
  if (!file)
    return 0;
  fclose(file);
  return feof(file);
}

int unchecked_open(void) { return fgetc(fopen("name", "r")); }

//@ requires file != \null;
void close_received(FILE *file) {
  fflush(file);
  fclose(file);
  fprintf(stderr, "closed\n");
}

//@ requires file != \null;
void close_received_twice(FILE *file) {
  fclose(file);
  fclose(file);
}

int input_or_file(int is_named) {
  FILE *file = is_named ? fopen("name", "r") : stdin;
  if (!file)
    return -1;
  int c = getc(file);
  fclose(file);
  return printf("%d\n", c);
}

void redirect(FILE *file) { stdout = file; }

void own_buffer(void) {
  char buffer[BUFSIZ];
  setbuf(stdout, buffer);
}

void unbuffered(void) { setvbuf(stdout, NULL, _IONBF, 0); }

void put_back(void) {
  if (ungetc('a', stdin) == 'a')
    assert(getc(stdin) == 'a');
}
