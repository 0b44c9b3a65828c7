// Constant arrays of literals: short and long, signed, with gaps, and seen as bytes.
// expect: values proved
// expect: bytes proved
// expect: sign_is_kept bug assert
// expect: tail_is_zero bug assert
// expect: gap_is_zero bug assert
// expect: high_byte bug assert
#include <assert.h>

const signed char few[4] = {-1, 2, -128};
const unsigned short many[40] = {1, 65535, 0, 7};
const int sparse[5] = {[3] = 9, [1] = 4};
const int words[2] = {-2, 3};

//@ requires 0 <= i < 4;
void values(int i) {
  assert(few[0] == -1 && few[2] == -128 && few[3] == 0 && few[i] <= 2);
  assert(many[1] == 65535 && many[39] == 0 && sparse[3] == 9 && sparse[0] == 0);
}

void bytes(void) {
  const unsigned char *p = (const unsigned char *)words;
  assert(p[0] + p[1] + p[2] + p[3] == 254 + 3 * 255 && p[4] + p[7] == 3);
}

void sign_is_kept(void) { assert(few[0] > 0); }
void tail_is_zero(void) { assert(many[39] == 7); }
void gap_is_zero(void) { assert(sparse[0] == 9); }
void high_byte(void) { assert(((const unsigned char *)words)[1] == 3); }
