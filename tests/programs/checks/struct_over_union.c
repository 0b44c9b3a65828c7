// GCC takes a store to a struct to leave alone the characters of a union that lacks the struct.
// expect: foreign unknown
// expect: member proved
#include <stdlib.h>

struct pair { char first; signed char second; };
union lacking { short number; unsigned char bytes[2]; };
union having { struct pair pair; unsigned char bytes[2]; };

int foreign(struct pair value) {
  union lacking *block = calloc(1, sizeof *block);
  if (!block)
    return 0;
  *(struct pair *)(void *)block = value;
  int second = block->bytes[1];
  free(block);
  return second;
}

int member(struct pair value) {
  union having *block = calloc(1, sizeof *block);
  if (!block)
    return 0;
  *(struct pair *)(void *)block = value;
  int second = block->bytes[1];
  free(block);
  return second;
}
