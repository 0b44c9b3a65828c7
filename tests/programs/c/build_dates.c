// The time of the build is any, but its layout is fixed.
// expect: this_century not-proved
// expect: by_stamp not-proved
// expect: by_global not-proved
// expect: folded unsupported
// expect: is_january unknown
// expect: layout proved
// expect: banner proved
// expect: fault_beside bug division
#include <assert.h>
#include <stdio.h>
#include <string.h>

static const char built[] = "built " __DATE__ " " __TIME__;
enum { MILLENNIUM = __DATE__[7] };

void this_century(void) { assert(__DATE__[7] == '2' || __DATE__[7] == '9'); }
int by_stamp(void) { return 1 / (__TIMESTAMP__[23] - '1'); }
void by_global(void) { assert(built[7] != 'u'); }
int folded(void) { return MILLENNIUM; }
void is_january(void) { assert(__DATE__[0] != 'Q'); }
void layout(void) { assert(sizeof __DATE__ == 12 && __TIME__[2] == ':' && __TIME__[0] <= '2'); }

void banner(void) {
  char copy[sizeof built];
  strcpy(copy, built);
  printf("at " __TIME__ " %s\n", __DATE__);
  puts(built);
}

int fault_beside(int x) { puts(built); return 1 / x; }
