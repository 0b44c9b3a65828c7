// <math.h> for float.
// Declares: fabsf sqrtf floorf ceilf fminf fmaxf fdimf copysignf truncf roundf rintf nearbyintf
// Declares: lroundf llroundf lrintf llrintf fmodf remainderf remquof modff frexpf ldexpf scalbnf
// Declares: scalblnf ilogbf logbf nextafterf nanf fmaf sinf cosf tanf asinf acosf atanf atan2f
// Declares: sinhf coshf tanhf asinhf acoshf atanhf expf exp2f expm1f logf log2f log10f log1pf powf
// Declares: cbrtf hypotf erff erfcf lgammaf tgammaf
#define REAL float
#define REAL_MAX_EXP __FLT_MAX_EXP__
#define NAME(name) name##f
#define below floor_of_float
#define above ceiling_of_float
#define difference difference_of_floats

/*@ logic float below(float x) = \floor_float(x);
    logic float above(float x) = \ceil_float(x);
    logic float difference(float x, float y) = \sub_float(x, y);
*/

#include "reals.h"
