// The compilers' built-ins on bits. __builtin_NAME is defined here as builtin_NAME.
#include "model.h"

#include <stdint.h>

#define WIDTH(x) (8 * (int)sizeof(x))
#define BYTE(x, k) (((x) >> 8 * (k)) & 255)
#define ONES_4(x, k) (((x) >> (k) & 1) + ((x) >> ((k) + 1) & 1) + \
                      ((x) >> ((k) + 2) & 1) + ((x) >> ((k) + 3) & 1))
#define ONES_16(x, k) (ONES_4(x, k) + ONES_4(x, (k) + 4) + ONES_4(x, (k) + 8) + ONES_4(x, (k) + 12))
#define ONES_32(x, k) (ONES_16(x, k) + ONES_16(x, (k) + 16))
#define ONES_64(x) (ONES_32(x, 0) + ONES_32(x, 32))

/*@ assigns \nothing;
    ensures 0 <= \result <= WIDTH(x) && (\result == 0 <==> x == 0);
    ensures \result == ONES_64(x);
*/
int builtin_popcountll(unsigned long long x) {
  return (int)ONES_64(x);
}

/*@ assigns \nothing;
    ensures \result == ONES_64(x) % 2;
*/
int builtin_parityll(unsigned long long x) {
  return builtin_popcountll(x) % 2;
}

/*@ requires x != 0;
    assigns \nothing;
    ensures 0 <= \result < WIDTH(x) && x >> (WIDTH(x) - 1 - \result) == 1;
*/
int builtin_clzll(unsigned long long x) {
  for (int shift = 1; shift < WIDTH(x); shift *= 2)
    x |= x >> shift;
  return WIDTH(x) - builtin_popcountll(x);
}

/*@ requires x != 0;
    assigns \nothing;
    ensures 0 <= \result < WIDTH(x) && (x >> \result & 1) == 1 && x >> \result << \result == x;
*/
int builtin_ctzll(unsigned long long x) {
  return builtin_popcountll(~x & (x - 1));
}

/*@ assigns \nothing;
    ensures 0 <= \result <= WIDTH(x) && (\result == 0 <==> x == 0);
    ensures x != 0 ==> (x >> (\result - 1) & 1) == 1 && x >> (\result - 1) << (\result - 1) == x;
*/
int builtin_ffsll(long long x) {
  return x ? builtin_ctzll((unsigned long long)x) + 1 : 0;
}

/*@ assigns \nothing;
    ensures 0 <= \result <= WIDTH(x) && (\result == 0 <==> x == 0);
    ensures \result == ONES_64(x);
*/
int builtin_popcountl(unsigned long x) {
  return builtin_popcountll(x);
}

/*@ assigns \nothing;
    ensures \result == ONES_64(x) % 2;
*/
int builtin_parityl(unsigned long x) {
  return builtin_popcountl(x) % 2;
}

/*@ requires x != 0;
    assigns \nothing;
    ensures 0 <= \result < WIDTH(x) && x >> (WIDTH(x) - 1 - \result) == 1;
*/
int builtin_clzl(unsigned long x) {
  return builtin_clzll(x) - (WIDTH(long long) - WIDTH(x));
}

/*@ requires x != 0;
    assigns \nothing;
    ensures 0 <= \result < WIDTH(x) && (x >> \result & 1) == 1 && x >> \result << \result == x;
*/
int builtin_ctzl(unsigned long x) {
  return builtin_ctzll(x);
}

/*@ assigns \nothing;
    ensures 0 <= \result <= WIDTH(x) && (\result == 0 <==> x == 0);
    ensures x != 0 ==> (x >> (\result - 1) & 1) == 1 && x >> (\result - 1) << (\result - 1) == x;
*/
int builtin_ffsl(long x) {
  return x ? builtin_ctzl((unsigned long)x) + 1 : 0;
}

/*@ assigns \nothing;
    ensures 0 <= \result <= WIDTH(x) && (\result == 0 <==> x == 0);
    ensures \result == ONES_32(x, 0);
*/
int builtin_popcount(unsigned x) {
  return builtin_popcountll(x);
}

/*@ assigns \nothing;
    ensures \result == ONES_32(x, 0) % 2;
*/
int builtin_parity(unsigned x) {
  return builtin_popcount(x) % 2;
}

/*@ requires x != 0;
    assigns \nothing;
    ensures 0 <= \result < WIDTH(x) && x >> (WIDTH(x) - 1 - \result) == 1;
*/
int builtin_clz(unsigned x) {
  return builtin_clzll(x) - (WIDTH(long long) - WIDTH(x));
}

/*@ requires x != 0;
    assigns \nothing;
    ensures 0 <= \result < WIDTH(x) && (x >> \result & 1) == 1 && x >> \result << \result == x;
*/
int builtin_ctz(unsigned x) {
  return builtin_ctzll(x);
}

/*@ assigns \nothing;
    ensures 0 <= \result <= WIDTH(x) && (\result == 0 <==> x == 0);
    ensures x != 0 ==> (x >> (\result - 1) & 1) == 1 && x >> (\result - 1) << (\result - 1) == x;
*/
int builtin_ffs(int x) {
  return x ? builtin_ctz((unsigned)x) + 1 : 0;
}

/*@ assigns \nothing;
    ensures \result == (BYTE(x, 0) << 8 | BYTE(x, 1));
*/
uint16_t builtin_bswap16(uint16_t x) {
  return (uint16_t)(BYTE((unsigned)x, 0) << 8 | BYTE(x, 1));
}

/*@ assigns \nothing;
    ensures \result == (BYTE(x, 0) << 24 | BYTE(x, 1) << 16 | BYTE(x, 2) << 8 | BYTE(x, 3));
*/
uint32_t builtin_bswap32(uint32_t x) {
  return BYTE(x, 0) << 24 | BYTE(x, 1) << 16 | BYTE(x, 2) << 8 | BYTE(x, 3);
}

/*@ assigns \nothing;
    ensures \result == (BYTE(x, 0) << 56 | BYTE(x, 1) << 48 | BYTE(x, 2) << 40 | BYTE(x, 3) << 32 |
                        BYTE(x, 4) << 24 | BYTE(x, 5) << 16 | BYTE(x, 6) << 8 | BYTE(x, 7));
*/
uint64_t builtin_bswap64(uint64_t x) {
  return BYTE(x, 0) << 56 | BYTE(x, 1) << 48 | BYTE(x, 2) << 40 | BYTE(x, 3) << 32 |
         BYTE(x, 4) << 24 | BYTE(x, 5) << 16 | BYTE(x, 6) << 8 | BYTE(x, 7);
}

/*@ assigns \nothing;
    ensures (x < 0 ==> \result != 0) && (x > 0 ==> \result == 0);
    ensures x == 0 ==> (\result != 0 <==> \div_double((double)1, x) < 0);
*/
int builtin_signbit(double x) {
  return x != x ? HAPPENS("the NaN has its sign set") : x < 0 || 1 / x < 0;
}
