// A constant string of any length has a known length.
// expect: usage proved
// expect: headed proved
// expect: measured proved
// expect: mismeasured bug ensures
// expect: copied proved
// expect: copied_into_too_little bug requires
// expect: chosen proved
// expect: chosen_too_long bug
// expect: from_the_middle proved
// expect: local_copy proved
#include <stdio.h>
#include <string.h>

#define TEN "0123456789"
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define THOUSAND HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED

void usage(void) {
  printf(THOUSAND "%s\n", THOUSAND THOUSAND THOUSAND);
  fputs(THOUSAND, stderr);
}

static const char *heading = HUNDRED "%s:\n";

void headed(void) { printf(heading, TEN); }

//@ ensures \result == 1000;
size_t measured(void) { return strlen(THOUSAND); }

//@ ensures \result == 1001;
size_t mismeasured(void) { return strlen(THOUSAND); }

//@ ensures \result == 110;
size_t copied(void) {
  char text[111];
  strcpy(text, HUNDRED);
  return strlen(strcat(text, TEN));
}

void copied_into_too_little(void) {
  char text[1000];
  strcpy(text, THOUSAND);
}

static const char *const names[] = {HUNDRED, TEN, HUNDRED TEN};

//@ requires i < 3; ensures \result <= 110;
size_t chosen(unsigned i) { return strlen(names[i]); }

//@ requires i < 3; ensures \result <= 100;
size_t chosen_too_long(unsigned i) { return strlen(names[i]); }

//@ requires i <= 100; ensures \result == 100 - i;
size_t from_the_middle(unsigned i) { return strlen(&HUNDRED[i]); }

//@ ensures \result == 100;
size_t local_copy(void) {
  char text[] = HUNDRED;
  return strlen(text);
}
