// Bit operations on the cells of arrays, under quantifiers and in loops.
// expect: set_bit proved
// expect: set_bit_toggles bug ensures
// expect: mask_all proved
// expect: ring_slot proved
// expect: ring_slot_past_end bug memory
// expect: bit_length proved
// expect: encipher_twice proved
#include <stddef.h>
#include <stdint.h>

//@ predicate has_bit(uint32_t *set, integer k) = ((set[k / 32] >> (k % 32)) & 1) == 1;

/*@ requires k < 256 && \valid(set + (0 .. 7));
    ensures has_bit(set, k);
    ensures \forall integer j; 0 <= j < 256 && \old(has_bit(set, j)) ==> has_bit(set, j);
*/
void set_bit(uint32_t *set, unsigned k) { set[k >> 5] |= 1u << (k & 31); }

/*@ requires k < 256 && \valid(set + (0 .. 7));
    ensures has_bit(set, k);
*/
void set_bit_toggles(uint32_t *set, unsigned k) { set[k >> 5] ^= 1u << (k & 31); }

/*@ requires \valid(bytes + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> (bytes[k] & ~mask) == 0;
*/
void mask_all(uint8_t *bytes, size_t n, uint8_t mask) {
  /*@ loop invariant i <= n;
      loop invariant \forall integer k; 0 <= k < i ==> (bytes[k] & ~mask) == 0;
      loop assigns i, bytes[0 .. n - 1];
  */
  for (size_t i = 0; i < n; i++)
    bytes[i] &= mask;
}

//@ requires size > 0 && \valid_read(ring + (0 .. size - 1));
int ring_slot(const int *ring, unsigned size, unsigned turn) { return ring[turn & (size - 1)]; }

//@ requires size > 0 && \valid_read(ring + (0 .. size - 1));
int ring_slot_past_end(const int *ring, unsigned size, unsigned turn) { return ring[turn & size]; }

//@ ensures 0 <= \result <= 32 && (x >> \result) == 0;
int bit_length(uint32_t x) {
  int length = 0;
  /*@ loop invariant 0 <= length <= 32 && rest == x >> length;
      loop variant rest;
  */
  for (uint32_t rest = x; rest != 0; rest >>= 1)
    length++;
  return length;
}

/*@ requires \valid(text + (0 .. n - 1));
    assigns text[0 .. n - 1];
    ensures \forall integer k; 0 <= k < n ==> text[k] == (\old(text[k]) ^ key);
*/
void encipher(uint8_t *text, size_t n, uint8_t key);

/*@ requires \valid(text + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> text[k] == \old(text[k]);
*/
void encipher_twice(uint8_t *text, size_t n, uint8_t key) {
  encipher(text, n, key);
  encipher(text, n, key);
}
