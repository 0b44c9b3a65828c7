// A device may write the object whose address it is given, and call the function.
// expect: start proved
// expect: kept_back proved
// expect: by_pointer bug ensures
// expect: by_number bug ensures
// expect: handler bug division
#include <stdint.h>

struct channel {
  void *volatile buffer;
  volatile uint32_t address, count;
  int (*volatile done)(int);
};
#define CHANNEL ((struct channel *)0x40000)

static uint8_t first[4], second[4], length[4];

static int handler(int n) { return 8 / n; }

int start(void) {
  CHANNEL->buffer = first;
  CHANNEL->address = (uint32_t)(uintptr_t)second;
  CHANNEL->count = length[0];
  CHANNEL->done = handler;
  return handler(2);
}

//@ ensures \result == 0;
int kept_back(void) { return length[0]; }
//@ ensures \result == 0;
int by_pointer(void) { return first[0]; }
//@ ensures \result == 0;
int by_number(void) { return second[0]; }
