// <string.h> and <strings.h>: arrays of bytes. The front end gives a call of memcpy, memmove,
// memset or an allocation function its meaning in place, so their bodies serve calls through
// pointers.
#include <stddef.h>

#define BYTES(pointer) ((const unsigned char *)(pointer))

/*@ requires \valid_read(BYTES(a) + (0 .. n - 1)) && \valid_read(BYTES(b) + (0 .. n - 1));
    assigns \nothing;
    ensures \result == 0 ==> \forall integer k; 0 <= k < n ==> BYTES(a)[k] == BYTES(b)[k];
    ensures \result != 0 ==> \exists integer k; 0 <= k < n && BYTES(a)[k] != BYTES(b)[k] &&
      (\result < 0 <==> BYTES(a)[k] < BYTES(b)[k]) &&
      \forall integer j; 0 <= j < k ==> BYTES(a)[j] == BYTES(b)[j];
*/
int memcmp(const void *a, const void *b, size_t n) {
  /*@ loop invariant 0 <= i <= n && \forall integer k; 0 <= k < i ==> BYTES(a)[k] == BYTES(b)[k];
      loop assigns i; */
  for (size_t i = 0; i < n; i++)
    if (BYTES(a)[i] != BYTES(b)[i])
      return BYTES(a)[i] - BYTES(b)[i];
  return 0;
}

/*@ requires \valid_read(BYTES(s) + (0 .. n - 1)) ||
      \exists integer k; 0 <= k < n && \valid_read(BYTES(s) + (0 .. k)) &&
        BYTES(s)[k] == (unsigned char)c;
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k < n ==> BYTES(s)[k] != (unsigned char)c;
    ensures \result != \null ==> \exists integer k; 0 <= k < n && \result == BYTES(s) + k &&
      BYTES(s)[k] == (unsigned char)c &&
      \forall integer j; 0 <= j < k ==> BYTES(s)[j] != (unsigned char)c;
*/
void *memchr(const void *s, int c, size_t n) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer k; 0 <= k < i ==> BYTES(s)[k] != (unsigned char)c;
      loop assigns i; */
  for (size_t i = 0; i < n; i++)
    if (BYTES(s)[i] == (unsigned char)c)
      return (void *)(BYTES(s) + i);
  return NULL;
}

/*@ requires \valid_read(BYTES(s) + (0 .. n - 1));
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k < n ==> BYTES(s)[k] != (unsigned char)c;
    ensures \result != \null ==> \exists integer k; 0 <= k < n && \result == BYTES(s) + k &&
      BYTES(s)[k] == (unsigned char)c &&
      \forall integer j; k < j < n ==> BYTES(s)[j] != (unsigned char)c;
*/
void *memrchr(const void *s, int c, size_t n) {
  for (size_t i = n; i > 0; i--)
    if (BYTES(s)[i - 1] == (unsigned char)c)
      return (void *)(BYTES(s) + i - 1);
  return NULL;
}

/*@ requires \valid_read(BYTES(s) + (0 .. n - 1)) && \valid_read(BYTES(part) + (0 .. length - 1));
    assigns \nothing;
    ensures \result != \null ==> \exists integer k; 0 <= k <= n - length &&
      \result == BYTES(s) + k &&
      \forall integer j; 0 <= j < length ==> BYTES(s)[k + j] == BYTES(part)[j];
*/
void *memmem(const void *s, size_t n, const void *part, size_t length) {
  for (size_t i = 0; length <= n && i <= n - length; i++)
    if (length == 0 || memcmp(BYTES(s) + i, part, length) == 0)
      return (void *)(BYTES(s) + i);
  return NULL;
}

void *memcpy(void *to, const void *from, size_t n) {
  return __builtin_memcpy(to, from, n);
}

void *memmove(void *to, const void *from, size_t n) {
  return __builtin_memmove(to, from, n);
}

void *memset(void *to, int c, size_t n) {
  return __builtin_memset(to, c, n);
}

void *malloc(size_t size) {
  return __builtin_malloc(size);
}

void *calloc(size_t count, size_t size) {
  return __builtin_calloc(count, size);
}

void *realloc(void *block, size_t size) {
  return __builtin_realloc(block, size);
}

void free(void *block) {
  __builtin_free(block);
}

// These have no contract either: their bodies say all.

void *mempcpy(void *to, const void *from, size_t n) {
  return (char *)__builtin_memcpy(to, from, n) + n;
}

void *memccpy(void *to, const void *from, int c, size_t n) {
  const unsigned char *found = memchr(from, c, n);
  size_t count = found ? (size_t)(found - BYTES(from)) + 1 : n;
  __builtin_memcpy(to, from, count);
  return found ? (char *)to + count : NULL;
}

void bzero(void *to, size_t n) {
  __builtin_memset(to, 0, n);
}

void explicit_bzero(void *to, size_t n) {
  __builtin_memset(to, 0, n);
}

void bcopy(const void *from, void *to, size_t n) {
  __builtin_memmove(to, from, n);
}

int bcmp(const void *a, const void *b, size_t n) {
  return memcmp(a, b, n);
}

void *reallocarray(void *block, size_t count, size_t size) {
  size_t bytes;
  return __builtin_realloc(block, __builtin_mul_overflow(count, size, &bytes) ? (size_t)-1 : bytes);
}

extern void *__model_aligned_alloc(size_t alignment, size_t size);

// Some libraries take any alignment.
void *aligned_alloc(size_t alignment, size_t size) {
  return __model_aligned_alloc(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  enum { NO_MEMORY = 12, INVALID = 22 };
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
    return INVALID;
  void *made = __model_aligned_alloc(alignment, size);
  if (made)
    *block = made;
  return made ? 0 : NO_MEMORY;
}
