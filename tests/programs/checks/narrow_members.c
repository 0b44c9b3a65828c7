// Bit-fields and packed members keep to the rule of aliasing too.
// expect: packed_over_floats not-proved
// expect: packed_then_short not-proved
// expect: bits_read_of_float not-proved
// expect: bits_written_to_float not-proved
// expect: bits_then_short not-proved
// expect: float_then_bits not-proved
// expect: packed_over_bytes proved
// expect: packed_then_bytes proved
// expect: bits_then_bytes proved
// expect: bits_over_word proved
// expect: word_then_bits proved
#include <stdlib.h>

struct __attribute__((packed)) packet { int x; char tag, rest[3]; };
struct flags { unsigned low : 3, high : 20; };
#define ALLOCATE(size)                                                                             \
  void *block = calloc(1, size);                                                                   \
  if (!block)                                                                                      \
    return 0

int packed_over_floats(void) { float f[2] = {1, 2}; return ((struct packet *)f)->x; }
int packed_over_bytes(void) { char c[8] = {1, 2}; return ((struct packet *)c)->x; }
int packed_then_short(void) { ALLOCATE(8); ((struct packet *)block)->x = 3; return *(short *)block; }
int packed_then_bytes(void) { ALLOCATE(8); ((struct packet *)block)->x = 3; return *(char *)block; }

int bits_read_of_float(void) { float f = 1; return ((struct flags *)&f)->low; }
int bits_written_to_float(void) { float f = 1; ((struct flags *)&f)->low = 1; return f > 0; }
int bits_over_word(void) { unsigned word = 1; return ((struct flags *)&word)->low; }
int bits_then_short(void) { ALLOCATE(4); ((struct flags *)block)->high = 1; return *(short *)block; }
int bits_then_bytes(void) { ALLOCATE(4); ((struct flags *)block)->high = 1; return *(char *)block; }
int float_then_bits(void) { ALLOCATE(4); *(float *)block = 1; return ((struct flags *)block)->high; }
int word_then_bits(void) { ALLOCATE(4); *(int *)block = 1; return ((struct flags *)block)->high; }
