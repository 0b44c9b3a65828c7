// vscanf and its kin: C17 7.21.6.2. What they read has no model.
#include "lists.h"

/*@ assigns \errno;
    ensures \result >= -1;
*/
int vscanf__count(void);

// With no arguments to go by, it may write whatever they could lead to.
/*@ ensures \result >= -1; */
int vscanf__anything(void);

// Nothing says which type a `void *` leads to, or how it is aligned.
/*@ requires \valid((unsigned char *)to + (0 .. size - 1));
    requires the_pointer_has_the_type_of_the_conversion: is_typed || undecided;
    requires the_target_lies_outside_the_string:
      s == \null || \separated((char *)to + (0 .. size - 1), s + (0 .. strlen(s))) || undecided;
    assigns \nothing;
*/
static void vscanf__scalar_room(void *to, int size, int is_typed, const char *s) {}

/*@ assigns ((unsigned char *)to)[0 .. size - 1];
    ensures \initialized((unsigned char *)to + (0 .. size - 1));
*/
void vscanf__scalar(void *to, int size);

// A call of one of these checks that the object may be accessed with that type.
#define TAKES(name, type)                                                                          \
  /*@ assigns \nothing; */ static void vscanf__##name(type *to) {}
TAKES(short, short)
TAKES(int, int)
TAKES(long, long)
TAKES(long_long, long long)
TAKES(float, float)
TAKES(double, double)

static void check_object(void *to, int is_real, int modifier) {
  if (is_real && !modifier)
    vscanf__float(to);
  else if (is_real && modifier == 'l')
    vscanf__double(to);
  else if (!modifier)
    vscanf__int(to);
  else if (modifier == 'h')
    vscanf__short(to);
  else if (modifier == 'l')
    vscanf__long(to);
  else if (modifier == 'q')
    vscanf__long_long(to);
}

// Whether a conversion that does not count is reached.
/*@ assigns \nothing; */
int vscanf__reaches(void);

#define LAST ((s != \null ? \min(limit, strlen(s)) : limit) - (is_word ? 0 : 1))

// `s` is the string that is read, or null.
/*@ requires the_array_has_room_for_all_that_the_conversion_may_store:
      s == \null ? \valid(to + (0 .. LAST)) : undecided ||
        (\valid(to + (0 .. LAST)) && \separated(to + (0 .. LAST), s + (0 .. strlen(s))));
    assigns \nothing;
*/
static void vscanf__room(char *to, long long limit, int is_word, const char *s) {}

/*@ assigns to[0 .. LAST];
    ensures \initialized(to);
    ensures is_word ==> 0 <= strlen(to) <= \old(LAST) && \initialized(to + (0 .. strlen(to)));
*/
void vscanf__characters(char *to, long long limit, int is_word, const char *s);

// `at` is past the opening bracket.
static long after_set(const char *format, long at) {
  at += format[at] == '^';
  CHECK_VALID(format[at]);
  long end = at + 1;
  EACH_INDEX(i, at + 1, format[i] != 0 && format[i] != ']') end = i + 1;
  CHECK_VALID(format[end]);
  return end + 1;
}

// As __model_argument_integer gives it.
static int pointee_of(int letter, int modifier) {
  if (!IS_REAL_LETTER(letter))
    return integer_size(modifier);
  CHECK_VALID(!modifier || modifier == 'l' || modifier == 'L');
  return -(int)(modifier == 'L' ? sizeof(long double) : modifier ? sizeof(double) : sizeof(float));
}

static int scan(const char *s, const char *format, const void *rest) {
  vprintf__format(format);
  if (!rest)
    return vscanf__anything();
  int count = vscanf__count(), counted = 0, next = 0;
  long end = 0;
  EACH_INDEX(i, 0, format[i] != 0) {
    if (i < end || format[i] != '%')
      continue;
    end = i + 2;
    if (format[i + 1] == '%')
      continue;
    int stores = format[i + 1] != '*';
    long start = i + 1 + !stores, at = after_digits(format, start);
    long long width = at > start ? number_at(format, start) : -1;
    int modifier = modifier_at(format, at);
    at += MODIFIER_LENGTH(modifier);
    int letter = format[at], is_word = letter == 's' || letter == '[';
    CHECK_VALID(letter && letter != '%' && width != 0 && (letter != 'n' || (stores && width < 0)));
    end = letter == '[' ? after_set(format, at + 1) : at + 1;
    if (IS_INTEGER_LETTER(letter) || IS_REAL_LETTER(letter) || letter == 'n') {
      int pointee = pointee_of(letter, modifier), size = pointee < 0 ? -pointee : pointee;
      if (!stores)
        continue;
      void *to = take_pointer(rest, next, pointee);
      vscanf__scalar_room(to, size, __model_argument_integer(rest, next++) != 0, s);
      check_object(to, pointee < 0, modifier);
      if (letter == 'n' ? count > counted || vscanf__reaches() : count > counted++)
        vscanf__scalar(to, size);
    } else if ((!is_word && letter != 'c') || modifier) {
      vprintf__unmodelled();
    } else if (stores) {
      char *to = take_pointer(rest, next++, 1);
      long long limit = width > 0 ? width : is_word ? __PTRDIFF_MAX__ : 1;
      vscanf__room(to, limit, is_word, s);
      // Some libraries let %c end early, and then do not count it.
      if (count > counted++ || (!is_word && limit > 1 && vscanf__reaches()))
        vscanf__characters(to, limit, is_word, s);
    }
  }
  return count < counted ? count : counted;
}

int vscanf__list(const char *format, const void *rest) {
  return scan(NULL, format, rest);
}

int vfscanf__list(void *stream, const char *format, const void *rest) {
  vfprintf__stream(stream);
  return scan(NULL, format, rest);
}

/*@ requires valid_read_string(s);
    assigns \nothing;
*/
static void vsscanf__source(const char *s) {}

int vsscanf__list(const char *s, const char *format, const void *rest) {
  vsscanf__source(s);
  return scan(s, format, rest);
}
