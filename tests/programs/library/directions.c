// A stream changes direction only after a seek or a flush, and a standard one is closed by any name.
// expect: read_after_write unsupported
// expect: read_after_flush proved
// expect: write_after_read unsupported
// expect: write_after_seek proved
// expect: round_the_loop unsupported
// expect: through_helper unsupported
// expect: through_member unsupported
// expect: copy proved
// expect: late_buffering unsupported
// expect: print_after_closing not-proved
// expect: print_after_sparing proved
#include <stdio.h>

int read_after_write(void) {
  FILE *file = tmpfile();
  return file && fputc('a', file) >= 0 ? fgetc(file) : 0;
}

int read_after_flush(void) {
  FILE *file = tmpfile();
  return file && fputc('a', file) >= 0 && fflush(file) == 0 ? fgetc(file) : 0;
}

//@ requires file != \null;
void write_after_read(FILE *file) {
  FILE *same = file;
  fputc(fgetc(file), same);
}

//@ requires file != \null;
void write_after_seek(FILE *file) {
  int c = fgetc(file);
  rewind(file);
  fprintf(file, "%d", c);
}

//@ requires file != \null;
void round_the_loop(FILE *file) {
  while (fgetc(file) != EOF) {
    fseek(file, -1, SEEK_CUR);
    fputc(' ', file);
  }
}

static void put(FILE *file) { fputs("line", file); }

//@ requires file != \null;
int through_helper(FILE *file) {
  put(file);
  return getc(file);
}

struct store {
  FILE *file;
};

static void save(struct store *store) { fputs("line", store->file); }

int through_member(void) {
  struct store store = {tmpfile()};
  if (!store.file)
    return 0;
  save(&store);
  return getc(store.file);
}

//@ requires from != \null && to != \null;
void copy(FILE *from, FILE *to) {
  for (int c; (c = getc(from)) != EOF;)
    put(to);
}

//@ requires file != \null;
void late_buffering(FILE *file) {
  put(file);
  setvbuf(file, NULL, _IONBF, 0);
}

static void close_any(FILE *file) { fclose(file); }

void print_after_closing(void) {
  close_any(stdout);
  puts("late");
}

static void close_own(FILE *file) {
  if (file != stdout)
    fclose(file);
}

void print_after_sparing(void) {
  close_own(stdout);
  puts("in time");
}
