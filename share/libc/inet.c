// The byte order of networks, from <arpa/inet.h>.
#include <stdint.h>

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define ORDER_16(x) (x)
#define ORDER_32(x) (x)
#else
#define BYTE(x, k) ((uint32_t)(x) >> 8 * (k) & 255)
#define ORDER_16(x) (BYTE(x, 0) << 8 | BYTE(x, 1))
#define ORDER_32(x) (BYTE(x, 0) << 24 | BYTE(x, 1) << 16 | BYTE(x, 2) << 8 | BYTE(x, 3))
#endif

/*@ assigns \nothing;
    ensures \result == ORDER_16(x);
*/
uint16_t htons(uint16_t x) {
  return (uint16_t)ORDER_16(x);
}

/*@ assigns \nothing;
    ensures \result == ORDER_16(x);
*/
uint16_t ntohs(uint16_t x) {
  return (uint16_t)ORDER_16(x);
}

/*@ assigns \nothing;
    ensures \result == ORDER_32(x);
*/
uint32_t htonl(uint32_t x) {
  return (uint32_t)ORDER_32(x);
}

/*@ assigns \nothing;
    ensures \result == ORDER_32(x);
*/
uint32_t ntohl(uint32_t x) {
  return (uint32_t)ORDER_32(x);
}
