// Terminated strings, and arrays with a count.
#include <limits.h>
#include <stddef.h>
#include <string.h>

size_t copy_string(char *to, size_t size, const char *from) {
  size_t i = 0;
  if (size == 0)
    return 0;
  while (i < size - 1 && from[i] != '\0') {
    to[i] = from[i];
    i++;
  }
  to[i] = '\0';
  return i;
}

void trim_end(char *text) {
  size_t length = strlen(text);
  while (length > 0 && text[length - 1] == ' ')
    length--;
  text[length] = '\0';
}

int has_suffix(const char *text, const char *suffix) {
  size_t length = strlen(text), tail = strlen(suffix);
  if (tail > length)
    return 0;
  return memcmp(text + (length - tail), suffix, tail) == 0;
}

const char *skip_quoted(const char *text) {
  if (text[0] != '"')
    return text;
  text += 1;
  while (*text != '\0' && *text != '"') {
    if (text[0] == '\\' && text[1] != '\0')
      text += 1;
    text += 1;
  }
  return text;
}

int parse_count(const char *text) {
  int count = 0;
  while (*text >= '0' && *text <= '9') {
    if (count >= INT_MAX / 10)
      return -1;
    count = count * 10 + (*text++ - '0');
  }
  return count;
}

size_t find_commas(const char *text, size_t *places, size_t max_places) {
  size_t found = 0;
  for (size_t i = 0; text[i] != '\0'; i++)
    if (text[i] == ',' && found < max_places)
      places[found++] = i;
  return found;
}

int count_rises(const int *values, int count) {
  int rises = 0;
  for (int i = 1; i < count; i++)
    rises += values[i - 1] < values[i];
  return rises;
}

void reverse(char *data, size_t size) {
  if (size < 2)
    return;
  for (size_t low = 0, high = size - 1; low < high; low++, high--) {
    char kept = data[low];
    data[low] = data[high];
    data[high] = kept;
  }
}

long mean_byte(const unsigned char *data, size_t size) {
  unsigned long sum = 0;
  if (size == 0)
    return 0;
  for (size_t i = 0; i < size; i++)
    sum += data[i];
  return (long)(sum / size);
}

#ifdef CALLER
#include "caller.h"

static void use_library(void) {
  size_t n = below(6);
  CALL(copy_string, block(n), n, string(8, "a"));
  CALL(trim_end, string(4, " a"));
  CALL(has_suffix, string(4, "ab"), string(4, "ab"));
  CALL(skip_quoted, string(5, "\"\\a"));
  CALL(parse_count, below(9) ? string(12, "9214783") : strcpy(block(11), "2147483649"));
  CALL(find_commas, string(8, ",a"), block(n * sizeof(size_t)), n);
  CALL(count_rises, bytes(n * sizeof(int), "ab"), (int)n);
  CALL(reverse, bytes(n, "a"), n);
  CALL(mean_byte, bytes(n, "a"), n);
}
#endif
