// Writing many small pieces to a GString, where a call of GLib for each would be most of the cost.
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { BYTES_MORE = 0x80, BYTES_LONGEST_NUMBER = 10 };

// Where up to `size` more bytes may be written. Then comes bytes_end_at.
static inline char *bytes_room(GString *out, size_t size) {
  size_t length = out->len;
  if (G_UNLIKELY(length + size >= out->allocated_len))
    g_string_set_size(out, length + size)->len = length;
  return out->str + length;
}

static inline void bytes_end_at(GString *out, char *end) {
  out->len = (size_t)(end - out->str);
  *end = '\0';
}

static inline void bytes_add(GString *out, const void *data, size_t size) {
  if (size > 0)
    bytes_end_at(out, (char *)memcpy(bytes_room(out, size), data, size) + size);
}

// Seven bits to a byte, so small numbers are short.
static inline void bytes_add_number(GString *out, uint64_t number) {
  char *at = bytes_room(out, BYTES_LONGEST_NUMBER);
  for (; number >= BYTES_MORE; number >>= 7)
    *at++ = (char)(number | BYTES_MORE);
  *at++ = (char)number;
  bytes_end_at(out, at);
}

static inline uint64_t bytes_take_number(const char **at) {
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint64_t byte = (unsigned char)*(*at)++;
    number |= (byte & (BYTES_MORE - 1)) << shift;
    if (byte < BYTES_MORE)
      return number;
  }
}
