// What the models are written with. The front end gives each __model_ function its meaning, and a
// test driver defines them again, to run the models natively.
#pragma once

#include <stddef.h>

// Any value of the type, which a counterexample shows under `name`.
long long __model_input(const char *name);
double __model_real_input(const char *name);
_Bool __model_truth_input(const char *name);
void __model_set_errno(int code);
// A new block. This cannot fail.
void *__model_open_stream(size_t size);
// Frees it, unless it is a standard stream.
void __model_close_stream(void *stream);
void __VERIFIER_assume(int holds);

void *malloc(size_t size);
void free(void *block);
void *memmove(void *to, const void *from, size_t n);
void *memset(void *to, int c, size_t n);

#define INPUT(name) __model_input(name)
#define REAL_INPUT(name) __model_real_input(name)
#define HAPPENS(name) __model_truth_input(name)
// No real library behaves as the model has so far.
#define EXCLUDE() __VERIFIER_assume(0)
#define BYTES(pointer) ((const unsigned char *)(pointer))
#define IS_SPACE(c) ((c) == ' ' || ('\t' <= (c) && (c) <= '\r'))

// All systems agree on these codes.
enum { CODE_IO = 5, CODE_MEMORY = 12, CODE_INVALID = 22, CODE_DOMAIN = 33, CODE_RANGE = 34 };

// No clock is taken to show a time after the year 2242, which is past all that Linux can be set to.
#define LATEST_SECOND (sizeof(time_t) > 4 ? 1LL << 33 : __INT32_MAX__)

static inline long long within(long long value, long long least, long long greatest) {
  return value < least ? least : value > greatest ? greatest : value;
}

// Sets errno to any code, and gives -1.
static inline int failure(void) {
  __model_set_errno((int)within(INPUT("the error code"), 1, 133));
  return -1;
}

// Gives `n` characters any values of which IS_MEMBER holds. The last ones are all alike, so that a
// few turns of the loop can read many.
#define READ_MEMBERS(to, n, IS_MEMBER)                                                             \
  do {                                                                                             \
    size_t distinct = (size_t)within(INPUT("how many bytes come before the repeated one"), 0, n); \
    char member = (char)INPUT("the repeated byte read");                                           \
    if (distinct < (n) && !IS_MEMBER(member))                                                      \
      EXCLUDE();                                                                                   \
    memset(to, member, n);                                                                         \
    for (size_t i = 0; i < distinct; i++) {                                                        \
      (to)[i] = member = (char)INPUT("a byte read");                                               \
      if (!IS_MEMBER(member))                                                                      \
        EXCLUDE();                                                                                 \
    }                                                                                              \
  } while (0)

#define IS_ANY(c) 1

static inline void read_bytes(void *to, size_t n) {
  READ_MEMBERS((char *)to, n, IS_ANY);
}
