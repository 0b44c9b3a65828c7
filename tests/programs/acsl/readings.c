// Places where ACSL reads a text otherwise than one might think.
// expect: commented_goal proved
// expect: commented_premise bug ensures
// expect: limits proved
// expect: beyond_limits not-proved
// expect: typed_out not-proved
// expect: arm proved
// expect: disarm bug ensures
// expect: address proved
// expect: finite proved
// expect: infinite not-proved
// expect: no_nan_member proved
// expect: open_ends not-proved
// expect: two_typedefs not-proved
// expect: long_size unsupported
// expect: array_size unsupported
// expect: element_size proved
// expect: main bug ensures
#include <float.h>

/*@ ensures \result == 1;
    //@ ensures \result == 2;
*/
int commented_goal(void) { return 1; }

//@ ensures \result == 1; //@ requires x == 1;
int commented_premise(int x) { return x; }

#define TINY DBL_TRUE_MIN
//@ ensures \result == (c == 0 ? DBL_MAX : c == 1 ? DBL_MIN : c == 2 ? DBL_EPSILON : TINY);
double limits(int c) { return c == 0 ? DBL_MAX : c == 1 ? DBL_MIN : c == 2 ? DBL_EPSILON : TINY; }

//@ ensures \result != DBL_MIN;
double beyond_limits(void) { return DBL_MIN; }

//@ ensures \result == 2.2204460492503131e-16;
double typed_out(void) { return DBL_EPSILON; }

int state;
//@ predicate armed = state == 1;
void armed(void);

//@ ensures armed;
void arm(void) { state = 1; }

//@ ensures armed;
void disarm(void) { state = 0; }

typedef void Action(void);
//@ ensures \result == &armed;
Action *address(void) { return armed; }

//@ ensures \forall float x; x == x;
void finite(void) {}

//@ ensures \exists float x; x > FLT_MAX;
void infinite(void) {}

//@ ensures !(\plus_infinity \in {x | float x});
void no_nan_member(void) {}

/*@ ensures \sum(1, 2, \lambda integer k; 1 \in (k ..) ? 1 : 0) ==
            \sum(1, 2, \lambda integer k; 1 \in (.. k) ? 1 : 0); */
void open_ends(void) {}

void two_typedefs(void) {
  {
    typedef unsigned char cell;
    //@ assert \sum(256, 256, \lambda integer k; (cell)k) == 0;
  }
  typedef int cell;
  //@ assert \sum(256, 256, \lambda integer k; (cell)k) == 0;
}

//@ ensures sizeof(1L) == sizeof(int);
void long_size(void) {}

//@ requires n == 3;
void array_size(int n) {
  char text[n];
  //@ assert sizeof(text) == sizeof(char *);
}

//@ requires n == 3;
void element_size(int n) {
  char text[n];
  //@ assert sizeof text[0] == 1;
}

//@ exits \exit_status == 0;
int main(void) { return 3; }
