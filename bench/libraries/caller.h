// For the ordinary callers of the libraries beside it: seeded inputs, each in a block of its own
// that is no larger than it must be, so that a sanitizer sees any overrun.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALL(function, ...) (running = #function, function(__VA_ARGS__))

enum { ROUNDS = 3000, MOST_BLOCKS = 4096 };

static const char *running = "";
static void *blocks[MOST_BLOCKS];
static unsigned block_count;

void __sanitizer_set_death_callback(void (*callback)(void));

static unsigned below(unsigned limit) {
  return (unsigned)rand() % limit;
}

// The sanitizer gives a block of no bytes one.
static void *block(size_t size) {
  char *start = malloc(size ? size : 8);
  blocks[block_count++] = start;
  return size ? start : start + 8;
}

static void *bytes(size_t size, const char *alphabet) {
  unsigned char *start = block(size);
  size_t count = strlen(alphabet), few = 1 + below(count), first = below(count);
  for (size_t i = 0; i < size; i++)
    start[i] = below(12) ? alphabet[(first + below(few)) % count] : below(2) * below(256);
  return start;
}

static char *string(size_t longest, const char *alphabet) {
  char *text = bytes(longest + 1, alphabet);
  text[below(longest + 1)] = '\0';
  return strcpy(block(strlen(text) + 1), text);
}

static void use_library(void);

static void name_the_call(void) {
  fprintf(stderr, "\nfailed in %s\n", running);
}

int main(void) {
  __sanitizer_set_death_callback(name_the_call);
  for (unsigned round = 0; round < ROUNDS; round++) {
    srand(round + 1);
    use_library();
    while (block_count > 0)
      free(blocks[--block_count]);
  }
}
