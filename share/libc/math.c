// <math.h> for double.
// Declares: fabs sqrt floor ceil fmin fmax fdim copysign trunc round rint nearbyint lround llround
// Declares: lrint llrint fmod remainder remquo modf frexp ldexp scalbn scalbln ilogb logb nextafter
// Declares: nan fma sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2
// Declares: expm1 log log2 log10 log1p pow cbrt hypot erf erfc lgamma tgamma
#define REAL double
#define REAL_MAX_EXP __DBL_MAX_EXP__
#define NAME(name) name
#define below floor_of_double
#define above ceiling_of_double
#define difference difference_of_doubles

/*@ logic double below(double x) = \floor_double(x);
    logic double above(double x) = \ceil_double(x);
    logic double difference(double x, double y) = \sub_double(x, y);
*/

#include "reals.h"
