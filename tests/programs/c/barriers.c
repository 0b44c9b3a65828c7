// Assembly with no instructions, a weak function that may be missing, and two GNU extensions.
// expect: keeps_memory proved
// expect: keeps_operands proved
// expect: copies_tied proved
// expect: loses_output bug ensures
// expect: reads_unset bug initialized
// expect: has_instruction unsupported
// expect: if_linked proved
// expect: counts_on_link bug ensures
// expect: is_stable proved
// expect: asks_in_case unsupported
// expect: asks_in_length unsupported
// expect: asks_in_enumerator unsupported
// expect: opens proved
#define BARRIER() __asm__ __volatile__("" ::: "memory")

//@ requires \valid(p); assigns *p; ensures *p == 1;
void keeps_memory(int *p) {
  *p = 1;
  BARRIER();
}

//@ ensures \result == (a ^ b);
unsigned keeps_operands(unsigned a, unsigned b) {
  __asm__("" : [first] "+r"(a), "+m"(b) : "r"(a ? b : 1));
  return a ^ b;
}

//@ ensures \result == x;
long copies_tied(long x) {
  long y;
  __asm__("" : "=r"(y) : "0"(x));
  return y;
}

//@ ensures \result == x;
long loses_output(long x) {
  __asm__("" : "=r"(x));
  return x;
}

void reads_unset(void) {
  int x;
  __asm__("" : "+r"(x));
}

void has_instruction(void) {
  BARRIER();
  __asm__("nop");
}

__attribute__((weak)) void board_setup(void);

void if_linked(void) {
  if (board_setup)
    board_setup();
}

//@ ensures \result == 1;
int counts_on_link(void) { return board_setup != 0; }

//@ ensures \result == 1;
int is_stable(void) { return !board_setup == !&board_setup; }

static const int limit = 3;

int asks_in_case(int x) {
  switch (x) {
  case __builtin_constant_p(limit): return 1;
  }
  return 0;
}

int asks_in_length(void) {
  char bytes[1 + __builtin_constant_p(limit)];
  return sizeof bytes;
}

enum { IS_KNOWN = __builtin_constant_p(limit) };
int asks_in_enumerator(void) { return IS_KNOWN; }

void shut(int *handle);
__attribute__((warn_unused_result, malloc(shut, 1), __malloc__(shut))) int *make(void);
int opens(void) { return make() != 0; }
