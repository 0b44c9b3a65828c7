// A program that never names errno cannot see it change, nor the library's own objects.
// expect: allocate proved
// expect: hour proved
// expect: hour_overwritten not-proved
// expect: message_overwritten not-proved
// expect: message_written not-proved
// expect: message_copied proved
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

//@ assigns \nothing;
void *allocate(double x) { return sqrt(x) > 2 ? malloc(4) : NULL; }

//@ assigns \nothing; ensures -1 <= \result < 24;
int hour(time_t when) {
  struct tm *parts = gmtime(&when);
  return parts ? parts->tm_hour : -1;
}

//@ ensures \result == 1;
int hour_overwritten(void) {
  time_t early = 0, late = 7200;
  struct tm *first = gmtime(&early);
  int seen = first->tm_hour;
  gmtime(&late);
  return first->tm_hour == seen;
}

//@ ensures \result == 1;
int message_overwritten(void) {
  const char *first = strerror(-1);
  size_t length = strlen(first);
  strerror(-100);
  return strlen(first) == length;
}

void message_written(void) {
  char *message = strerror(1);
  *message = 0;
}

char *message_copied(void) {
  const char *message = strerror(1);
  return strdup(message);
}
