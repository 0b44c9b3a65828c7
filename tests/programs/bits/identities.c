// Bit tricks against their plain meaning.
// expect: average proved
// expect: average_rounded_up bug ensures
// expect: exchange proved
// expect: lowest_bit proved
// expect: swap_bytes proved
// expect: swap_bytes_signed bug ensures
// expect: gray_round_trip proved
#include <stdint.h>

//@ ensures \result == (a + b) / 2;
uint32_t average(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1); }

//@ ensures \result == (a + b) / 2;
uint32_t average_rounded_up(uint32_t a, uint32_t b) { return (a | b) - ((a ^ b) >> 1); }

/*@ requires \valid(a) && \valid(b) && a != b;
    ensures *a == \old(*b) && *b == \old(*a);
*/
void exchange(int *a, int *b) {
  *a ^= *b;
  *b ^= *a;
  *a ^= *b;
}

/*@ requires x != 0;
    ensures 0 < \result <= x && (\result & (\result - 1)) == 0;
*/
uint64_t lowest_bit(uint64_t x) { return x & -x; }

//@ ensures \result == x % 256 * 256 + x / 256;
uint16_t swap_bytes(uint16_t x) { return (uint16_t)(x << 8 | x >> 8); }

//@ ensures \result == x % 256 * 256 + x / 256;
uint16_t swap_bytes_signed(uint16_t x) { return (uint16_t)(x << 8 | (int16_t)x >> 8); }

//@ ensures \result == x;
uint32_t gray_round_trip(uint32_t x) {
  uint32_t code = x ^ (x >> 1);
  code ^= code >> 16;
  code ^= code >> 8;
  code ^= code >> 4;
  code ^= code >> 2;
  return code ^ (code >> 1);
}
