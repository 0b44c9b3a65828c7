// A pointer to a dead object is neither moved nor printed, but adding zero to it is allowed.
// expect: add_zero_to_dead proved
// expect: member_of_dead bug memory
// expect: move_dead bug memory
// expect: print_dead bug memory
// expect: print_dead_by_list bug memory
// expect: move_and_print_live proved
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *end;

void move_dead(void) {
  char *block = malloc(4);
  if (!block)
    return;
  free(block);
  end = block + 4;
}

//@ requires n == 0;
void add_zero_to_dead(int n) {
  char *block = malloc(4);
  free(block);
  end = block + n;
}

void member_of_dead(void) {
  struct { char first, second; } *pair = malloc(2);
  if (!pair)
    return;
  free(pair);
  end = &pair->second;
}

void print_dead(void) {
  char *block = malloc(4);
  free(block);
  printf("%p\n", (void *)block);
}

static void say(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vprintf(format, rest);
  va_end(rest);
}

void print_dead_by_list(void) {
  void *block = malloc(4);
  free(block);
  say("%p", block);
}

void move_and_print_live(void) {
  char *block = malloc(4);
  if (block)
    printf("%p\n", (void *)(block + 4));
  free(block);
}
