// vprintf and its kin: C17 7.21.6.1.
#include "lists.h"
#include "../printing.h"

// A length that stands for all greater ones.
#define ENDLESS (1LL << 40)
#define IS_FLAG(c)                                                                                 \
  ((c) == '-' || (c) == '+' || (c) == ' ' || (c) == '#' || (c) == '0' || (c) == '\'')

typedef struct {
  long long end;              // of its text in the format
  long long width, precision; // as printing.h takes them
  long long value;            // the index of the argument that it prints
  long long letter, modifier, sign, is_marked, pads_zeros;
} Conversion;

static long long take_integer(const void *rest, int index, int size) {
  CHECK_TYPE(index, __model_argument_kind(rest, index) == within(size, sizeof(int), 8));
  return __model_argument_integer(rest, index);
}

// `at` is past the percent sign, and `next` is the first argument that is left.
static Conversion read_conversion(const char *format, long at, const void *rest, int next) {
  int is_left = 0, sign = 0, is_marked = 0, pads_zeros = 0, groups = 0;
  EACH_INDEX(i, at, IS_FLAG(format[i])) {
    is_left |= format[i] == '-';
    is_marked |= format[i] == '#';
    pads_zeros |= format[i] == '0';
    groups |= format[i] == '\'';
    sign = format[i] == '+' ? '+' : format[i] == ' ' && !sign ? ' ' : sign;
    at = i + 1;
  }
  long long width = number_at(format, at), precision = -1;
  if (format[at] == '*' && !IS_DIGIT(format[at + 1]))
    width = (int)take_integer(rest, next++, sizeof(int));
  at = after_digits(format, at + (format[at] == '*'));
  int has_precision = format[at] == '.';
  if (has_precision) {
    precision = number_at(format, ++at);
    if (format[at] == '*')
      precision = within((int)take_integer(rest, next++, sizeof(int)), -1, __INT_MAX__);
    at = format[at] == '*' ? at + 1 : after_digits(format, at);
  }
  int modifier = modifier_at(format, at);
  at += MODIFIER_LENGTH(modifier);
  int letter = format[at];
  CHECK_VALID(letter && letter != '%' &&
              !(is_marked && (letter == 'd' || letter == 'i' || letter == 'u')));
  if (groups)
    CHECK_VALID(letter == 'd' || letter == 'i' || letter == 'u' || (letter | 32) == 'f' ||
                (letter | 32) == 'g');
  if (letter == 'c' || letter == 's' || letter == 'p')
    CHECK_VALID((!modifier || modifier == 'l') && !is_marked && !pads_zeros &&
                (!has_precision || letter == 's'));
  return (Conversion){at + 1, is_left ? LEFT_ALIGNED(width) : width, precision, next, letter,
                      modifier, sign, is_marked, pads_zeros};
}

// Runs PLAIN for each character `format[i]` that is printed as it is, and CONVERTED for each `c`.
#define EACH_DIRECTIVE(PLAIN, CONVERTED)                                                           \
  long end = 0;                                                                                    \
  int next = 0;                                                                                    \
  EACH_INDEX(i, 0, format[i] != 0) {                                                               \
    if (i < end)                                                                                   \
      continue;                                                                                    \
    if (format[i] != '%' || format[i + 1] == '%') {                                                \
      end = i + 1 + (format[i] == '%');                                                            \
      PLAIN;                                                                                       \
      continue;                                                                                    \
    }                                                                                              \
    Conversion c = read_conversion(format, i + 1, rest, next);                                     \
    end = c.end;                                                                                   \
    next = c.value + (c.letter != 'm');                                                            \
    CONVERTED;                                                                                     \
  }

// --- The arguments ---

/*@ requires the_argument_is_a_string_or_as_long_as_the_precision:
      precision < 0 ? valid_read_string(text) : valid_read_nstring(text, precision);
    assigns \nothing;
    ensures \result == \min(ENDLESS, precision < 0 ? strlen(text) : strnlen(text, precision));
*/
static long long vprintf__string(const char *text, long long precision) {
  return text_length(text, precision);
}

/*@ requires the_pointer_does_not_point_to_a_dead_object: !\has_died(pointer);
    assigns \nothing;
*/
static void vprintf__pointer(const void *pointer) {}

#define STRING(c) ((const char *)take_pointer(rest, (c).value, 1))

static void check_argument(Conversion c, const void *rest, int is_to_string) {
  if (IS_INTEGER_LETTER(c.letter)) {
    take_integer(rest, c.value, integer_size(c.modifier));
  } else if (IS_REAL_LETTER(c.letter)) {
    CHECK_VALID(!c.modifier || c.modifier == 'l' || c.modifier == 'L');
    CHECK_TYPE(c.value, __model_argument_kind(rest, c.value) ==
               (c.modifier == 'L' && sizeof(long double) > sizeof(double) ? KIND_LONG_REAL
                                                                          : KIND_REAL));
  } else if (c.letter == 'c' && !c.modifier) {
    take_integer(rest, c.value, sizeof(int));
  } else if (c.letter == 's' && !c.modifier) {
    vprintf__string(STRING(c), c.precision);
  } else if (c.letter == 'p' && !c.modifier) {
    CHECK_TYPE(c.value, __model_argument_kind(rest, c.value) == KIND_POINTER);
    vprintf__pointer(__model_argument_pointer(rest, c.value));
  } else if (c.letter != 'm' || is_to_string) {
    vprintf__unmodelled();
  }
}

#define HAS_ARGUMENTS (rest && __model_argument_kind(rest, 0) != KIND_NONE)

// The length of the output where no argument is left. This loop needs no constant format.
static long long plain_length(const char *format, int is_to_string) {
  long count = 0, i = 0;
  int is_pending = 0;
  /*@ loop invariant 0 <= count <= i <= strlen(format) && i <= LONGEST;
      loop invariant strchr(format, '%') || (count == i && !is_pending);
      loop variant LONGEST - i; */
  for (; i < LONGEST && format[i] != 0; i++) {
    CHECK_TYPE(0, !is_pending || format[i] == '%' || (format[i] == 'm' && !is_to_string));
    is_pending = !is_pending && format[i] == '%';
    count += !is_pending;
  }
  CHECK_VALID(!is_pending);
  return i < LONGEST ? count : ENDLESS;
}

// --- Output that no object holds ---

/*@ assigns \errno; */
int vprintf__output(void);

static int print_out(const char *format, const void *rest) {
  vprintf__format(format);
  if (HAS_ARGUMENTS) {
    EACH_DIRECTIVE(, check_argument(c, rest, 0))
  } else if (rest) {
    plain_length(format, 0);
  }
  return vprintf__output();
}

int vprintf__list(const char *format, const void *rest) {
  return print_out(format, rest);
}

int vfprintf__list(void *stream, const char *format, const void *rest) {
  vfprintf__stream(stream);
  return print_out(format, rest);
}

int vdprintf__list(int descriptor, const char *format, const void *rest) {
  return print_out(format, rest);
}

int vsyslog__list(int priority, const char *format, const void *rest) {
  return print_out(format, rest);
}

// --- The length of the output ---

#define IS_SIGNED(c) ((c).letter == 'd' || (c).letter == 'i')
#define BASE(c) ((c).letter == 'o' ? 8 : ((c).letter | 32) == 'x' ? 16 : 10)

static long long signed_of(long long value, int size) {
  return size == 1   ? (signed char)value
         : size == 2 ? (short)value
         : size == 4 ? (__INT32_TYPE__)value
                     : value;
}

static unsigned long long magnitude_of(Conversion c, const void *rest) {
  long long value = __model_argument_integer(rest, c.value);
  int size = integer_size(c.modifier);
  if (IS_SIGNED(c))
    return MAGNITUDE(signed_of(value, size));
  return size == 8 ? value : (unsigned long long)value % (1ULL << 8 * size);
}

static int sign_of(Conversion c, const void *rest) {
  if (!IS_SIGNED(c))
    return 0;
  long long value = __model_argument_integer(rest, c.value);
  return signed_of(value, integer_size(c.modifier)) < 0 ? '-' : c.sign;
}

/*@ assigns \nothing;
    ensures \result == integer_length(magnitude, base, precision, sign != 0 ? 1 : 0, mark);
*/
static long long vsnprintf__digits(unsigned long long magnitude, int base, long long precision,
                                   int sign, int mark) {
  return put_integer(NULL, 0, 0, sign, magnitude, base, 'x', mark, 0, precision, 0);
}

// With a sign, a point and an exponent.
static long long longest_real(Conversion c, const void *rest) {
  long long decimals = c.precision >= 0 ? c.precision : (c.letter | 32) == 'a' ? 28 : 6;
  if ((c.letter | 32) != 'f')
    return decimals + 12;
  if (c.modifier == 'L')
    return decimals + 3 + __LDBL_MAX_10_EXP__;
  double x = __model_argument_real(rest, c.value);
  return decimals + 2 + (-1e9 < x && x < 1e9 ? 10 : -1e19 < x && x < 1e19 ? 20 : 309);
}

#define IS_EXACT(c) (IS_INTEGER_LETTER((c).letter) || (c).letter == 'c' || (c).letter == 's')

// Without the padding.
static long long longest_of(Conversion c, const void *rest) {
  if (IS_INTEGER_LETTER(c.letter))
    return vsnprintf__digits(magnitude_of(c, rest), BASE(c), c.precision, sign_of(c, rest),
                             c.is_marked);
  if (c.letter == 's')
    return vprintf__string(STRING(c), c.precision);
  return c.letter == 'c' ? 1 : c.letter == 'p' ? 3 + 2 * sizeof(void *) : longest_real(c, rest);
}

static long long add_padded(long long sum, long long length, long long width) {
  return within(sum, 0, ENDLESS) + within(length, width < 0 ? -width : width, ENDLESS);
}

// --- Output to a string ---

static size_t put_conversion(char *s, size_t n, size_t at, Conversion c, const void *rest) {
  if (c.letter == 'c')
    return put_character(s, n, at, (int)__model_argument_integer(rest, c.value), c.width);
  if (c.letter == 's')
    return put_text(s, n, at, STRING(c), text_length(STRING(c), c.precision), c.width);
  return put_integer(s, n, at, sign_of(c, rest), magnitude_of(c, rest), BASE(c), c.letter,
                     c.is_marked, c.pads_zeros, c.precision, c.width);
}

// `last` is the greatest index that it may write, and `n` the room that it was told of.
#define STORES_OUTPUT                                                                              \
  /*@ assigns s[0 .. last], \errno;                                                                \
      ensures \result < 0 ? most > __INT_MAX__ || (is_bounded && n > __INT_MAX__)                  \
                          : least <= \result <= most;                                              \
      ensures n > 0 ==> 0 <= strlen(s) <= last && \initialized(s + (0 .. strlen(s)));              \
      ensures \let end = \min(\result, n - 1); \result >= 0 && end >= 0 ==> s[end] == 0 &&         \
        \initialized(s + (0 .. end)) && strlen(s) <= end && (!has_zero ==> strlen(s) == end); */
#define OUTPUT                                                                                     \
  char *s, size_t n, int is_bounded, long long last, long long least, long long most, int has_zero

STORES_OUTPUT
int vsnprintf__some(OUTPUT);

// With no arguments to convert, a run goes on only if the format asks for none.
STORES_OUTPUT
static int vsnprintf__exactly(OUTPUT, const char *format, const void *rest) {
  size_t at = 0;
  if (!HAS_ARGUMENTS) {
    for (size_t i = 0; format[i]; i++) {
      if (format[i] == '%' && format[++i] != '%')
        EXCLUDE();
      at = put_one(s, n, at, format[i]);
    }
    return put_end(s, n, at);
  }
  EACH_DIRECTIVE(at = put_one(s, n, at, format[i]), at = put_conversion(s, n, at, c, rest))
  return put_end(s, n, at);
}

/*@ requires \valid(s + (0 .. n - 1));
    assigns \nothing;
*/
static void vsnprintf__room(char *s, size_t n) {}

/*@ requires the_destination_has_room_for_the_output_and_its_terminator: \valid(s + (0 .. least));
    requires the_destination_has_room_for_the_output_and_its_terminator:
      (most < ENDLESS && \valid(s + (0 .. most))) || undecided;
    assigns \nothing;
*/
static void vsprintf__room(char *s, long long least, long long most) {}

/*@ assigns \nothing;
    ensures 0 <= \result <= ENDLESS;
    ensures \result <= strlen(format);
*/
static long long vsprintf__plain(const char *format) {
  size_t count = 0;
  while (format[count] && format[count] != '%')
    count++;
  return count;
}

/*@ requires no_string_printed_lies_in_the_destination:
      \separated(s + (0 .. last), text + (0 .. length - (precision < 0 ? 0 : 1)));
    assigns \nothing;
*/
static void vsnprintf__apart(char *s, long long last, const char *text, long long length,
                             long long precision) {}

/*@ requires the_format_lies_outside_the_destination:
      \separated(s + (0 .. last), format + (0 .. strlen(format)));
    assigns \nothing;
*/
static void vsnprintf__format_apart(char *s, long long last, const char *format) {}

static void check_apart(char *s, long long last, const char *format, const void *rest) {
  EACH_DIRECTIVE(, if (c.letter == 's')
                       vsnprintf__apart(s, last, STRING(c), longest_of(c, rest), c.precision))
}

static int print_to(char *s, size_t n, int is_bounded, const char *format, const void *rest) {
  long long least = 0, most = 0;
  int is_exact = 1, has_zero = !rest, has_string = 0;
  vprintf__format(format);
  if (HAS_ARGUMENTS) {
    EACH_DIRECTIVE((least = add_padded(least, 1, 0), most = add_padded(most, 1, 0)), {
      check_argument(c, rest, 1);
      long long length = longest_of(c, rest);
      least = add_padded(least, IS_EXACT(c) ? length : 1, c.width);
      most = add_padded(most, length, c.width);
      is_exact &= IS_EXACT(c);
      has_zero |= c.letter == 'c';
      has_string |= c.letter == 's';
    })
  } else if (rest) {
    most = plain_length(format, 1);
    least = most < ENDLESS ? most : 0;
  } else {
    least = is_bounded ? 0 : vsprintf__plain(format);
    most = ENDLESS;
  }
  if (is_bounded)
    vsnprintf__room(s, n);
  else
    vsprintf__room(s, least, most);
  long long last = n == 0 ? -1 : most < ENDLESS && most < n ? most : (long long)(n - 1);
  if (rest)
    vsnprintf__format_apart(s, last, format);
  if (has_string)
    check_apart(s, last, format, rest);
  return is_exact ? vsnprintf__exactly(s, n, is_bounded, last, least, most, has_zero, format, rest)
                  : vsnprintf__some(s, n, is_bounded, last, least, most, has_zero);
}

int vsnprintf__list(char *s, size_t n, const char *format, const void *rest) {
  return print_to(s, n, 1, format, rest);
}

int vsprintf__list(char *s, const char *format, const void *rest) {
  return print_to(s, __PTRDIFF_MAX__, 0, format, rest);
}
