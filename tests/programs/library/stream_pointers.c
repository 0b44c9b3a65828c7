// The mode comes from outside, so a stream must not turn, even through a pointer to a function.
// expect: turn_by_pointer unsupported
// expect: turn_by_members unsupported
// expect: no_turn proved
#include <stdio.h>

static FILE *file;

static int put(void) { return file ? fputc('a', file) : 0; }
static int get(void) { return file ? fgetc(file) : 0; }

struct ends {
  int (*put)(void), (*get)(void);
};

//@ requires valid_read_string(mode);
void turn_by_pointer(const char *mode) {
  file = fopen("name", mode);
  int (*step)(void) = put;
  step();
  step = get;
  step();
}

//@ requires \valid(ends);
void turn_by_members(struct ends *ends) {
  *ends = (struct ends){put, get};
  ends->put();
  ends->get();
}

//@ requires \valid(ends) && ends->put == put;
void no_turn(struct ends *ends) {
  int (*step)(void) = ends->put;
  step();
  step();
}
