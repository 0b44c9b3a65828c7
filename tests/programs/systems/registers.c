// Device registers at fixed addresses, and inline assembly, on a big-endian 32-bit target.
// flags: --target=powerpc-none-eabi
// expect: latched proved
// expect: read_twice bug division
// expect: banked proved
// expect: through_helper proved
// expect: helper_on_null bug memory
// expect: after_helper bug division
// expect: in_memory proved
// expect: not_a_register not-proved
// expect: byte_order proved
// expect: byte_order_little bug ensures
// expect: with_contract proved
// expect: beyond_contract not-proved
// expect: without_contract unsupported
#include <stdint.h>

struct uart { volatile uint32_t status, data; };
#define UART ((struct uart *)0x40001000)
static volatile uint32_t *const divisor = (volatile uint32_t *)0x40002000;

//@ assigns \nothing;
uint32_t latched(void) {
  uint32_t d = *divisor;
  UART->data |= 1;
  return d ? UART->status / d : 0;
}

uint32_t read_twice(void) { return *divisor ? 100 / *divisor : 0; }

void banked(uint8_t port) {
  *(volatile uint32_t *)(0x40020000 + 0x400 * port) = 1;
  divisor[port / 32] = 2;
}

static uint32_t exchange(struct uart *uart, uint32_t byte) {
  uart->data = byte;
  return uart->status;
}

//@ assigns \nothing;
uint32_t through_helper(void) { return exchange(UART, 1); }

uint32_t helper_on_null(int second) { return exchange(second ? 0 : UART, 1); }

uint32_t after_helper(void) { return 1 / exchange(UART, 1); }

//@ requires \valid(uart);
uint32_t in_memory(struct uart *uart) { return exchange(uart, 1); }

uint32_t not_a_register(void) { return *(uint32_t *)0x40002000; }

//@ ensures \result == v >> 24;
uint32_t byte_order(uint32_t v) { return *(uint8_t *)&v; }

//@ ensures \result == v % 256;
uint32_t byte_order_little(uint32_t v) { return *(uint8_t *)&v; }

//@ ensures \result <= 32;
uint32_t with_contract(uint32_t v) {
  uint32_t zeros;
  /*@ assigns zeros;
      ensures zeros <= 32; */
  __asm__("cntlzw %0, %1" : "=r"(zeros) : "r"(v));
  return zeros;
}

//@ ensures \result < 32;
uint32_t beyond_contract(uint32_t v) {
  uint32_t zeros;
  /*@ assigns zeros;
      ensures zeros <= 32; */
  __asm__("cntlzw %0, %1" : "=r"(zeros) : "r"(v));
  return zeros;
}

void without_contract(void) { __asm__ volatile("sync"); }
