// What the functions that take a va_list are written with. The format is known only once their
// caller is inlined, so proofs go through these bodies and unroll the loops over its characters.
//
// A call passes `rest`, the arguments that the list has left. It is null in the own proof of the
// function that started or received the list, where no call says what they are.
//
// The code in this folder gets no run-time checks of its own.
#pragma once

#include "../model.h"

// The size of an integer, or one of these.
enum { KIND_NONE, KIND_REAL = -1, KIND_POINTER = -2, KIND_LONG_REAL = -4 };

int __model_argument_kind(const void *rest, int index);
// For a pointer, the size of what it points to: negative for a float, and 0 for void.
long long __model_argument_integer(const void *rest, int index);
double __model_argument_real(const void *rest, int index);
void *__model_argument_pointer(const void *rest, int index);

// The parameters have the names under which a counterexample shows them.
/*@ requires each_conversion_of_the_format_is_valid: invalid_conversions == 0;
    assigns \nothing;
*/
static void vprintf__conversion(int invalid_conversions) {}

/*@ requires the_arguments_have_the_types_that_the_format_calls_for: missing_or_unfit_argument == 0;
    assigns \nothing;
*/
static void vprintf__argument(int missing_or_unfit_argument) {}

#define CHECK_VALID(holds) vprintf__conversion(!(holds))
#define CHECK_TYPE(index, holds) vprintf__argument((holds) ? 0 : (index) + 1)
#define IS_DIGIT(c) ('0' <= (c) && (c) <= '9')
#define IS_INTEGER_LETTER(c)                                                                       \
  ((c) == 'd' || (c) == 'i' || (c) == 'o' || (c) == 'u' || (c) == 'x' || (c) == 'X')
#define IS_REAL_LETTER(c) (((c) | 32) == 'a' || ('e' <= ((c) | 32) && ((c) | 32) <= 'g'))

// No format is as long, and no width counts for more.
#define LONGEST (sizeof(size_t) > 2 ? 0x7fffffff : 0x7fff)
#define EACH_INDEX(i, first, test)                                                                 \
  /*@ loop variant LONGEST - i; */ for (long i = (first); i < LONGEST && (test); i++)

/*@ requires valid_read_string(format);
    assigns \nothing;
*/
static void vprintf__format(const char *format) {}

/*@ requires open_stream(stream);
    assigns \nothing;
*/
static void vfprintf__stream(void *stream) {}

/*@ requires the_format_has_only_conversions_that_are_modelled: undecided;
    assigns \nothing;
*/
static void vprintf__unmodelled(void) {}

static inline long after_digits(const char *format, long at) {
  long end = at;
  EACH_INDEX(i, at, IS_DIGIT(format[i])) end = i + 1;
  return end;
}

static inline long long number_at(const char *format, long at) {
  long long number = 0;
  EACH_INDEX(i, at, IS_DIGIT(format[i]))
    number = within(number, 0, 1LL << 31) * 10 + (format[i] - '0');
  return within(number, 0, 1LL << 31);
}

// A length modifier is its letter, 'H' for hh, 'q' for ll, or 0.
static inline int modifier_at(const char *format, long at) {
  char c = format[at];
  if (c == 'h' || c == 'l')
    return format[at + 1] != c ? c : c == 'h' ? 'H' : 'q';
  return c == 'j' || c == 'z' || c == 't' || c == 'L' ? c : 0;
}

#define MODIFIER_LENGTH(m) ((m) == 'H' || (m) == 'q' ? 2 : (m) != 0)

static inline int integer_size(int modifier) {
  CHECK_VALID(modifier != 'L');
  return modifier == 'H'                      ? 1
         : modifier == 'h'                    ? sizeof(short)
         : modifier == 'l'                    ? sizeof(long)
         : modifier == 'q' || modifier == 'j' ? sizeof(long long)
         : modifier                           ? sizeof(size_t)
                                              : sizeof(int);
}

// `pointee` is as __model_argument_integer gives it.
static inline void *take_pointer(const void *rest, int index, int pointee) {
  CHECK_TYPE(index, __model_argument_kind(rest, index) == KIND_POINTER &&
             (__model_argument_integer(rest, index) == pointee ||
              __model_argument_integer(rest, index) == 0));
  return __model_argument_pointer(rest, index);
}
