// <math.h> for long double.
// Declares: fabsl sqrtl floorl ceill fminl fmaxl fdiml copysignl truncl roundl rintl nearbyintl
// Declares: lroundl llroundl lrintl llrintl fmodl remainderl remquol modfl frexpl ldexpl scalbnl
// Declares: scalblnl ilogbl logbl nextafterl nanl fmal sinl cosl tanl asinl acosl atanl atan2l
// Declares: sinhl coshl tanhl asinhl acoshl atanhl expl exp2l expm1l logl log2l log10l log1pl powl
// Declares: cbrtl hypotl erfl erfcl lgammal tgammal
#define REAL long double
#define REAL_MAX_EXP __LDBL_MAX_EXP__
#define NAME(name) name##l
#define below floor_of_long_double
#define above ceiling_of_long_double
#define difference difference_of_long_doubles

/*@ logic long double below(long double x) = \floor_long_double(x);
    logic long double above(long double x) = \ceil_long_double(x);
    logic long double difference(long double x, long double y) = \sub_long_double(x, y);
*/

#include "reals.h"
