// Changes to single bytes seldom leave text that parses, so most mutations here put one whole word,
// operator or bracketed group of the input in the place of another.
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);

typedef struct {
  size_t start, end;
  bool is_operator;
} Piece;

static bool is_word(uint8_t c) {
  return g_ascii_isalnum(c) || c == '_' || c == '\\';
}

static bool is_operator(uint8_t c) {
  return c && strchr("+-*/%<>=!&|^", c);
}

static size_t skip_group(const uint8_t *data, size_t size, size_t at) {
  int depth = 0;
  do
    depth += (data[at] && strchr("([{", data[at])) - (data[at] && strchr(")]}", data[at]));
  while (++at < size && depth > 0);
  return at;
}

static Piece piece_at(const uint8_t *data, size_t size, size_t at, bool with_group) {
  bool (*belongs)(uint8_t) = is_operator(data[at]) ? is_operator : is_word;
  Piece piece = {at, at, belongs == is_operator};
  while (piece.start > 0 && belongs(data[piece.start - 1]))
    piece.start--;
  while (piece.end < size && belongs(data[piece.end]))
    piece.end++;
  bool opens = piece.end < size && data[piece.end] && strchr("([{", data[piece.end]);
  if (opens && !piece.is_operator && (with_group || piece.start == piece.end))
    piece.end = skip_group(data, size, piece.end);
  return piece;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
  enum { ATTEMPTS = 20 };
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  unsigned attempts = size > 0 && seed % 4 ? ATTEMPTS : 0;
  for (unsigned i = 0; i < attempts; i++) {
    Piece old = piece_at(data, size, g_rand_int(random) % size, g_rand_boolean(random));
    Piece new = piece_at(data, size, g_rand_int(random) % size, g_rand_boolean(random));
    size_t length = new.end - new.start, total = size - (old.end - old.start) + length;
    if (old.start == old.end || length == 0 || old.is_operator != new.is_operator || total > limit)
      continue;
    g_autofree uint8_t *copy = g_memdup2(data + new.start, length);
    memmove(data + old.start + length, data + old.end, size - old.end);
    memcpy(data + old.start, copy, length);
    return total;
  }
  return LLVMFuzzerMutate(data, size, limit);
}
