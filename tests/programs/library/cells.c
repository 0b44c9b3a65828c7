// A library function sets the cells that it says it has, and no others.
// expect: line proved
// expect: line_at_end bug initialized
// expect: past_the_line bug initialized
// expect: record proved
// expect: short_record bug initialized
// expect: last_received proved
// expect: first_of_none bug initialized
// expect: too_much_asked bug requires
// expect: past_the_number bug initialized
// expect: unset_sent not-proved
// expect: clock_read proved
// expect: failed_pipe bug initialized
#include <stdio.h>
#include <time.h>
#include <unistd.h>

int line(void) {
  char text[8];
  return fgets(text, sizeof text, stdin) ? text[0] + text[1] : 0;
}

int line_at_end(void) {
  char text[8];
  fgets(text, sizeof text, stdin);
  return text[0];
}

int past_the_line(void) {
  char text[8];
  return fgets(text, sizeof text, stdin) ? text[2] : 0;
}

int record(void) {
  short fields[40];
  return fread(fields, sizeof fields[0], 40, stdin) == 40 ? fields[39] : 0;
}

int short_record(void) {
  short fields[40];
  return fread(fields, sizeof fields[0], 40, stdin) > 30 ? fields[39] : 0;
}

int last_received(int from) {
  char bytes[100];
  ssize_t count = read(from, bytes, sizeof bytes);
  return count > 0 ? bytes[count - 1] : 0;
}

int first_of_none(int from) {
  char bytes[100];
  return read(from, bytes, sizeof bytes) >= 0 ? bytes[0] : 0;
}

void too_much_asked(int from) {
  char bytes[100];
  read(from, bytes + 1, sizeof bytes);
}

int past_the_number(void) {
  char text[16];
  snprintf(text, sizeof text, "%d", 42);
  return text[3];
}

void unset_sent(int to) {
  char bytes[4];
  bytes[0] = 0;
  write(to, bytes, sizeof bytes);
}

long clock_read(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_nsec * 1000;
}

int failed_pipe(void) {
  int ends[2];
  pipe(ends);
  return ends[0];
}
