// SHA-256, for the keys of what is kept between runs. Nettle's uses the processor's own
// instructions, and is six times as fast as GLib's.
#pragma once

#include <nettle/sha2.h>
#include <stddef.h>

enum { HASH_LENGTH = 2 * SHA256_DIGEST_SIZE };

typedef struct {
  char text[HASH_LENGTH + 1]; // in hexadecimal
} Hash;

typedef struct sha256_ctx Hasher;

Hasher hasher_new(void);
void hasher_add(Hasher *hasher, const void *data, size_t size);
// With its terminator.
void hasher_add_text(Hasher *hasher, const char *text);
Hash hasher_finish(Hasher *hasher);

Hash hash_of(const void *data, size_t size);
