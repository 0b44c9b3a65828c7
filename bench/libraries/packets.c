// Cursors over a message, and a receiver whose state is static.
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const uint8_t *at, *end;
} Reader;

void reader_open(Reader *r, const uint8_t *message, size_t size) {
  r->at = message;
  r->end = message + size;
}

int reader_byte(Reader *r) {
  if (r->at >= r->end)
    return -1;
  return *r->at++;
}

long reader_word(Reader *r) {
  if (r->end - r->at < 2)
    return -1;
  long word = r->at[0] << 8 | r->at[1];
  r->at += 2;
  return word;
}

int reader_field(Reader *r, uint8_t *field, size_t capacity) {
  if (r->end - r->at < 1)
    return -1;
  size_t size = r->at[0];
  if (size > capacity || size + 1 > (size_t)(r->end - r->at))
    return -1;
  memcpy(field, r->at + 1, size);
  r->at += size + 1;
  return (int)size;
}

typedef struct {
  uint8_t *buffer;
  size_t size, used;
} Writer;

Writer writer_over(uint8_t *buffer, size_t size) {
  Writer w = {buffer, size, 0};
  return w;
}

bool writer_word(Writer *w, uint16_t word) {
  if (w->used + 2 > w->size)
    return false;
  w->buffer[w->used] = (uint8_t)(word >> 8);
  w->buffer[w->used + 1] = (uint8_t)word;
  w->used += 2;
  return true;
}

bool writer_bytes(Writer *w, const void *data, size_t size) {
  if (size > w->size - w->used)
    return false;
  memcpy(w->buffer + w->used, data, size);
  w->used += size;
  return true;
}

static char line[8];
static int line_length;

int receive(char c) {
  if (c == ';') {
    int length = line_length;
    line[length] = '\0';
    line_length = 0;
    return length;
  }
  if (c == '<') {
    if (line_length > 0)
      line_length -= 1;
  } else if (line_length < 7) {
    line[line_length++] = c;
  }
  return -1;
}

int option_value(const uint8_t *packet, size_t length, uint8_t wanted) {
  if (length < 2 || packet[1] != 1)
    return -1;
  size_t at = 2;
  while (at + 2 <= length) {
    size_t size = packet[at + 1];
    if (size < 1 || size > length - at - 2)
      return -1;
    if (packet[at] == wanted)
      return packet[at + 1 + size];
    at += size + 2;
  }
  return -1;
}

#ifdef CALLER
#include "caller.h"

static void use_library(void) {
  size_t n = below(10), size = below(8);
  Reader reader;
  CALL(reader_open, &reader, bytes(n, "\1\2\3"), n);
  Writer writer = CALL(writer_over, block(size), size);
  for (unsigned i = 0, turns = below(12); i < turns; i++) {
    size_t m = below(4);
    below(2)   ? CALL(reader_byte, &reader)
    : below(2) ? CALL(reader_word, &reader)
               : CALL(reader_field, &reader, block(m), m);
    below(2) ? CALL(writer_word, &writer, 1) : CALL(writer_bytes, &writer, bytes(m, "a"), m);
    CALL(receive, below(8) ? 'a' : below(2) ? ';' : '<');
  }
  CALL(option_value, bytes(n, "\1\2"), n, 2);
}
#endif
