#include "base/hash.h"

#include <nettle/base16.h>
#include <string.h>

Hasher hasher_new(void) {
  Hasher hasher;
  sha256_init(&hasher);
  return hasher;
}

void hasher_add(Hasher *hasher, const void *data, size_t size) {
  if (size > 0)
    sha256_update(hasher, size, data);
}

void hasher_add_text(Hasher *hasher, const char *text) {
  hasher_add(hasher, text, strlen(text) + 1);
}

Hash hasher_finish(Hasher *hasher) {
  uint8_t bytes[SHA256_DIGEST_SIZE];
  sha256_digest(hasher, sizeof bytes, bytes);
  Hash hash = {0};
  base16_encode_update(hash.text, sizeof bytes, bytes);
  return hash;
}

Hash hash_of(const void *data, size_t size) {
  Hasher hasher = hasher_new();
  hasher_add(&hasher, data, size);
  return hasher_finish(&hasher);
}
