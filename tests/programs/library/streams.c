// A stream is an object of its own, from fopen until fclose.
// expect: complain proved
// expect: copy_first proved
// expect: read_after_close bug requires
// expect: unchecked_open bug requires
// expect: close_received proved
// expect: close_received_twice bug requires
// expect: input_or_file proved
// expect: print_after_closing bug memory
// expect: input_closed_by_alias bug memory
// expect: print_after_helper not-proved
// expect: each_file proved
// expect: reopened proved
// expect: reopened_unchecked bug memory
// expect: freed_stream unsupported
// expect: made_up_stream unsupported
// expect: redirect unsupported
// expect: own_buffer unsupported
// expect: unbuffered proved
// expect: put_back weak call getc
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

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

void print_after_closing(void) {
  fclose(stdout);
  puts("late");
}

int input_closed_by_alias(void) {
  FILE *file = stdin;
  fclose(file);
  return getc(file);
}

static void finish(void) { fclose(stderr); }

void print_after_helper(void) {
  finish();
  perror("late");
}

void each_file(int is_named) {
  FILE *file = is_named ? fopen("name", "r") : stdin;
  if (file && file != stdin)
    fclose(file);
  getchar();
  finish();
}

int reopened(void) { return freopen("name", "r", stdin) ? getchar() : 0; }

int reopened_unchecked(void) {
  freopen("name", "r", stdin);
  return getchar();
}

void freed_stream(void) { free(tmpfile()); }

int made_up_stream(void) {
  FILE copy = *stdin;
  return getc(&copy);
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
