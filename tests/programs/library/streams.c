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
// expect: free_then_print proved
// expect: print_after_freeing_helper proved
// expect: gather proved
// expect: gather_closing_the_wrong_one not-proved
// expect: log_after_closing bug requires
// expect: log_to_file proved
// expect: no_such_mode bug assert
// expect: wide_beside_bytes unsupported
// expect: redirect unsupported
// expect: own_buffer unsupported
// expect: unbuffered proved
// expect: put_back weak call getc
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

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

//@ requires out != \null && \freeable(text);
void free_then_print(FILE *out, char *text) {
  free(text);
  fputs("freed", out);
}

void print_after_freeing_helper(void) {
  FILE *file = tmpfile();
  char *text = file ? malloc(1) : NULL;
  if (!text)
    return;
  free_then_print(file, text);
  fclose(file);
}

//@ requires out != \null;
void gather(FILE *out, int count) {
  for (int i = 0; i < count; i++) {
    FILE *in = tmpfile();
    if (in)
      fclose(in);
    fputs("one more", out);
  }
}

//@ requires out != \null;
void gather_closing_the_wrong_one(FILE *out, int count) {
  for (int i = 0; i < count; i++) {
    fputs("one more", out);
    fclose(out);
  }
}

FILE *journal;

//@ requires \valid(journal); assigns \nothing;
void note(void) { fputs("note", journal); }

void log_to_file(void) {
  if ((journal = tmpfile()))
    note();
}

//@ requires journal != \null;
void note_again(void) { fputs("note", journal); }

void log_after_closing(void) {
  if (!(journal = tmpfile()))
    return;
  fclose(journal);
  note_again();
}

FILE *no_such_mode(void) { return fopen("name", "b"); }

void wide_beside_bytes(void) { putwchar(L'a'); }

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
