// <stdlib.h>: arithmetic and the environment. The front end itself gives exit and abort a meaning.
#include "model.h"

#include <limits.h>
#include <stdint.h>

/*@ requires x > INT_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
int abs(int x) {
  return x < 0 ? -x : x;
}

/*@ requires x > LONG_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
long labs(long x) {
  return x < 0 ? -x : x;
}

/*@ requires x > LLONG_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
long long llabs(long long x) {
  return x < 0 ? -x : x;
}

/*@ requires x > INTMAX_MIN;
    assigns \nothing;
    ensures \result == \abs(x);
*/
intmax_t imaxabs(intmax_t x) {
  return x < 0 ? -x : x;
}

/*@ assigns \nothing;
    ensures \result >= 0;
*/
int rand(void) {
  return (int)(INPUT("rand()") & INT_MAX);
}

//@ assigns \nothing;
void srand(unsigned seed) {}

// The string stays as it is, since setenv and its kin are unsupported.
/*@ requires valid_read_string(name);
    assigns \nothing;
    ensures \result == \null ||
      (valid_read_string(\result) && \initialized(\result + (0 .. strlen(\result))));
*/
char *getenv(const char *name);

/*@ requires command == \null || valid_read_string(command);
    assigns \errno;
*/
int system(const char *command);

// A handler gets a verdict of its own, from any state. One with a precondition is refused.
//@ assigns \errno;
int atexit(void (*handler)(void));

//@ assigns \errno;
int at_quick_exit(void (*handler)(void));
