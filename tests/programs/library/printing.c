// The printf family: the types that a format calls for, and the room that its output needs.
// expect: report proved
// expect: wrong_width bug assert
// expect: too_few bug assert
// expect: wide_string bug assert
// expect: ends_at_zero proved
// expect: bad_flag bug assert
// expect: unterminated bug requires
// expect: prefix_only proved
// expect: any_int proved
// expect: least_int bug requires
// expect: clock_face proved
// expect: late_clock_face bug requires
// expect: joined proved
// expect: joined_too_long bug requires
// expect: percent proved
// expect: rounded_up bug requires
// expect: into_itself bug requires
// expect: cut_short proved
// expect: wrong_digit bug assert
// expect: constant_formats proved
// expect: formats_in_variables proved
// expect: mismatch_in_variable bug assert
// expect: changed_format not-proved
// expect: text_as_format bug requires
// expect: plain_text_as_format proved
// expect: unknown_format unsupported
// expect: counted unsupported
// expect: through_pointer unsupported
#include <assert.h>
#include <stdio.h>
#include <string.h>

//@ requires valid_read_string(name);
void report(const char *name, size_t size, float share) {
  printf("%-10s %zu %5.1f%% %p %c %*d\n", name, size, share, (void *)name, 'x', 4, 2);
}

void wrong_width(long long count) { printf("%d", count); }

void too_few(void) { fprintf(stderr, "%d %d", 1); }

void wide_string(void) { printf("%s", L"wide"); }

void ends_at_zero(void) { printf("%d\0%s", 1); }

void bad_flag(void) { printf("%#d", 1); }

void unterminated(void) {
  char tag[3] = "abc";
  printf("%s", tag);
}

void prefix_only(void) {
  char tag[3] = "abc";
  printf("%.3s %.*s", tag, 2, tag);
}

//@ ensures 1 <= \result <= 11;
size_t any_int(int value) {
  char text[12];
  sprintf(text, "%d", value);
  return strlen(text);
}

void least_int(int value) {
  char text[11];
  sprintf(text, "%d", value);
}

//@ requires hours < 24 && minutes < 60; ensures \result == 5;
int clock_face(unsigned hours, unsigned minutes) {
  char text[6];
  return sprintf(text, "%02u:%02u", hours, minutes);
}

//@ requires minutes < 60;
void late_clock_face(unsigned hours, unsigned minutes) {
  char text[6];
  sprintf(text, "%02u:%02u", hours, minutes);
}

//@ requires valid_read_string(name) && strlen(name) <= 2;
void joined(const char *name) {
  char path[8];
  sprintf(path, "/tmp/%s", name);
  puts(path);
}

//@ requires valid_read_string(name) && strlen(name) <= 3;
void joined_too_long(const char *name) {
  char path[8];
  sprintf(path, "/tmp/%s", name);
}

//@ requires 0 < share <= 99.9;
void percent(double share) {
  char text[5];
  sprintf(text, "%.1f", share);
}

//@ requires 0 < share < 100;
void rounded_up(double share) {
  char text[5];
  sprintf(text, "%.1f", share);
}

void into_itself(void) {
  char text[16] = "a";
  sprintf(text, "%s.", text);
}

//@ requires valid_read_string(name); ensures \result < 4;
size_t cut_short(const char *name) {
  char text[4];
  snprintf(text, sizeof text, "<%s>", name);
  return strlen(text);
}

//@ requires value < 16;
void wrong_digit(unsigned value) {
  char text[4];
  sprintf(text, "%X", value);
  assert(text[0] != 'C');
}

static const char row[] = "%d\n";

void constant_formats(int count) {
  printf(row, count);
  printf(count == 1 ? "%d item" : "%d items", count);
}

void formats_in_variables(int count) {
  const char *line = "%d\n", cell[] = "%4d";
  printf(line, count);
  printf(cell, count);
}

void mismatch_in_variable(void) {
  const char *line = "%s\n";
  printf(line, 1);
}

void changed_format(int count) {
  const char *line = "%d\n";
  if (count > 9)
    line = "%s\n";
  printf(line, count);
}

//@ requires valid_read_string(text);
void text_as_format(const char *text) { printf(text); }

//@ requires valid_read_string(text) && !strchr(text, '%');
void plain_text_as_format(const char *text) { printf(text); }

void unknown_format(const char *format) { printf(format, 1); }

void counted(int *count) { printf("abc%n", count); }

void through_pointer(void) {
  int (*print)(const char *, ...) = printf;
  print("%s", 1);
}
