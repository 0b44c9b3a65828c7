// A program that uses only wide characters on its streams, and constants that atoi must hold.
// expect: echo proved
// expect: echo_unchecked not-proved
// expect: least proved
// expect: below_least bug overflow
// expect: point proved
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

void echo(void) {
  wchar_t line[8];
  if (fgetws(line, 8, stdin))
    fputws(line, stdout);
}

void echo_unchecked(void) {
  wchar_t line[8];
  if (fgetws(line, sizeof line, stdin))
    fputws(line, stdout);
}

int least(void) { return atoi(" -2147483648th"); }

int below_least(void) { return atoi(" -2147483649th"); }

//@ ensures \result == '.';
char point(void) { return *localeconv()->decimal_point; }
