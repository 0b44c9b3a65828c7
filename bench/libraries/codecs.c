// Decoders and encoders, with lengths, ends and terminators.
#include <stddef.h>
#include <stdint.h>

static int digit_of(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  if (c >= 'A' && c <= 'F')
    return c - 'A' + 10;
  return -1;
}

long url_decode(char *out, size_t size, const char *in, size_t length) {
  size_t used = 0;
  for (size_t i = 0; i < length; i++) {
    if (used + 1 >= size)
      return -1;
    if (in[i] != '%') {
      out[used++] = in[i];
      continue;
    }
    if (length - i < 3)
      return -1;
    int high = digit_of(in[i + 1]), low = digit_of(in[i + 2]);
    if (high < 0 || low < 0)
      return -1;
    out[used++] = (char)(high << 4 | low);
    i += 2;
  }
  if (used >= size)
    return -1;
  out[used] = '\0';
  return (long)used;
}

long runs_expand(uint8_t *out, size_t out_size, const uint8_t *in, const uint8_t *end) {
  size_t used = 0;
  while (end - in >= 2) {
    size_t count = in[0];
    if (count > out_size - used)
      return -1;
    for (size_t i = 0; i < count; i++)
      out[used + i] = in[1];
    used += count;
    in += 2;
  }
  return (long)used;
}

int slip_escape(const uint8_t *in, int in_len, uint8_t *out, int out_len) {
  int used = 0;
  for (int i = 0; i < in_len; i++) {
    if (in[i] == '!') {
      if (out_len - used < 2)
        return -1;
      out[used] = '\\';
      out[used + 1] = '1';
      used += 2;
    } else {
      if (used == out_len)
        return -1;
      out[used++] = in[i];
    }
  }
  return used;
}

unsigned sum_of_words(const uint8_t *data, size_t len) {
  unsigned sum = 0;
  while (len > 1) {
    sum += (unsigned)data[0] << 8 | data[1];
    data += 2;
    len -= 2;
  }
  if (len > 0)
    sum += data[0];
  return sum;
}

const char *month_name(int month) {
  static const char *const names[12] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  if (month < 1 || month > 12)
    return "?";
  return names[month - 1];
}

#ifdef CALLER
#include "caller.h"

static void use_library(void) {
  size_t n = below(9), size = below(9);
  CALL(url_decode, block(size), size, bytes(n, "%4aF"), n);
  uint8_t *runs = bytes(n, "\1\2\3");
  CALL(runs_expand, block(size), size, runs, runs + n);
  CALL(slip_escape, bytes(n, "!a"), (int)n, block(size), (int)size);
  CALL(sum_of_words, bytes(n, "a"), n);
  CALL(month_name, (int)below(17) - 2);
}
#endif
