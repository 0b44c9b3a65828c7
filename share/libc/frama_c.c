// <__fc_builtin.h>.
// Declares: Frama_C_interval Frama_C_interval_split Frama_C_char_interval
// Declares: Frama_C_unsigned_char_interval Frama_C_short_interval Frama_C_unsigned_short_interval
// Declares: Frama_C_int_interval Frama_C_unsigned_int_interval Frama_C_long_interval
// Declares: Frama_C_unsigned_long_interval Frama_C_long_long_interval
// Declares: Frama_C_unsigned_long_long_interval Frama_C_size_t_interval Frama_C_float_interval
// Declares: Frama_C_double_interval Frama_C_real_interval_as_double
#include "model.h"

#define DRAW(type, name, IS_FINITE, ANY)                                                           \
  /*@ requires IS_FINITE(min) && IS_FINITE(max) && min <= max;                                     \
      assigns \nothing;                                                                            \
      ensures IS_FINITE(\result) && min <= \result <= max; */                                      \
  type Frama_C_##name(type min, type max) {                                                        \
    type value = (type)ANY("Frama_C_" #name "()");                                                 \
    if (!(min <= value && value <= max))                                                           \
      EXCLUDE();                                                                                   \
    return value;                                                                                  \
  }
#define ALWAYS(x) 1
#define FINITE(x) \is_finite(x)
#define INTEGER(type, name) DRAW(type, name, ALWAYS, INPUT)
#define REAL(type, name) DRAW(type, name, FINITE, REAL_INPUT)

INTEGER(int, interval)
INTEGER(int, interval_split)
INTEGER(char, char_interval)
INTEGER(unsigned char, unsigned_char_interval)
INTEGER(short, short_interval)
INTEGER(unsigned short, unsigned_short_interval)
INTEGER(int, int_interval)
INTEGER(unsigned int, unsigned_int_interval)
INTEGER(long, long_interval)
INTEGER(unsigned long, unsigned_long_interval)
INTEGER(long long, long_long_interval)
INTEGER(unsigned long long, unsigned_long_long_interval)
INTEGER(size_t, size_t_interval)
REAL(float, float_interval)
REAL(double, double_interval)
REAL(double, real_interval_as_double)

/*@ assigns \nothing;
    ensures \result == a || \result == b;
*/
int Frama_C_nondet(int a, int b) {
  return HAPPENS("Frama_C_nondet() gives its first argument") ? a : b;
}

void *Frama_C_nondet_ptr(void *a, void *b) {
  return HAPPENS("Frama_C_nondet_ptr() gives its first argument") ? a : b;
}

/*@ requires \valid(p + (0 .. l - 1));
    assigns p[0 .. l - 1];
    ensures \initialized(p + (0 .. l - 1));
*/
void Frama_C_make_unknown(char *p, size_t l) {
  read_bytes(p, l);
}
