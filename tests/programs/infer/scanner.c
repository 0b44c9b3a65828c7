// Scanners, whose loops lie in helpers and macros, and run to an end pointer or a terminator.
// flags: --infer
// expect: count_fields proved
// expect: skip_digits_and_more bug memory
// expect: skip_digits proved
#include <stddef.h>
#include <string.h>

#define SKIP(character)                                                                            \
  while (at != end && *at == (character))                                                          \
  at++

static const char *field(const char *at, const char *end, size_t *length) {
  SKIP(' ');
  SKIP('\t');
  const char *start = at;
  for (;; at++) {
    if (at == end)
      return NULL;
    if (*at == ',')
      break;
  }
  *length = (size_t)(at - start);
  for (const char *last = at; last != start && last[-1] == ' '; last--)
    --*length;
  return at + 1;
}

static size_t count(const char *at, const char *end, size_t *lengths, size_t most) {
  size_t found = 0, name = 0, value = 0;
  while (found < most && (at = field(at, end, &name)) && (at = field(at, end, &value))) {
    lengths[found++] = name + value;
    SKIP('\r');
    SKIP('\n');
  }
  return found;
}

/*@ requires 0 < size < 100000 && \valid_read(text + (0 .. size - 1));
    requires \valid(lengths + (0 .. most - 1));
    ensures \result <= most; */
size_t count_fields(const char *text, size_t size, size_t *lengths, size_t most) {
  return count(text, text + size, lengths, most);
}

//@ requires valid_read_string(text);
char skip_digits(const char *text) {
  const char *at = text;
  while (*at >= '0' && *at <= '9')
    at++;
  if (*at == '.')
    for (at++; *at && *at != 'e';)
      at++;
  return *at;
}

//@ requires valid_read_string(text);
char skip_digits_and_more(const char *text) {
  while (*text >= '0' && *text <= '9')
    text++;
  return text[1];
}
