// The scanf family: the room that a conversion needs, and what the result says has been stored.
// expect: sum proved
// expect: sum_of_one bug initialized
// expect: wrong_target bug assert
// expect: doubled bug overflow
// expect: short_doubled proved
// expect: name proved
// expect: name_too_wide bug requires
// expect: name_unbounded bug requires
// expect: default_name proved
// expect: character proved
// expect: key proved
// expect: key_too_long bug requires
// expect: second_word_too_long bug requires
// expect: consumed proved
// expect: parsed_wrongly bug assert
// expect: kept_default proved
// expect: whole_line bug requires
#include <assert.h>
#include <stdio.h>
#include <string.h>

char *gets(char *);

double sum(void) {
  short whole;
  double part;
  return scanf("%hd %lf", &whole, &part) == 2 ? whole + part : 0;
}

int sum_of_one(void) {
  short a, b;
  return fscanf(stdin, "%hd,%hd", &a, &b) > 0 ? a + b : 0;
}

void wrong_target(void) {
  double x;
  scanf("%f", &x);
}

int doubled(void) {
  int x = 0;
  scanf("%d", &x);
  return 2 * x;
}

int short_doubled(void) {
  int x = 0;
  scanf("%4d", &x);
  return 2 * x;
}

//@ ensures \result < 16;
size_t name(void) {
  char word[16];
  return scanf("%15s", word) == 1 ? strlen(word) : 0;
}

void name_too_wide(void) {
  char word[16];
  scanf("%16[a-z]", word);
}

void name_unbounded(void) {
  char word[1000];
  scanf("%s", word);
}

void default_name(void) {
  char word[8] = "none";
  scanf("%7s", word);
  puts(word);
}

int character(void) {
  char c;
  return scanf(" %c", &c) != EOF ? c : 0;
}

//@ requires valid_read_string(line) && strlen(line) < 8;
int key(const char *line) {
  char word[8];
  int value;
  return sscanf(line, "%[^=]=%d", word, &value) == 2 ? value : word == line;
}

//@ requires valid_read_string(line);
void key_too_long(const char *line) {
  char word[3];
  sscanf(line, "%s", word);
}

void second_word_too_long(void) {
  char word[4];
  int value;
  sscanf("12 abc", "%d %s", &value, word);
  sscanf("12 abcd", "%d %s", &value, word);
}

//@ requires valid_read_string(line) && strlen(line) < 100;
int consumed(const char *line) {
  int value, length;
  return sscanf(line, "%d%n", &value, &length) == 1 ? line[length] : 0;
}

void parsed_wrongly(void) {
  unsigned mode = 0;
  sscanf("17", "%o", &mode);
  assert(mode == 17);
}

//@ requires valid_read_string(line);
void kept_default(const char *line) {
  int value = 5;
  if (sscanf(line, "%d", &value) != 1)
    assert(value == 5);
}

void whole_line(void) {
  char line[80];
  gets(line);
}
